"""Hiero extraction against a naive twin."""

import os
import random
from collections import Counter
from math import log10

import pytest

from scfg_sampler import corpus_from_pairs, demo_corpus
from scfg_sampler.base.errors import InputError
from scfg_sampler.grammar.hiero import PRESETS, HieroSettings, extract_hiero
from scfg_sampler.grammar.significance import significances

from support.naive_hiero import hiero_counts, n_occurrences
from support.pairs import corpus_of, random_corpus, random_pair, scattered_pair


def random_options(rng):
    choices = {
        "max_span": [3, 5, 10],
        "max_source_symbols": [2, 4, 5, 8],
        "max_target_symbols": [3, 99],
        "max_nonterminals": [0, 1, 2, 2, 3],
        "max_scope": [0, 1, 2, 9, 9],
        "min_hole": [1, 1, 2],
        "tight": [True, False],
        "adjacent_nonterminals": [True, False],
        "aligned_terminal": [True, False],
        "fractional": [True, False],
    }
    return {name: rng.choice(values) for name, values in choices.items()}


@pytest.mark.parametrize("seed", range(40))
def test_rules_counts_and_links_equal_the_twin(seed):
    rng = random.Random(seed)
    options = {"preset": list(PRESETS)[seed]} if seed < len(PRESETS) else random_options(rng)
    pairs = [random_pair(rng, 7, "abc") for _ in range(10)]
    corpus = corpus_from_pairs(pairs + [scattered_pair(rng, 5) for _ in range(4)])
    expected = hiero_counts(corpus, HieroSettings(**options))
    if not expected:
        with pytest.raises(InputError, match="no Hiero rule is left"):
            extract_hiero(corpus, **options)
        return
    for rule in extract_hiero(corpus, **options):
        ways = expected.pop((rule.source, rule.target))
        assert rule.count == pytest.approx(ways.total())
        assert ways[tuple(rule.links)] == pytest.approx(max(ways.values()))
    assert not expected


@pytest.mark.parametrize("max_span", [4, 10])
def test_probabilities_given_the_source(max_span):
    corpus = random_corpus(random.Random(max_span), 12, 7)
    rules = list(
        extract_hiero(corpus, max_span=max_span, adjacent_nonterminals=True, coherent=True)
    )
    totals = Counter()
    for rule in rules:
        totals[rule.source] += rule.count
    texts = [pair.source for pair in corpus]
    in_text = {side: sum(n_occurrences(side, text, max_span) for text in texts) for side in totals}
    for rule in rules:
        for name, total in (("EgivenF", totals), ("EgivenFCoherent", in_text)):
            expected = log10(total[rule.source] / rule.count)
            assert rule.features[name] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("preset", ["tight", "moses"])
def test_pruning_keeps_the_best_rules_as_they_were(preset):
    corpus = random_corpus(random.Random(0), 60, 5, "abcd")
    grammar = extract_hiero(corpus, preset=preset)
    rules, scores = list(grammar), significances(grammar, corpus, 10)
    frequent = [rule for rule in rules if round(rule.count, 6) >= 2]
    significant = [rule for rule, score in zip(rules, scores, strict=True) if score >= 5]
    assert 0 < len(frequent) < len(rules) > len(significant) > 0
    assert list(extract_hiero(corpus, preset=preset, min_count=2)) == frequent
    assert list(extract_hiero(corpus, preset=preset, significance=5)) == significant
    assert (
        list(extract_hiero(corpus, preset=preset, most_significant=len(significant))) == significant
    )
    both = extract_hiero(corpus, preset=preset, min_count=2, significance=5)
    assert list(both) == [rule for rule in frequent if rule in significant]


def test_alpha_is_the_significance_of_a_pair_seen_once():
    corpus = corpus_of(*(f"{w[0]} ||| {w[1]} ||| 0-0" for w in ["aA", "bB", "bB", "cC", "cD"]))
    assert list(map(str, extract_hiero(corpus, significance="alpha+epsilon"))) == ["b → B"]
    assert list(map(str, extract_hiero(corpus, significance="alpha-epsilon"))) == ["a → A", "b → B"]


def test_the_rules_of_a_small_pair():
    grammar = extract_hiero(corpus_of("a de b ||| B A ||| 0-1 2-0"), preset="tight")
    assert set(map(str, grammar)) == {
        "a → A",
        "b → B",
        "a de b → B A",
        "X1 de b → B X1",
        "a de X1 → X1 A",
    }


def test_limits_that_no_rule_meets_are_refused():
    corpus = corpus_of("a b ||| A ||| 0-0 1-0")
    with pytest.raises(InputError, match="no Hiero rule is left"):
        extract_hiero(corpus, max_span=1, min_count=1, most_significant=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_span": 0}, "max_span cannot be 0"),
        ({"preset": "x"}, "one of loose, tight, moses"),
        ({"significance": "nan"}, "give alpha"),
        ({"most_significant": 0}, "most_significant cannot be 0"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        extract_hiero(corpus_of("a ||| A ||| 0-0"), **options)


def test_a_grammar_too_large_for_memory_is_refused_on_the_way(monkeypatch):
    monkeypatch.setattr(os, "sysconf", lambda name: 400)
    with pytest.raises(InputError, match=r"the first \d\d? of 500 pairs .* preset='tight'"):
        extract_hiero(demo_corpus(500))
