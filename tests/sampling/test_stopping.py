"""Sweeps that are cut short."""

import signal
from itertools import count

import pytest

from scfg_sampler import Chain, Settings, demo_corpus
from scfg_sampler.sampling import chain as chain_module

CORPUS = demo_corpus(300)


def state(chain):
    return [chain.derivation(i).cuts for i in range(len(CORPUS))]


@pytest.mark.parametrize("schedule", ["type", "token", "block"])
def test_the_clock_changes_no_draw(schedule, monkeypatch):
    states = []
    for seconds in (0, 100):
        monkeypatch.setattr(chain_module, "_SECONDS_PER_CALL", seconds)
        chain, asked = Chain(CORPUS, Settings(schedule=schedule)), []
        assert chain.sweep(lambda asked=asked: asked.append(1))
        assert (len(asked) == len(CORPUS)) == (seconds == 0)
        states.append(state(chain))
    assert states[0] == states[1]


@pytest.fixture(autouse=True)
def with_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and Python then leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("by_signal", [False, True])
def test_a_sweep_stops_between_sentences_and_leaves_a_sound_chain(by_signal):
    chain, calls = Chain(CORPUS, Settings(schedule="token")), count()
    before = state(chain)
    if by_signal:
        with pytest.raises(KeyboardInterrupt):
            chain.sweep(lambda: next(calls) == 5 and signal.raise_signal(signal.SIGINT))
    else:
        assert not chain.sweep(lambda: next(calls) == 5)
    after = state(chain)
    assert (chain.iteration, after[31:]) == (0, before[31:])
    assert after != before
    restored = Chain(CORPUS, chain.settings, chain.snapshot())
    assert chain.log_likelihood() == pytest.approx(restored.log_likelihood(), abs=1e-6)
    assert chain.sweep()
    assert chain.iteration == 1
