"""Annealing, sampled hyperparameters and sparing moves, against enumeration."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from scfg_sampler import Chain, InputError, Settings, demo_corpus
from scfg_sampler.sampling.hyperparameters import ALPHA_RANGE
from scfg_sampler.sampling.moves import SCHEDULES

from support.enumeration import N_VISITS, TOLERANCE, distance, random_case, sweeper
from support.naive_model import NaiveModel, chain_rules, chain_state, log_likelihoods
from support.pairs import corpus_of

CORPUS = corpus_of(*["a b ||| A B ||| 0-0 1-1"] * 2, "b a b ||| B A B ||| 0-0 1-1 2-2")
EXACT = [name for name in SCHEDULES if name != "type-one-stage"]


def visits(chain, thinning=4):
    seen, sweep_all = Counter(), sweeper(chain)
    for _ in range(N_VISITS):
        for _ in range(thinning):
            sweep_all()
        seen[chain_state(chain)] += 1
    return seen


@pytest.mark.parametrize("schedule", EXACT)
def test_a_softened_chain_reaches_the_softened_target(schedule):
    chain = Chain(CORPUS, Settings(schedule=schedule, gamma=2))
    chain.state.model.beta, chain.state.model.word_share = 0.5, 0.25
    scores = log_likelihoods(CORPUS, Settings(gamma=0.5))
    seen = visits(chain)
    assert distance({state: score / 2 for state, score in scores.items()}, seen) < TOLERANCE
    assert distance(scores, seen) > 2 * TOLERANCE


@pytest.mark.parametrize("seed", [1, 3, 5])
def test_type_moves_at_a_third_of_the_sites(seed):
    corpus, settings = random_case(seed)
    chain = Chain(corpus, settings, schedule="type")
    chain.moves[-1].share = 1 / 3
    assert distance(log_likelihoods(corpus, settings), visits(chain, 32)) < TOLERANCE


@pytest.mark.parametrize(
    ("anneal", "expected"),
    [
        ("words", [(1, 0.25), (1, 0.625), (1, 1)]),
        ("linear", [(0.25, 1), (0.625, 1), (1, 1)]),
        ("geometric", [(0.25, 1), (0.5, 1), (1, 1)]),
        ("none", [(1, 1)] * 3),
    ],
)
def test_annealing_schedules(anneal, expected):
    settings = Settings(anneal=anneal, anneal_sweeps=2, anneal_from=0.25)
    assert [settings.annealing(iteration) for iteration in (1, 2, 3)] == expected


@pytest.mark.parametrize("anneal", ["words", "linear"])
def test_annealing_changes_the_chain_but_not_the_likelihoods_definition(anneal):
    corpus = demo_corpus(100)
    chain, plain = (Chain(corpus, Settings(anneal=name)) for name in (anneal, "none"))
    chain.sweep()
    plain.sweep()
    assert chain_state(chain) != chain_state(plain)
    expected = NaiveModel(corpus, plain.settings).log_likelihood(chain_rules(chain))
    assert chain.log_likelihood() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "name", "edges"),
    [
        ("dp", "alpha", np.geomspace(*ALPHA_RANGE, 201)),
        ("lexical", "alpha", np.geomspace(*ALPHA_RANGE, 201)),
        ("lexical", "discount", np.linspace(0, 1, 101)),
    ],
)
def test_a_sampled_hyperparameter_has_its_posterior(model, name, edges):
    corpus = corpus_of(*["a b ||| A B ||| 0-0 1-1"] * 2, "a ||| A ||| 0-0")
    settings = Settings(model=model, infer=name, alpha=0.5)
    middles = np.sqrt(edges[1:] * edges[:-1]) if name == "alpha" else (edges[1:] + edges[:-1]) / 2
    evidence = [
        np.exp(list(log_likelihoods(corpus, replace(settings, **{name: x})).values())).sum()
        for x in middles
    ]
    chain, draws = Chain(corpus, settings), []
    for _ in range(N_VISITS):
        chain.sweep()
        draws.append(getattr(chain.state.model, name))
    seen = np.histogram(draws, edges)[0] / len(draws)
    assert np.abs(np.cumsum(seen - evidence / np.sum(evidence))).max() < TOLERANCE


def test_a_snapshot_keeps_sampled_hyperparameters():
    corpus, settings = demo_corpus(100), Settings(infer="both")
    chain = Chain(corpus, settings)
    chain.sweep()
    restored = Chain(corpus, settings, chain.snapshot())
    chain.sweep()
    restored.sweep()
    assert restored.snapshot()[:3] == chain.snapshot()[:3] != (2, 5, 0.5)


@pytest.mark.parametrize(("model", "infer"), [("dp", "both"), ("pyp", "alpha")])
def test_a_model_without_a_likelihood_for_it_is_refused(model, infer):
    with pytest.raises(InputError, match=f"{model} has no likelihood"):
        Settings(model=model, infer=infer)
