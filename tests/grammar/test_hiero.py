"""Hiero extraction against a naive twin."""

import random

import pytest

from scfg_sampler import corpus_from_pairs
from scfg_sampler.base.errors import InputError
from scfg_sampler.grammar.hiero import HieroSettings, extract_hiero

from support.naive_hiero import hiero_counts
from support.pairs import corpus_of, random_pair, scattered_pair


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
    options = [{}, {"preset": "moses"}][seed] if seed < 2 else random_options(rng)
    pairs = [random_pair(rng, 7, "abc") for _ in range(10)]
    corpus = corpus_from_pairs(pairs + [scattered_pair(rng, 5) for _ in range(4)])
    expected = hiero_counts(corpus, HieroSettings.from_preset(**options))
    for rule in extract_hiero(corpus, **options):
        ways = expected.pop((rule.source, rule.target))
        assert rule.count == pytest.approx(ways.total())
        assert ways[tuple(rule.links)] == pytest.approx(max(ways.values()))
    assert not expected


def test_the_rules_of_a_small_pair():
    grammar = extract_hiero(corpus_of("a de b ||| B A ||| 0-1 2-0"))
    assert set(map(str, grammar)) == {
        "a → A",
        "b → B",
        "a de b → B A",
        "X1 de b → B X1",
        "a de X1 → X1 A",
    }


def test_limits_that_no_rule_meets_give_an_empty_grammar():
    assert len(extract_hiero(corpus_of("a b ||| A ||| 0-0 1-0"), max_span=1)) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [({"max_span": 0}, "--max-span cannot be 0"), ({"preset": "x"}, "one of tight, moses")],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        extract_hiero(corpus_of("a ||| A ||| 0-0"), **options)
