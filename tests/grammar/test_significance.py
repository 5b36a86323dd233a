"""Occurrences and Fisher's test against exact arithmetic."""

import random
from functools import cache
from math import comb, log

import numpy as np
import pytest

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.grammar._fisher import fisher_test
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.grammar.significance import significances

from support.naive_hiero import n_occurrences
from support.pairs import random_corpus


def exact_significance(first, second, n):
    ways = sum(
        comb(len(first), k) * comb(n - len(first), len(second) - k)
        for k in range(len(first & second), len(second) + 1)
    )
    return log(comb(n, len(second))) - log(ways)


@pytest.mark.parametrize("n", [1, 2, 9, 1500])
def test_fisher_equals_exact_arithmetic(n):
    rng = random.Random(n)
    sets = [set(rng.sample(range(n), rng.randint(1, n))) for _ in range(3)]
    sets += [set(range(n)), set(range(n)) - sets[0] | {0}, {0}, {0, n - 1}]
    rows = Sequences.from_rows([sorted(members) for members in sets])
    sources, targets = np.indices((len(sets),) * 2, np.int32).reshape(2, -1)
    expected = [exact_significance(first, second, n) for first in sets for second in sets]
    assert fisher_test(rows, sources, rows, targets, n) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_significance_equals_a_search_of_every_sentence(seed):
    corpus, max_span = random_corpus(random.Random(seed), 15, 6, "abc"), 3 + seed
    grammar = extract_hiero(corpus, max_span=max_span, tight=seed % 2, adjacent_nonterminals=True)
    pairs = list(corpus)

    @cache
    def holding(symbols, side):
        return {i for i, pair in enumerate(pairs) if n_occurrences(symbols, pair[side], max_span)}

    expected = [
        exact_significance(holding(rule.source, 0), holding(rule.target, 1), len(pairs))
        for rule in grammar
    ]
    assert significances(grammar, corpus, max_span) == pytest.approx(expected, abs=1e-9)
