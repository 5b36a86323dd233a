import random
import re

import pytest

from scfg_sampler import InputError
from scfg_sampler.grammar.selection import filter_rules, limit_rules, take_rules

from support.grammars import grammar_of, random_rules


def is_one_word(rule):
    return len(rule.source) == 1 and not rule.labels


def test_taken_rules_come_in_the_order_asked_with_only_their_sides(tmp_path):
    grammar = grammar_of(tmp_path, random_rules(0))
    taken = take_rules(grammar, [7, 3, 7])
    assert list(taken) == [grammar[7], grammar[3], grammar[7]]
    assert len(taken.sources) == 2
    assert list(take_rules(grammar, [])) == []


@pytest.mark.parametrize("size", [5, 6, 40, 299, 300, 301])
@pytest.mark.parametrize("seed", range(3))
def test_a_cut_keeps_each_word_and_then_the_most_used(tmp_path, seed, size):
    rules = list(grammar := grammar_of(tmp_path, random_rules(seed)))
    order = sorted(range(len(rules)), key=lambda i: (-rules[i].count, len(rules[i].source)))
    needed = {rules[i].source: i for i in reversed(order) if is_one_word(rules[i])}
    kept = list(dict.fromkeys([*needed.values(), *order]))[:size]
    assert list(limit_rules(grammar, size)) == [rules[i] for i in sorted(kept)]


@pytest.mark.parametrize("size", [4, 0, -1])
def test_too_small_a_size_is_refused_with_the_least(tmp_path, size):
    with pytest.raises(InputError, match=r"Give at least 5\."):
        limit_rules(grammar_of(tmp_path, random_rules(0)), size)


def test_a_cut_needs_counts(tmp_path):
    with pytest.raises(InputError, match="goes by counts"):
        limit_rules(grammar_of(tmp_path, "[X] ||| a ||| b\n[X] ||| a ||| c"), 1)


@pytest.mark.parametrize("seed", range(20))
def test_filtering_keeps_what_a_regular_expression_finds(tmp_path, seed):
    rng = random.Random(seed)
    grammar = grammar_of(tmp_path, random_rules(seed))
    texts = ["".join(rng.choices("abcdz", k=rng.randrange(9))) for _ in range(seed % 5)]
    patterns = ["".join(".+" if isinstance(s, int) else s for s in r.source) for r in grammar]
    expected = [
        rule
        for rule, pattern in zip(grammar, patterns, strict=True)
        if any(re.search(pattern, text) for text in texts)
    ]
    assert list(filter_rules(grammar, map(" ".join, texts))) == expected
