"""A chain that is shared by threads, or given Python classes for its compiled parts."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from scfg_sampler import Chain, demo_corpus
from scfg_sampler.sampling import chain as chain_module
from scfg_sampler.sampling.models import MODELS, Model
from scfg_sampler.sampling.moves import OTHER_MODELS, SCHEDULES, Move, TokenMove

CORPUS = demo_corpus(500)


def test_threads_wait_for_a_sweep():
    alone, shared = Chain(CORPUS), Chain(CORPUS)
    likelihoods, cuts = [], []
    for _ in range(21):
        likelihoods.append(alone.log_likelihood())
        cuts.append(alone.snapshot().cuts.tobytes())
        alone.sweep()

    def work(_):
        shared.sweep()
        for _ in range(20):
            assert shared.log_likelihood() in likelihoods
            snapshot = shared.snapshot()
            assert snapshot.cuts.tobytes() == cuts[snapshot.iteration]
            assert shared.derivation(7).pair == CORPUS[7]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(20)))
    assert (shared.iteration, shared.log_likelihood()) == (20, likelihoods[20])


def test_a_model_in_python_is_refused(monkeypatch):
    monkeypatch.setitem(MODELS, "own", type("Own", (Model,), {"probability": lambda self, r: 0.5}))
    with pytest.raises(TypeError, match="Own is a Python class"):
        Chain(CORPUS, model="own")


@pytest.mark.parametrize("base", [Move, TokenMove])
def test_a_move_in_python_is_refused(monkeypatch, base):
    own = type("Own", (base,), {"apply": lambda self, node: 0})
    monkeypatch.setitem(SCHEDULES, "own", {OTHER_MODELS: (own,)})
    with pytest.raises(TypeError, match="Own is a Python class"):
        Chain(CORPUS, schedule="own")


def test_the_moves_of_another_chain_are_refused():
    chain = Chain(CORPUS)
    chain.moves = Chain(CORPUS).moves
    with pytest.raises(ValueError, match="its own state"):
        chain.sweep()


def test_a_chain_that_ran_out_of_memory_is_not_used_again(monkeypatch):
    def fail(*_):
        raise MemoryError("std::bad_alloc")

    chain = Chain(CORPUS)
    monkeypatch.setattr(chain_module, "sweep", fail)
    with pytest.raises(MemoryError, match="out of memory while sampling"):
        chain.sweep()
    with pytest.raises(RuntimeError, match="Start another"):
        chain.snapshot()
