"""Compares a chain's visits with the posterior, found by listing every state."""

import math
import random
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from scfg_sampler import Chain, Settings, corpus_from_pairs
from scfg_sampler.sampling.moves import moves_of
from scfg_sampler.sampling.moves._move import sweep

from support.naive_model import chain_state, log_likelihoods, sentence_states
from support.pairs import random_pair

N_VISITS = 20_000
N_EFFECTIVE = 6_000
# About four standard errors of a probability estimated from N_EFFECTIVE draws.
TOLERANCE = 0.025


def distance(scores, visits):
    """The largest error in the law of the likelihood, or in the chance of a node with its cut."""
    assert visits.keys() <= scores.keys(), "the chain reached a state that does not exist"
    best = max(scores.values())
    total = sum(math.exp(score - best) for score in scores.values())
    n_visits = visits.total()
    by_score, by_node = Counter(), Counter()
    for state, score in scores.items():
        error = visits[state] / n_visits - math.exp(score - best) / total
        by_score[round(score, 6)] += error
        for sentence, nodes in enumerate(state):
            for node in nodes:
                by_node[sentence, node] += error
    cumulative = worst = 0.0
    for score in sorted(by_score):
        cumulative += by_score[score]
        worst = max(worst, abs(cumulative))
    return max(worst, *map(abs, by_node.values()))


def sweeper(chain):
    """A call that makes each of the different sweeps of the chain's schedule once."""
    schedule, model, bits = (
        chain.settings.schedule,
        chain.settings.model,
        np.random.SFC64(chain.settings.seed),
    )
    kinds = dict.fromkeys(moves_of(schedule, model, iteration) for iteration in range(1, 100))
    later = [tuple(move(chain.state) for move in each) for each in list(kinds)[1:]]

    def sweep_all():
        for moves in (chain.moves, *later):
            sweep(chain.state, moves, bits, 0, len(chain.corpus))

    return sweep_all


def chain_distance(corpus, settings, prior=None):
    """Thins the chain more and more until its visits are worth enough independent draws."""
    if prior:
        scores = log_likelihoods(corpus, settings, prior=prior)
    else:
        scores = _scores(corpus, replace(settings, schedule="token"))
    chain = Chain(corpus, settings, prior=prior)
    sweep_all = sweeper(chain)
    for thinning in (1, 4, 16, 64, 256, 1024):
        visits = []
        for _ in range(N_VISITS):
            for _ in range(thinning):
                sweep_all()
            visits.append(chain_state(chain))
        batches = np.reshape([scores[state] for state in visits], (40, -1))
        if len(batches) * batches.var() >= N_EFFECTIVE * batches.mean(axis=1).var():
            break
    return distance(scores, Counter(visits))


_scores = cache(log_likelihoods)


@cache
def random_case(seed):
    """A corpus with 200 to 5,000 states, in which some pair is repeated, and its settings."""
    rng = random.Random(seed)
    while True:
        pairs = [random_pair(rng, 4) for _ in range(rng.randint(1, 3))]
        corpus = corpus_from_pairs(pairs + rng.choices(pairs, k=rng.randint(1, 2)))
        settings = Settings(
            model=("dp", "lexical")[seed % 2],
            alpha=rng.choice([1, 2, 5]),
            max_span=(2, 3, 7)[seed % 3],
            seed=seed,
        )
        if 200 <= math.prod(len(sentence_states(p, settings.max_span)) for p in corpus) <= 5000:
            return corpus, settings
