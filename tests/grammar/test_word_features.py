from collections import Counter, defaultdict
from math import log10

import pytest

from scfg_sampler import corpus_from_pairs, demo_corpus, extract_hiero, sample
from scfg_sampler.grammar.word_features import with_word_features
from scfg_sampler.text.letters import folded
from scfg_sampler.text.raw.guessing import Guesser


def stems(words):
    return [folded(word)[:5] for word in words if isinstance(word, str)]


def model1(pairs):
    chances = defaultdict(lambda: 1.0)
    for _ in range(4):
        counts, totals = Counter(), Counter()
        for given, emitted in pairs:
            for e in emitted:
                total = sum(chances[f, e] for f in given)
                for f in given:
                    counts[f, e] += chances[f, e] / total
                    totals[f] += chances[f, e] / total
        chances = Counter({(f, e): n / (totals[f] + 1) for (f, e), n in counts.items()})
    return chances


def test_the_features_equal_their_definitions():
    corpus = demo_corpus(40)
    pairs = [(stems(pair.source), stems(pair.target)) for pair in corpus]
    tables = model1(pairs), model1([pair[::-1] for pair in pairs])
    uses = Counter(word for pair in corpus for word in pair.source)
    unlinked = Counter(
        word for f, _, links in corpus for i, word in enumerate(f) if i not in dict(links)
    )
    rules = list(with_word_features(extract_hiero(corpus), corpus))[::7]
    assert any(rule.features["DroppedF"] for rule in rules)
    for rule in rules:
        sides = stems(rule.source), stems(rule.target)
        for name, table, (given, emitted) in zip(
            ("Model1EgivenF", "Model1FgivenE"), tables, (sides, sides[::-1]), strict=True
        ):
            cost = -sum(log10(1e-3 + sum(table[f, e] for f in given)) for e in emitted)
            assert rule.features[name] == pytest.approx(cost, abs=1e-4)
        free = [
            w for i, w in enumerate(rule.source) if isinstance(w, str) and i not in dict(rule.links)
        ]
        cost = -sum(log10((unlinked[word] + 0.05) / (uses[word] + 1)) for word in free)
        assert rule.features["DroppedF"] == pytest.approx(cost, abs=1e-5)


def test_no_rule_turns_a_content_word_into_nothing():
    pairs = [(["a", word, "b"], ["A", "B"], "0-0 2-1") for word in ("child", "of")]
    corpus = corpus_from_pairs(pairs + [(["child"], ["Kind"], "0-0")] * 9)
    grammar = sample(corpus, iters=0, rules="plain").grammar
    assert {"X1 child X2 → X1 X2", "X1 of X2 → X1 X2"} <= set(map(str, grammar))
    lost = set(map(str, grammar)) - set(map(str, with_word_features(grammar, corpus)))
    assert lost == {"X1 child X2 → X1 X2"}


@pytest.mark.parametrize(
    ("word", "guess"),
    [
        ("nino", "niño"),
        ("Nino", "niño"),
        ("hablaban", "hablaba"),
        ("hablen", "hablar"),
        ("Hablen", "Hablen"),
        ("habitual", "habitual"),
        ("niñocentrismo", "niñocentrismo"),
    ],
)
def test_an_unknown_word_is_read_as_the_nearest_known_one(word, guess):
    assert Guesser(["hablar", "niño", "hablaba", "hablador"]).guess(word) == guess
