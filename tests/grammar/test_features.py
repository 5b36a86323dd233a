"""The plain average against a recount of the chain's states."""

import random
from collections import Counter, defaultdict
from math import log10

import pytest

from scfg_sampler import corpus_from_pairs, sample

from support.naive_model import chain_state, fragment, scope
from support.pairs import corpus_of, random_corpus


def link_counts(corpus, side):
    """For a word of the other side or None, the counts of this side's words."""
    counts = defaultdict(Counter)
    for pair in corpus:
        own, other = pair[side], pair[1 - side]
        links = [(link[side], link[1 - side]) for link in pair.links]
        for i, j in links:
            counts[other[j]][own[i]] += 1
        for i in set(range(len(own))) - {i for i, _ in links}:
            counts[None][own[i]] += 1
        for j in set(range(len(other))) - {j for _, j in links}:
            counts[other[j]][None] += 1
    return counts


def lexical_cost(counts, rule, links, side):
    cost = 0
    for i, word in enumerate(rule[side]):
        if isinstance(word, str):
            given = [rule[1 - side][link[1 - side]] for link in links if link[side] == i] or [None]
            cost -= log10(sum(counts[g][word] / counts[g].total() for g in given) / len(given))
    return cost


def unnumbered(side):
    return tuple(0 if isinstance(symbol, int) else symbol for symbol in side)


@pytest.mark.parametrize(("iters", "max_scope"), [(0, 2), (6, 2), (7, 2), (7, 1), (4, 9)])
def test_grammar_equals_a_recount(iters, max_scope):
    corpus = random_corpus(random.Random(iters), 150, 8, "abcd")
    sampled, seen = sorted({*range(0, iters, 3), iters}), defaultdict(Counter)

    def recount(chain, row):
        if row.iteration in sampled:
            for pair, nodes in zip(corpus, chain_state(chain), strict=True):
                cuts = [span for span, cut in nodes if cut]
                for rule, links in (fragment(pair, head, cuts) for head in cuts):
                    if scope(rule) <= max_scope:
                        seen[rule][links] += 1

    run = sample(
        corpus,
        iters=iters,
        average_every=3,
        max_scope=max_scope,
        rules="plain",
        on_iteration=recount,
    )
    assert len(run.grammar) == len(seen)
    sources, targets = Counter(), Counter()
    for (source, target), ways in seen.items():
        sources[source] += ways.total()
        targets[unnumbered(target)] += ways.total()
    lexicons, n = [link_counts(corpus, side) for side in (0, 1)], len(sampled)
    for rule in run.grammar:
        sides = rule.source, rule.target
        ways = seen.pop(sides)
        count = ways.total()
        assert tuple(rule.links) == min(ways, key=lambda links: (-ways[links], links))
        assert rule.count == count / n
        assert rule.features == pytest.approx(
            {
                "EgivenF": -log10(count / sources[rule.source]),
                "FgivenE": -log10(count / targets[unnumbered(rule.target)]),
                "LexEgivenF": lexical_cost(lexicons[1], sides, rule.links, 1),
                "LexFgivenE": lexical_cost(lexicons[0], sides, rule.links, 0),
                "CountEF": log10(1 + count / n),
                "CountF": log10(1 + sources[rule.source] / n),
                "IsSingletonFE": float(count <= n),
                "IsSingletonF": float(sources[rule.source] <= n),
            },
            abs=1e-5,
        )


def test_top_rules_and_their_text():
    corpus = corpus_of(*["a de b ||| B A ||| 0-1 2-0"] * 2, "a ||| A ||| 0-0")
    top = sample(corpus, iters=0, rules="plain").grammar.top(2)
    assert [(str(rule), rule.count) for rule in top] == [("a → A", 3), ("X1 de X2 → X2 X1", 2)]


@pytest.mark.parametrize(("n_words", "n_rules"), [(99, 1), (100, 0)])
def test_rules_too_long_for_a_decoder_are_left_out(n_words, n_rules, tmp_path):
    corpus = corpus_from_pairs([(["a"] * n_words, "A", [(i, 0) for i in range(n_words)])])
    assert len(sample(corpus, iters=1, rules="plain", out=tmp_path).grammar) == n_rules
