"""What every command does alike."""

import os
import shlex
import sys
from pathlib import Path

import pytest

from scfg_sampler import demo_corpus
from scfg_sampler.cli.main import main

from support.processes import run, write_bitext

SCFG = [sys.executable, "-m", "scfg_sampler"]


@pytest.fixture(autouse=True)
def with_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bitext(demo_corpus(40), Path("in"))
    Path("text").write_text("A, b\n")
    Path("gold").write_text("(S (NP (D a) (N b)) (V c))\n")


@pytest.mark.parametrize(
    ("mixed", "usual"),
    [
        ("tokenize en --lowercase text", "tokenize en text --lowercase"),
        ("lm text --order 1 text", "lm text text --order 1"),
        ("trees --encoding ascii words gold", "trees words gold"),
        ("trees words gold --encoding ascii gold", "trees words gold gold"),
    ],
)
def test_options_may_stand_anywhere(mixed, usual, capfd):
    assert main(mixed.split()) == 0
    out = capfd.readouterr().out
    assert main(usual.split()) == 0
    assert capfd.readouterr().out == out != ""


def test_with_standard_error_closed_the_output_is_the_same():
    command = [*SCFG, "hiero", "--bitext=in", "--max-span=3"]
    closed = run(*command, preexec_fn=lambda: os.close(2))
    assert (closed.returncode, closed.stdout) == (0, run(*command).stdout)


def test_with_standard_output_closed_a_result_is_not_lost_in_silence():
    done = run(*SCFG, "lm", "text", preexec_fn=lambda: os.close(1))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)


def test_help_answers_under_a_launcher():
    done = run(*SCFG, "sample", "--help", env=os.environ | {"PMI_SIZE": "4", "PMI_RANK": "0"})
    assert (done.returncode, "--iters" in done.stdout) == (0, True)


def test_a_log_has_plain_lines_and_a_printed_command_can_be_run(capsys):
    quick = ["--systems=type", "--iters=2", "--tune-passes=1", "--pop-limit=2"]
    assert main(["experiment", "--bitext=in", "--out=it's here", *quick]) == 0
    log = capsys.readouterr().err
    assert "type/test (100%), 0:00:00 left" in log
    assert not {"\r", "\x1b", "█"} & set(log)
    assert shlex.split(log.splitlines()[-1]) == ["scfg", "translate", "it's here", "<", "TEXT"]
