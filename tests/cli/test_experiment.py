import csv
import subprocess
import sys
from contextlib import chdir

import pytest

from scfg_sampler.cli.main import main

QUICK = ["--iters=2", "--hold-out=20", "--pop-limit=5", "--tune-passes=2", "--tune-seed=3"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with chdir(home := tmp_path_factory.mktemp("home")):
        assert main(["experiment", "--systems=token,type-one-stage", *QUICK]) == 0
    return home / "experiments" / "001"


def translate(folder, *options):
    command = [sys.executable, "-m", "scfg_sampler", "translate", folder, *options]
    return subprocess.check_output(command, input=(folder / "held-out/test.source").read_bytes())


def test_the_demo_gives_a_table(folder):
    rows = [*csv.DictReader((folder / "results.tsv").read_text().splitlines(), delimiter="\t")]
    assert [row["system"] for row in rows] == ["token", "type-one-stage"]
    for row in rows:
        assert int(row["rules"]) > 100
        assert float(row["dev_bleu"]) > 70 and float(row["test_bleu"]) > 70


def test_a_second_run_reuses_every_stage(folder, capsys):
    table = (folder / "results.tsv").read_text()
    assert main(["experiment", "--systems=token,type-one-stage", *QUICK, f"--out={folder}"]) == 0
    out, err = capsys.readouterr()
    assert out.split() == table.split()
    assert err.count(": reused") == 9
    assert "type-one-stage is not exact" in err
    assert "Seen in training: 0.0% of sources, 0.0% of references" in err


def test_translate_takes_the_folder(folder, tmp_path):
    assert translate(folder, "--system=token") == (folder / "token/test.txt").read_bytes()
    (tmp_path / "weights").write_text("PassThrough 100\nGlue 1\n")
    copied = translate(folder, "--weights", tmp_path / "weights")
    assert copied == (folder / "held-out/test.source").read_bytes()


def test_tune_takes_the_folder_and_replaces_none_of_it(folder, tmp_path, capsys):
    dev = [str(folder / "held-out" / f"dev.{side}") for side in ("source", "target")]
    command = ["tune", str(folder), "--system=token", "--passes=1", "--dev", *dev]
    assert main([*command, f"--out={tmp_path / 'weights'}"]) == 0
    assert (tmp_path / "weights").read_text() == (folder / "token/weights.txt").read_text()
    assert main([*command, f"--out={folder / 'token/weights.txt'}"]) == 2
    assert "is an input" in capsys.readouterr().err


def test_translate_needs_a_model(folder, capsys):
    for options, message in [
        ([], "--grammar"),
        ([str(folder.parent)], "experiment.json"),
        ([str(folder), "--system=hiero"], "choose one of token, type-one-stage"),
        (["--grammar=g", "--system=type"], "--system"),
    ]:
        assert main(["translate", *options]) == 2
        assert message in capsys.readouterr().err
