"""The block move by itself, in parts of sentences, and at the ends of its range."""

import random
from collections import Counter

import numpy as np
import pytest

from scfg_sampler import Chain, Settings, corpus_from_pairs, demo_corpus, sample
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import OTHER_MODELS, SCHEDULES, BlockMove
from scfg_sampler.sampling.moves._move import sweep
from scfg_sampler.text.options import MAX_WORDS

from support.enumeration import N_VISITS, TOLERANCE, chain_distance, distance, random_case
from support.naive_model import NaiveModel, chain_rules, chain_state, log_likelihoods
from support.pairs import corpus_of, random_corpus


@pytest.fixture
def block_with(monkeypatch):
    def install(**options):
        class Move:
            uses_root_index = False

            def __new__(cls, state):
                return BlockMove(state, local_period=0, **options)

        monkeypatch.setitem(SCHEDULES, "block", {OTHER_MODELS: (Move,)})

    return install


@pytest.mark.parametrize("max_span", [1, 2, 7])
@pytest.mark.parametrize("max_width", [2, 40])
def test_without_local_moves_and_in_parts(block_with, max_width, max_span):
    block_with(max_width=max_width)
    corpus = corpus_of("a b u a ||| A B V A ||| 0-0 1-1 3-3", "b a b ||| B B A ||| 0-0 1-2 2-1")
    assert chain_distance(corpus, Settings(schedule="block", max_span=max_span)) < TOLERANCE


def test_pyp_is_exact_while_its_tables_are_fixed():
    corpus, settings = random_case(0)[0], Settings(model="pyp", schedule="block")
    chain, visits, bits = Chain(corpus, settings), Counter(), np.random.SFC64(0)
    tables = NaiveModel(corpus, settings).tables(chain_rules(chain))
    for _ in range(N_VISITS):
        for _ in range(4):
            sweep(chain.state, chain.moves, bits, 0, len(corpus))
        visits[chain_state(chain)] += 1
    assert distance(log_likelihoods(corpus, settings, tables), visits) < TOLERANCE


def test_a_stale_filter_gives_the_same_chain():
    # Only a sweep from the first sentence rebuilds the filter.
    corpus = random_corpus(random.Random(0), 80, 10, "abc")
    stale, fresh = (Chain(corpus, Settings(schedule="block")) for _ in range(2))
    for seed in range(10):
        for chain in (stale, fresh) if seed == 0 else (fresh,):
            sweep(chain.state, chain.moves, np.random.SFC64(0), 0, 0)
        for chain in (stale, fresh):
            sweep(chain.state, chain.moves, np.random.SFC64(seed), 1, len(corpus))
        assert chain_state(stale) == chain_state(fresh)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("shape", ["straight", "inverted", "nested", "one long rule"])
def test_long_sentences(shape, model):
    n = MAX_WORDS
    links = {
        "straight": enumerate(range(n)),
        "inverted": enumerate(range(n)[::-1]),
        "nested": enumerate(zigzag(n)),
        "one long rule": [(0, 0), (1, n - 1), *((2, j) for j in range(1, n - 1))],
    }[shape]
    corpus = corpus_from_pairs([(["a"] * n, ["a"] * n, links)])
    chain = Chain(corpus, Settings(schedule="block", model=model, max_span=n))
    start = chain_state(chain)
    for _ in range(5):
        chain.sweep()
    assert chain_state(chain) != start
    restored = Chain(corpus, chain.settings, chain.snapshot())
    assert restored.log_likelihood() == pytest.approx(chain.log_likelihood())


def zigzag(n):
    """Outwards from the middle, so that each word is inverted or straight by turns."""
    return [n // 2 + (i + 1) // 2 * (-1) ** i for i in range(n)]


@pytest.mark.parametrize("model", MODELS)
def test_the_trace_has_the_acceptance_rate(model, tmp_path):
    sample(demo_corpus(300), schedule="block", model=model, iters=4, out=tmp_path)
    run = sample(demo_corpus(300), iters=6, out=tmp_path, resume=True)
    rates = [row.acceptance for row in run.trace]
    assert rates[0] == 0
    assert all((0.5 if model == "lexical" else 0) < rate < 1 for rate in rates[1:])
    assert np.loadtxt(tmp_path / "trace.tsv", skiprows=1)[:, 5] == pytest.approx(rates, abs=1e-6)


def test_other_schedules_propose_no_blocks():
    assert {row.acceptance for row in sample(demo_corpus(20), iters=2).trace} == {0}
