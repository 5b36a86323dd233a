"""The small grammar against naive recounts, and its size dial."""

import random
from collections import Counter
from itertools import pairwise
from math import log10

import numpy as np
import pytest

from scfg_sampler import InputError, demo_corpus, limit_rules, load_grammar, run_grammar, sample
from scfg_sampler.grammar import rescoring, small
from scfg_sampler.grammar.hiero import HieroSettings

from support.naive_hiero import initial_phrases, layout, n_occurrences
from support.pairs import corpus_of, random_corpus


def fragments(pair):
    """Each phrase pair with any holes: its source's width, and the layout of its two sides."""
    phrases = list(initial_phrases(pair, HieroSettings(tight=False)))

    def extend(phrase, holes):
        yield phrase, holes
        for hole in phrases:
            is_inside = all(set(hole[side]) <= set(phrase[side]) for side in (0, 1))
            if is_inside and all(
                h[0].stop <= hole[0].start and not {*h[1]} & {*hole[1]} for h in holes
            ):
                yield from extend(phrase, [*holes, hole])

    for phrase in phrases:
        for _, holes in extend(phrase, []):
            yield len(phrase[0]), layout(phrase, holes, 0), layout(phrase, holes, 1)


def consistent_counts(corpus):
    """By rule: the places where the least phrase pair gives it, and those where any does."""
    least, anyhow = Counter(), Counter()
    for pair in corpus:
        widths = {}
        for width, source, target in fragments(pair):
            sides = ((pair.source, source), (pair.target, target))
            rule = tuple(tuple(words[i] if i >= 0 else -i for i in side) for words, side in sides)
            found = widths.setdefault(source, {})
            found[rule] = min(width, found.get(rule, width))
        for found in widths.values():
            anyhow.update(found.keys())
            least.update(rule for rule in found if found[rule] == min(found.values()))
    return least, anyhow


@pytest.mark.parametrize("seed", range(4))
def test_features_equal_a_naive_recount(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(rescoring, "_SOURCES_PER_BATCH", 7)
    corpus = random_corpus(random.Random(seed), 60, 4, "abc")
    least, anyhow = consistent_counts(corpus)
    grammar = sample(corpus, iters=6, average_every=2, seed=seed).grammar
    counts = {(r.source, r.target): 10 ** r.features["CountConsistent"] for r in grammar}
    assert sum(count > 1.5 for count in counts.values()) > 20

    def unnumbered(side):
        return [0 if isinstance(symbol, int) else symbol for symbol in side]

    for rule in grammar:
        sides = rule.source, rule.target
        count = counts[sides]
        if any(isinstance(a, int) and isinstance(b, int) for a, b in pairwise(rule.source)):
            # Of the ways to part a gap among adjacent nonterminals, only one is tried.
            assert count <= max(anyhow[sides], rule.count, 1) + 1e-4
        else:
            assert count == pytest.approx(max(least[sides], rule.count, 1), rel=1e-5)
        n_source, n_target = (
            max(count, sum(n_occurrences(sides[side], pair[side], 10) for pair in corpus))
            for side in (0, 1)
        )
        total = sum(n for (_, e), n in counts.items() if unnumbered(e) == unnumbered(rule.target))
        holes = [symbol for symbol in rule.target if isinstance(symbol, int)]
        expected = {
            "EgivenFCoherent": log10(n_source / count),
            "FgivenECoherent": log10(n_target / count),
            "FgivenEConsistent": log10(total / count),
            "IsConsistentOnce": float(count == 1),
            "RulePenalty": 1,
            "Nonterminals": len(holes),
            "Inversions": sum(a > b for a, b in pairwise(holes)),
            "UnalignedF": len(rule.source) - len(holes) - len({i for i, _ in rule.links}),
            "UnalignedE": len(rule.target) - len(holes) - len({j for _, j in rule.links}),
        }
        assert {name: rule.features[name] for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_loose_forms_share_the_count_and_the_links_allow_them(seed):
    corpus = random_corpus(random.Random(seed), 60, 4, "abc")
    _, allowed = consistent_counts(corpus)
    plain, loose = (
        {
            (r.source, r.target): r.count
            for r in sample(corpus, iters=0, max_scope=9, rules=kind).grammar
        }
        for kind in ("plain", "small")
    )
    assert set(plain) < set(loose) <= set(allowed)
    assert all(loose[rule] >= count / 2 for rule, count in plain.items())
    assert sum(loose.values()) == sum(plain.values())


def test_unaligned_words_are_drawn_into_each_neighbour_and_from_the_sentence_ends():
    corpus = corpus_of("p a q b ||| A B r ||| 1-0 3-1")
    grammar = sample(corpus, iters=400, average_every=1).grammar
    lefts = {f"{source} → A" for source in ("a", "p a", "a q", "p a q")}
    rights = {f"{source} → {target}" for source in ("b", "q b") for target in ("B", "B r")}
    assert {
        str(rule) for rule in grammar if len(rule.links) == 1 and not rule.labels
    } == lefts | rights


def test_a_word_that_is_never_a_phrase_gets_its_likeliest_link():
    corpus = corpus_of(
        "a b ||| the A ||| 0-0 0-1 1-0", "b c ||| the ||| 0-0 1-0", "c n ||| the C ||| 0-0 0-1"
    )
    words = {str(r) for r in sample(corpus, iters=0).grammar if len(r.source) == 1}
    assert words == {"a → A", "b → the", "c → the C"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return sample(demo_corpus(300), iters=20, out=tmp_path_factory.mktemp("run"))


def test_each_size_is_met_exactly_and_keeps_every_word(run):
    def words(grammar):
        return {rule.source for rule in grammar if len(rule.source) == 1}

    least = len(words(run.grammar))
    for size in np.geomspace(least, len(run.grammar), 5).round().astype(int).tolist():
        grammar = run_grammar(run.folder, size)
        assert len(grammar) == size
        assert words(grammar) == words(run.grammar)
    for size in (least - 1, 0, -5):
        with pytest.raises(InputError, match=rf"max_rules={size} .* at least {least}\."):
            run_grammar(run.folder, size)


def test_a_cut_goes_by_both_counts_in_the_grammar_and_in_its_file(run):
    for grammar in (run.grammar, load_grammar(run.folder / "grammar.gz")):
        worths = {str(r): r.count * 10 ** (r.features["CountConsistent"] / 2) for r in grammar}
        kept = limit_rules(grammar, len(grammar) // 2)
        left = set(worths) - set(map(str, kept))
        lowest = min(worths[str(rule)] for rule in kept if len(rule.source) > 1)
        assert max(worths[rule] for rule in left) <= lowest * (1 + 1e-9)
        assert max(r.count for r in grammar if str(r) in left) > min(
            rule.count for rule in kept if len(rule.source) > 1
        )


def test_a_run_gives_more_rules_than_its_default_grammar_has(tmp_path, monkeypatch, run):
    monkeypatch.setattr(small, "LEAST_SIZE", 1)
    default = sample(demo_corpus(300), iters=20, out=tmp_path).grammar
    assert len(default) < len(run.grammar)
    assert list(run_grammar(tmp_path)) == list(default)
    assert list(run_grammar(tmp_path, len(default))) == list(default)
    assert list(run_grammar(tmp_path, 10**9)) == list(run.grammar)


@pytest.mark.parametrize(
    ("counts", "pair", "size"),
    [
        ([1, 2, 1, 1, 1, 2], "a ||| A ||| 0-0", 4),
        ([1], "a a a ||| A A A ||| 0-0 0-1", round(1.6 * 3)),
        ([1], "a b ||| A ||| 0-0 1-0", 2),
    ],
)
def test_the_default_size_covers_uses_unaligned_words_and_vocabulary(
    monkeypatch, counts, pair, size
):
    assert small.default_size(np.array(counts), corpus_of(pair)) == 100_000
    monkeypatch.setattr(small, "LEAST_SIZE", 1)
    assert small.default_size(np.array(counts), corpus_of(pair)) == size
