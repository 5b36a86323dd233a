"""The folders that each release stored, in tests/released, with what that release made of them."""

import hashlib
import shutil
import sys
from pathlib import Path

import pytest

from scfg_sampler import read_sentences, run_derivations
from scfg_sampler.cli.main import main

from support.processes import run
from support.shared import ROOT


@pytest.fixture(autouse=True, params=sorted(p.name for p in (ROOT / "tests/released").glob("*/")))
def in_a_copy(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/released" / request.param, tmp_path / "copy"))


def output(command, input=""):
    done = run(sys.executable, "-m", "scfg_sampler", *command.split(), input=input)
    assert done.returncode == 0, done.stderr
    return done.stdout


def text(path):
    return Path(path).read_text("utf-8")


def test_a_run_gives_its_rules_and_derivations():
    grammar = output("grammar run")
    assert (
        hashlib.sha256(grammar.encode()).hexdigest() == text("expected/run-grammar.sha256").strip()
    )
    assert output("show run --sentence 3") == text("expected/run-sentence-3.txt")
    Path("run/grammar.npz").unlink()  # so that the checkpoint's counts must give them
    assert output("grammar run") == grammar


@pytest.mark.parametrize("system", ["type", "hiero"])
def test_an_experiment_translates(system):
    translation = output(f"translate experiment --system {system}", text("input.es"))
    assert translation == text(f"expected/experiment-{system}.txt")


@pytest.mark.parametrize("folder", ["run", "experiment"])
def test_there_is_a_report_and_a_plot(folder):
    assert main(["report", folder]) == main(["plot", folder]) == 0
    assert "abuela" in text(f"{folder}/report.html")


@pytest.mark.parametrize("options", ["run", "run --bitext train.bitext", "experiment/type/run"])
def test_a_run_resumes(options):
    folder = options.split()[0]
    trace = read_sentences(f"{folder}/trace.tsv")
    n_sweeps = len(trace) + 3
    assert main(f"sample --resume --iters {n_sweeps} --out {options}".split()) == 0
    assert read_sentences(f"{folder}/trace.tsv")[: len(trace)] == trace
    assert run_derivations(folder).iteration == n_sweeps


def test_an_experiment_knows_its_text_and_runs_again():
    pytest.importorskip("thot")
    command = "experiment --source raw.es --target raw.en --tokenize es en --lowercase"
    quick = "--systems type --iters 2 --tune-passes 1 --pop-limit 5"
    assert main(f"{command} {quick} --out experiment".split()) == 0


@pytest.mark.parametrize("command", ["nmt translate", "translate"])
def test_a_neural_model_translates(command):
    pytest.importorskip("torch")
    assert output(f"{command} nmt", text("input.es")) == text("expected/nmt.txt")


def test_a_neural_model_resumes():
    pytest.importorskip("torch")
    epochs = read_sentences("nmt/epochs.tsv")
    command = f"nmt train --source raw.es --target raw.en --out nmt --resume --epochs {len(epochs)}"
    assert main(command.split()) == 0
    assert read_sentences("nmt/epochs.tsv")[:-1] == epochs
