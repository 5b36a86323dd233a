import sys
from pathlib import Path

import pytest

from scfg_sampler import load_nmt, read_trees
from scfg_sampler.cli.main import main

from support.networks import toy_pairs

SOURCES, TARGETS = toy_pairs(80)
TRAIN = "nmt train --embedding 8 --hidden 16 --epochs 1"


@pytest.fixture(autouse=True)
def with_texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f").write_text("\n".join(SOURCES) + "\n")
    Path("e").write_text("\n".join(TARGETS) + "\n")
    Path("new").write_bytes("\ufeffAA ( cc\r\n\r\nbb\r\n".encode())
    Path("long").write_text("aa\n" + "aa " * 2001)


def scfg(command):
    return main(command.split())


def test_training_translating_and_parsing(capsys):
    assert scfg(f"{TRAIN} --source f --target e --decoder on-lstm") == 0
    notices = capsys.readouterr().err
    for phrase in ("held out", "in models/001", "epoch 1, batch", "Epoch 1: training loss"):
        assert phrase in notices
    model = load_nmt("models/001")
    assert scfg("nmt translate models/001 --source f --beam 2") == 0
    assert capsys.readouterr().out.splitlines() == model.translate(SOURCES, beam=2)
    assert scfg("nmt perplexity models/001 --target e --source f") == 0
    assert capsys.readouterr().out == f"{model.perplexity(TARGETS, SOURCES):.3f}\n"
    parses = set()
    for options in ("", "--layer 1", "--layer 3", "--split biased", "--source f", "--layer 2"):
        assert scfg(f"nmt parse models/001 --target e {options}") == 0
        parses.add(capsys.readouterr().out)
    assert len(parses) == 5
    assert scfg("nmt parse models/001 --target new") == 0
    Path("trees").write_text(capsys.readouterr().out)
    assert Path("trees").read_text().splitlines()[1:] == ["(X)", "(X (X bb))"]
    assert [tree.words for tree in read_trees("trees")] == [["AA", "(", "cc"], ["bb"]]


def test_a_bitext_and_raw_text(capsys):
    lines = [
        f"{f.upper()}, ||| {e.upper()}! ||| 0-0\n" for f, e in zip(SOURCES, TARGETS, strict=True)
    ]
    Path("bitext").write_text("".join([*lines, "a |||  ||| \n"]))
    assert scfg(f"{TRAIN} --bitext bitext --tokenize de en --lowercase --out m") == 0
    assert "empty side, first at line 81" in capsys.readouterr().err
    model = load_nmt("m")
    assert {" aa", " !"} < set(model.target.tokens)
    assert model.parse(["Aa bb!"])[0].words == ["Aa", "bb", "!"]
    assert model.parse(["Aa bb!"], tokenized=True)[0].words == ["Aa", "bb!"]
    assert scfg(f"{TRAIN} --bitext bitext --out m --resume --epochs 2") == 0


def test_mistakes_get_a_message(capsys):
    assert scfg(f"{TRAIN} --target e --language-model --decoder lstm --out lm") == 0
    assert scfg(f"{TRAIN} --source f --target e --dev f e --out m") == 0
    for command, message in {
        f"{TRAIN} --target e": "--language-model",
        f"{TRAIN} --source f --target new": "new, line 4: the file ends early",
        f"{TRAIN} --source f --target e --dev e": "--dev takes",
        f"{TRAIN} --source f --target e --dropout 1": "--dropout cannot be 1.0",
        f"{TRAIN} --source f --target e --device cuda:99": "PyTorch sees",
        f"{TRAIN} --source f --target e --resume": "needs --out",
        "nmt translate lm --source f": "cannot translate",
        "nmt translate m --source long": "long, line 2: the sentence has 2,001 tokens",
        "nmt translate nowhere --source f": "scfg nmt train",
        "nmt parse lm --target e": "has no tree",
        "nmt parse m --target e --layer 2": "from 1 to 1",
        "nmt parse m --target e --source new": "line counts differ",
        "nmt perplexity lm --target e --source f": "no source side",
    }.items():
        capsys.readouterr()
        assert scfg(command) == 2
        assert message in capsys.readouterr().err
    assert not Path("models").exists()


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert scfg("nmt translate m") == 2
    assert "[neural]" in capsys.readouterr().err
