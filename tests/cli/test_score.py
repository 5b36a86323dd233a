import json
import subprocess
import sys
from pathlib import Path

import pytest

from scfg_sampler.cli.main import main

TEXT = "a b c d e\nf g h i\n"


@pytest.fixture(autouse=True)
def with_texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ref").write_text(TEXT)
    Path("saved").write_bytes(b"\xef\xbb\xbf" + TEXT.replace("\n", " \r\n").encode() + b"\r\n")
    Path("worse").write_text("a b c d\n\n")
    Path("short").write_text("a b c d e\n")
    Path("empty").write_text("")


def test_one_system_from_standard_input():
    command = [sys.executable, "-m", "scfg_sampler", "score", "-", "-r", "ref"]
    printed = subprocess.check_output(command, input=TEXT, text=True)
    for phrase in ("BLEU = 100.00", "ratio = 1.000", "chrF2 = 100.00", "TER = 0.00", "tok:none"):
        assert phrase in printed


def test_too_few_sentences_are_not_tested(capsys):
    assert main(["score", "worse", "saved", "-r", "ref", "--metrics", "bleu"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[2].split() == ["saved", "100.00", "-"]


def test_joined_files_with_byte_order_marks(capsys):
    Path("joined").write_text("".join(f"\ufeff{line}\n" for line in TEXT.splitlines()), "utf-8")
    assert main(["score", "ref", "-r", "joined"]) == 0
    assert "BLEU = 100.00" in capsys.readouterr().out


def test_several_systems_and_references(capsys):
    for path in map(Path, ["ref", "worse"]):
        path.write_text(10 * path.read_text())
    Path("saved").write_bytes(10 * Path("saved").read_bytes().removesuffix(b"\r\n") + b"\r\n")
    command = ["score", "worse", "saved", "-r", "ref", "-r", "saved", "--resamples", "20"]
    assert main(command) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split() == ["system", "BLEU", "p", "chrF2", "p", "TER", "p"]
    assert lines[2].split()[:2] == ["saved", "100.00"]
    assert lines[4].startswith("BLEU|nrefs:2|bs:20|seed:12345|")
    assert main([*command, "--json", "--metrics", "TER"]) == 0
    assert json.loads(capsys.readouterr().out)["worse"]["ter"]["value"] == pytest.approx(500 / 9)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("short -r ref", "short has 1, ref has 2"),
        ("worse -r ref short", "worse has 2, ref has 2, short has 1"),
        ("empty -r empty", "empty is empty"),
        ("absent -r ref", "absent: No such file"),
        ("worse worse -r ref", "Name each system once"),
        ("worse -r ref --metrics meteor", "choose one of bleu, chrf, ter"),
        ("worse saved -r ref --seed 0", "--seed cannot be 0"),
    ],
)
def test_mistakes(options, phrase, capsys):
    assert main(["score", *options.split()]) == 2
    assert phrase in capsys.readouterr().err


def test_accents_in_two_forms_are_pointed_out(caplog):
    Path("nfc").write_text("caf\u00e9\n", encoding="utf-8")
    Path("nfd").write_text("cafe\u0301\n", encoding="utf-8")
    assert main(["score", "nfd", "-r", "nfd", "short"]) == 0
    assert not caplog.text
    assert main(["score", "nfc", "-r", "nfd"]) == 0
    assert "nfd has accents as separate characters (NFD) and nfc does not" in caplog.text
    Path("both").write_text("caf\u00e9 cafe\u0301\n", encoding="utf-8")
    assert main(["score", "nfc", "-r", "both"]) == 0
    assert "both has accents as separate characters" in caplog.text
