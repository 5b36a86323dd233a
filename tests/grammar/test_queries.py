import random
from dataclasses import replace

import numpy as np
import pytest

from scfg_sampler import (
    Chain,
    InputError,
    Sample,
    add_dictionary,
    find_uses,
    load_grammar,
    sample,
    write_grammar,
)

from support.grammars import grammar_of, random_rules, shapes
from support.pairs import random_corpus


@pytest.fixture(scope="module")
def grammar(tmp_path_factory):
    return grammar_of(tmp_path_factory.mktemp("rules"), random_rules(0, 5000), "cdec")


@pytest.fixture(scope="module")
def rules(grammar):
    return [grammar[i] for i in range(len(grammar))]


def holds(side, phrase):
    words = tuple(phrase.split())
    return any(side[at : at + len(words)] == words for at in range(len(side)))


def test_iteration_slices_masks_and_indices_agree(grammar, rules):
    assert list(grammar) == rules
    assert grammar[-1] == grammar[np.int64(4999)] == rules[-1]
    assert list(grammar[10:90:7]) == rules[10:90:7]
    assert list(grammar[[5, 2]]) == [rules[5], rules[2]]
    assert not list(grammar[[]])
    assert list(grammar[grammar.feature("Other") > 8]) == [
        rule for rule in rules if rule.features["Other"] > 8
    ]
    with pytest.raises(IndexError):
        grammar[5000]
    with pytest.raises(InputError, match="CountEF, Other"):
        grammar.feature("other")


@pytest.mark.parametrize("n", [0, 1, 200, 9999])
def test_the_most_used_rules_keep_their_order_in_a_tie(grammar, rules, n):
    assert grammar.top(n) == sorted(rules, key=lambda rule: -rule.count)[:n]


@pytest.mark.parametrize("phrase", ["a", "w", "a b", " e  e e", "u v", "a u", "absent", "X1"])
def test_finding_words(grammar, rules, phrase):
    assert list(grammar.find(source=phrase)) == [r for r in rules if holds(r.source, phrase)]
    assert list(grammar.find(target=phrase)) == [r for r in rules if holds(r.target, phrase)]
    assert list(grammar.find(phrase, "c")) == [
        r for r in rules if "c" in r.source and holds((*r.source, 0, *r.target), phrase)
    ]


@pytest.mark.parametrize("n", [0, 2])
def test_finding_by_shape_and_count(grammar, rules, n):
    expected = [r for r in rules if len(r.labels) == n and len(r.source) >= n + 2 and r.count >= 20]
    assert list(grammar.find(nonterminals=n, min_words=2, min_count=20)) == expected != []


def test_looking_up_a_source_side(grammar, rules):
    for given, source in [("a b", ("a", "b")), (["c", 1, 2], ("c", 1, 2)), ("a z", ()), ("", ())]:
        expected = sorted((r for r in rules if r.source == source), key=lambda r: -r.count)
        assert grammar.lookup(given) == expected
        assert bool(expected) == bool(source)
    assert rules[7] in grammar
    assert replace(rules[7], target=("other",)) not in grammar


def test_what_is_found_can_be_written(grammar, tmp_path):
    found = grammar.find("a b")[::2]
    write_grammar(found, tmp_path / "found")
    assert shapes(load_grammar(tmp_path / "found", "cdec")) == shapes(found)


def test_the_uses_of_rules_are_those_in_the_derivations(tmp_path):
    corpus = random_corpus(random.Random(1), 300, 8, "abc")
    chain = Chain(corpus)
    chain.sweep()
    derivations = Sample(corpus, chain.snapshot(), chain.settings.max_span)
    expected = {}
    for index, derivation in enumerate(derivations):
        for step in derivation:
            expected.setdefault((step.source, step.target), []).append(index)

    # Through a file, the words get other ids than the corpus's.
    write_grammar(sample(corpus, iters=2, average_every=1).grammar[::-1], tmp_path / "rules")
    (tmp_path / "words").write_text("new\tNEW\n")
    grammar = add_dictionary(load_grammar(tmp_path / "rules", "cdec"), tmp_path / "words")
    uses = list(find_uses(grammar, derivations))
    assert uses == [expected.get((rule.source, rule.target), []) for rule in grammar]
    assert 0 < sum(map(bool, uses)) < len(grammar)
