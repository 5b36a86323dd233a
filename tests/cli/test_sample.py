import subprocess
import sys
from pathlib import Path

import pytest

from scfg_sampler.cli.main import main

BITEXT = "a b ||| A B ||| 0-0 1-1\nc ||| C |||\n"


@pytest.fixture(autouse=True)
def with_a_bitext(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").write_text(BITEXT)
    Path("bad").write_text("a ||| A ||| 0-3\n")


def test_the_main_command_works_twice_and_gives_the_same_bytes():
    command = [
        Path(sys.executable).with_name("scfg-sample"),
        "--schedule",
        "type",
        "--iters",
        "100",
    ]
    for name in ("001", "002"):
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert done.stdout == ""
        for phrase in ("demo: synthetic", "100/100", "left, log-likelihood", f"runs/{name}"):
            assert phrase in done.stderr
    assert Path("runs/001/grammar.gz").read_bytes() == Path("runs/002/grammar.gz").read_bytes()


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("", "Skipped 1 unlinked pair, first at line 2"),
        ("--schedule type-one-stage", "type-one-stage is not exact"),
        ("--model pyp", "pyp is approximate"),
    ],
)
def test_notices(options, phrase, capsys):
    assert main(f"sample --bitext in --iters 0 {options}".split()) == 0
    assert phrase in capsys.readouterr().err


def test_resume_needs_only_the_folder(capsys):
    assert main(["sample", "--bitext", "in", "--iters", "2", "--model", "dp", "--out", "run"]) == 0
    assert main(["sample", "--out", "run", "--resume", "--iters", "5"]) == 0
    assert "demo" not in capsys.readouterr().err
    assert len(Path("run/trace.tsv").read_text().splitlines()) == 7
    Path("in").write_text(BITEXT * 2)
    assert main(["sample", "--bitext", "in", "--out", "run", "--resume"]) == 2
    assert "--bitext in is not the file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--bitext bad", "bad, line 1: link 0-3 is out of range"),
        ("--bitext nowhere", "nowhere: No such file"),
        ("--bitext .", "Is a directory"),
        ("--source in", "needs --target"),
        ("--source in --bitext in", "either --bitext"),
        ("--alpha -1", "--alpha cannot be -1"),
        ("--resume", "--resume needs --out"),
        ("--resume --out typo", "typo holds no run to resume"),
        ("--swap-sides", "none of its files"),
        ("--bitext in --out in", "cannot write a run in in"),
        ("--bitext in --resume --overwrite --out x", "give only one"),
    ],
)
def test_a_mistake_gives_one_message_and_leaves_nothing(options, phrase, capsys):
    assert main(["sample", *options.split()]) == 2
    assert phrase in capsys.readouterr().err.splitlines()[-1]
    assert {path.name for path in Path().iterdir()} == {"in", "bad"}
