"""Real jobs under mpirun."""

import gzip
import json
import os
import random
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

from scfg_sampler import Chain, demo_corpus
from scfg_sampler.pipeline.run.checkpoint import load_checkpoint
from scfg_sampler.pipeline.viewing import run_grammar
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import SCHEDULES
from scfg_sampler.sampling.shares import work_bounds

from support.pairs import random_corpus
from support.processes import SAMPLE, mpirun, run, start, wait_for, write_bitext
from support.shared import ROOT

CORPUS = demo_corpus(200)


@pytest.fixture(autouse=True)
def with_a_bitext(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    write_bitext(CORPUS, Path("in"))


def program(n_ranks, *arguments):
    return run(*mpirun(n_ranks), sys.executable, "-m", "support.on_ranks", *arguments)


def grammar_bytes(n_ranks, out, *options):
    done = run(*mpirun(n_ranks), *SAMPLE, "--bitext=in", f"--out={out}", *options)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("The results are in") == 1
    assert ("parallel sampling is approximate" in done.stderr) == (n_ranks > 1)
    return Path(out, "grammar.gz").read_bytes()


def test_counts_equal_a_recount_after_each_exchange():
    done = program(3, "recount")
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) >= len(SCHEDULES) * len(MODELS) * (1 + 3 * 3)


def test_one_rank_gives_the_serial_result():
    assert grammar_bytes(1, "a", "--iters=5") == grammar_bytes(0, "b", "--iters=5")


def test_the_seed_and_rank_count_decide_the_bytes_even_across_a_resume():
    unbroken = grammar_bytes(3, "a", "--iters=13")
    assert grammar_bytes(3, "b", "--iters=6") != unbroken
    assert grammar_bytes(3, "b", "--iters=13", "--resume") == unbroken


def test_a_run_goes_on_with_other_numbers_of_ranks():
    for iters, n_ranks in enumerate([2, 3, 0], 1):
        options = ["--average-every=1", "--max-scope=99", "--rules=plain", "--resume"]
        grammar_bytes(n_ranks, "run", f"--iters={iters}", *options)
        checkpoint = load_checkpoint(Path("run/checkpoint.npz"))
        whole = Chain(CORPUS, snapshot=checkpoint.snapshots[0])
        assert checkpoint.traces[0][-1][:4] == pytest.approx(
            (iters, whole.log_likelihood(), whole.rule_tokens, whole.rule_types), abs=1e-6
        )
    # Each word of the corpus is in one rule of each sample, however the ranks shared them.
    words = sum(r.count * sum(isinstance(s, str) for s in r.target) for r in run_grammar("run"))
    assert words == len(CORPUS.target.values)
    record = json.loads(Path("run/run.json").read_text())
    assert (record["ranks"], len(record["approximations"])) == (3, 1)


def test_the_grammar_holds_the_counts_of_every_rank():
    options = ["--iters=0", "--rules=plain"]
    parallel, serial = grammar_bytes(3, "a", *options), grammar_bytes(0, "b", *options)
    assert gzip.decompress(parallel) == gzip.decompress(serial)


@pytest.mark.parametrize("n_ranks", [2, 5])
def test_ranks_make_the_grammar_that_one_would_make_of_their_states(n_ranks):
    done = program(n_ranks, "shared_grammar")
    assert (done.returncode, done.stdout) == (0, "2\n"), done.stderr


def test_loose_forms_do_not_depend_on_the_ranks_shares():
    grammar_bytes(3, "run", "--iters=3")
    stored = run_grammar("run")
    # The last sample is not in the checkpoint's counts, so this draws its loose forms again.
    assert list(run_grammar("run", len(stored))) == list(stored)


def test_more_ranks_than_sentences_and_several_runs_in_one_program():
    expected = [Chain(demo_corpus(n_pairs)).rule_tokens for n_pairs in (1, 50)]
    assert list(map(int, program(3, "two_runs").stdout.split())) == expected


@pytest.mark.parametrize("n_ranks", [0, 2])
def test_sigusr1_saves_a_checkpoint_and_stops(n_ranks):
    options = ["--bitext=in", "--out=run", "--iters=1000000", "--checkpoint-every=999"]
    with start(*mpirun(n_ranks), *SAMPLE, *options) as process:
        wait_for(Path("run/trace.tsv").exists, process)
        process.send_signal(signal.SIGUSR1)
        log = process.communicate(timeout=60)[1]
    saved = load_checkpoint(Path("run/checkpoint.npz")).traces[0][-1].iteration
    assert log.count(f"stopped at iteration {saved}. ") == 1
    assert process.returncode == 128 + signal.SIGUSR1


def test_assisting_ranks_survive_sigusr1_between_runs():
    done = program(3, "signal_between_runs")
    assert (done.returncode, done.stdout) == (0, "2 3\n"), done.stderr


def test_a_launcher_that_gives_no_size_makes_one_parallel_run():
    done = run(*mpirun(2), "-pmi-port", *SAMPLE, "--bitext=in", "--iters=2")
    assert done.returncode == 0, done.stderr
    [record] = Path("runs").glob("*/run.json")
    assert json.loads(record.read_text())["ranks"] == 2


@pytest.mark.parametrize("victim", [0, 2])
def test_an_error_ends_the_job_with_one_message(victim):
    done = program(3, "fail", "error", victim)
    assert done.returncode != 0
    assert done.stderr.count("no room left") == 1
    assert "Traceback" not in done.stderr


def test_a_death_ends_the_job():
    assert program(3, "fail", "death", 1).returncode != 0
    assert not Path("runs/001/grammar.gz").exists()


@pytest.mark.parametrize(
    ("option", "phrase"), [("--bitext=nowhere", "No such file"), ("--iters=x", "invalid int")]
)
def test_a_mistake_is_told_once(option, phrase):
    done = run(*mpirun(3), *SAMPLE, option)
    assert (done.returncode, done.stderr.count(phrase)) == (2, 1)


def test_ranks_with_different_options_are_refused():
    done = run(*mpirun(1), *SAMPLE, "--seed=1", ":", "-n", 1, *SAMPLE, "--seed=2")
    assert (done.returncode, done.stderr.count("different options")) == (2, 1)


@pytest.mark.parametrize(
    "variables",
    [
        {"OMPI_COMM_WORLD_SIZE": "4", "OMPI_COMM_WORLD_RANK": "0"},
        {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"},
        {"PALS_RANKID": "0"},
    ],
)
def test_a_launcher_of_another_mpi_is_refused_with_a_way_out(variables):
    mpirun(1)
    command = [*SAMPLE, "--bitext=in", "--iters=1"]
    done = run(*command, env=os.environ | variables, start_new_session=True)
    assert done.returncode == 2
    assert "launcher does not match the MPI library" in done.stderr
    assert not Path("runs").exists()
    assert "SCFG_SERIAL=1" in done.stderr
    assert run(*command, env=os.environ | variables | {"SCFG_SERIAL": "1"}).returncode == 0


def test_only_a_parallel_run_needs_an_mpi_library(monkeypatch):
    monkeypatch.setenv("MPI4PY_LIBMPI", "no-such-library")
    grammar_bytes(0, "run", "--iters=1")
    done = run(*mpirun(2), *SAMPLE)
    assert (done.returncode, done.stderr.count("no MPI library can be loaded")) == (2, 1)


@pytest.mark.parametrize("n_parts", [1, 2, 7, 39, 40, 41, 100])
def test_shares_cover_the_corpus(n_parts):
    bounds = work_bounds(random_corpus(random.Random(n_parts), 40, 30), n_parts)
    assert (len(bounds), bounds[0], bounds[-1]) == (n_parts + 1, 0, 40)
    assert np.diff(bounds).min() >= (n_parts <= 40)
