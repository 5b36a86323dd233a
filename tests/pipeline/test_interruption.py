"""Runs that are stopped, killed or out of disk."""

import random
import resource
import signal
import time
from pathlib import Path

import pytest

from scfg_sampler import demo_corpus, sample
from scfg_sampler.pipeline.run.checkpoint import load_checkpoint
from scfg_sampler.sampling import chain

from support.processes import SAMPLE, mpirun, run, start, wait_for, write_bitext

CORPUS = demo_corpus(300)
COMMAND = [*SAMPLE, "--bitext=in", "--out=run", "--resume"]
CHECKPOINT = Path("run/checkpoint.npz")


@pytest.fixture(autouse=True)
def with_a_bitext(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bitext(CORPUS, Path("in"))


def finish_and_compare(iters):
    sample(CORPUS, out="run", iters=iters, resume=True)
    sample(CORPUS, out="unbroken", iters=iters)
    assert Path("run/grammar.gz").read_bytes() == Path("unbroken/grammar.gz").read_bytes()
    assert len(Path("run/trace.tsv").read_text().splitlines()) == iters + 2


def saved_iteration():
    return load_checkpoint(CHECKPOINT).snapshots[0].iteration


def test_killed_at_twenty_moments_and_resumed():
    def partials():
        return set(Path("run").glob(".checkpoint.npz.*.partial"))

    def is_writing():
        return bool(partials() - left)

    rng, n_during_writes = random.Random(0), 0
    for attempt in range(20):
        left = partials()
        with start(*COMMAND, "--iters=1000000", "--checkpoint-every=0") as process:
            # The first kills fall while the folder is being set up.
            wait_for(Path("run").exists if attempt < 2 else is_writing, process)
            if attempt == 10:  # on a busy disk, no sweep might be saved between two kills
                wait_for(lambda: CHECKPOINT.exists() and saved_iteration() > 0, process)
            time.sleep(rng.random() * (0.003 if attempt < 2 else 0.05))
            if attempt % 2:
                wait_for(is_writing, process)
            process.kill()
        n_during_writes += is_writing()
    assert n_during_writes > 0
    assert saved_iteration() > 0
    finish_and_compare(saved_iteration() + 15)
    assert not partials()


@pytest.mark.parametrize("n_ranks", [0, 2])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_a_checkpoint(number, n_ranks):
    with start(*mpirun(n_ranks), *COMMAND, "--iters=1000000", "--checkpoint-every=999") as process:
        wait_for(Path("run/trace.tsv").exists, process)
        second = run(*COMMAND)
        assert (second.returncode, "another run is writing" in second.stderr) == (2, True)
        assert not CHECKPOINT.exists()
        process.send_signal(number)
        log = process.communicate(timeout=60)[1]
    assert log.count(f"stopped at iteration {saved_iteration()}. ") == 1
    if not n_ranks:
        assert process.returncode == 128 + number
        finish_and_compare(saved_iteration() + 3)


@pytest.mark.parametrize("done", [0, 10])
def test_a_signal_in_a_long_sweep_goes_back_to_its_start(done, monkeypatch):
    sweep, firsts = chain.sweep, []

    def signalling(state, moves, bits, first, last):
        firsts.append(first)
        sweep(state, moves, bits, first, last)
        if firsts.count(0) > done and last > 100:
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(chain, "sweep", signalling)
        patch.setattr("scfg_sampler.pipeline.run.job._LONG_SWEEP_SECONDS", 0)
        with pytest.raises(KeyboardInterrupt, match=f"stopped at iteration {done}\\."):
            sample(CORPUS, out="run")
    assert saved_iteration() == done
    finish_and_compare(15)


def test_a_full_disk_leaves_the_last_checkpoint():
    sample(CORPUS, out="run", iters=5)
    before = CHECKPOINT.read_bytes()
    limit = (len(before) // 2,) * 2
    done = run(
        *COMMAND, "--iters=12", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert done.returncode == 1
    assert "checkpoint.npz" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert CHECKPOINT.read_bytes() == before
    finish_and_compare(12)
