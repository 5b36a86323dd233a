from itertools import combinations, pairwise

import numpy as np
import pytest
from sacrebleu import BLEU, CHRF

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.translation.metrics._bleu import References, corpus_bleu
from scfg_sampler.translation.metrics._chrf import summed_stats
from scfg_sampler.translation.tuning._mert import line_search
from scfg_sampler.translation.tuning._pool import Pool, corpus_objective
from scfg_sampler.translation.tuning.candidates import Candidates, length_ratio
from scfg_sampler.translation.tuning.optimisers import METHODS, fit_length, move_towards
from scfg_sampler.translation.tuning.tuner import STEP


def random_texts(rng, n, words="abc", longest=9):
    return [" ".join(rng.choice(list(words), rng.integers(longest + 1))) for _ in range(n)]


@pytest.mark.parametrize("n_references", [1, 2, 4])
def test_statistics_and_bleu_are_sacrebleus(n_references):
    rng = np.random.default_rng(n_references)
    metric = BLEU(tokenize="none")
    for _ in range(60):
        references = random_texts(rng, n_references, ["a", "b", "ç", "a\u00a0b"])
        texts = random_texts(rng, 5, ["a", "b", "ç", "new", "\u3000"])
        stats = References(references).stats(texts)
        for text, row in zip(texts, stats.tolist(), strict=True):
            one = metric.corpus_score([text], [[each] for each in references])
            assert row == [one.sys_len, one.ref_len, *one.counts, *one.totals]
            assert corpus_bleu([row]) == pytest.approx(one.score, abs=1e-9)
        whole = metric.corpus_score(texts, [[each] * 5 for each in references])
        assert corpus_bleu(stats) == pytest.approx(whole.score, abs=1e-9)


class TextCandidates(Candidates):
    """Takes texts, and scores them against a reference for each sentence."""

    def __init__(self, references, n_features):
        super().__init__(n_features)
        self.references = [References([text]) for text in references]

    def add(self, sentence, texts, features):
        stats = self.references[sentence].stats(texts)
        super().add(sentence, features, np.pad(stats, ((0, 0), (0, 3))))
        return stats


def test_joined_words_have_the_statistics_of_their_text():
    words, rows = ["a", "b\u00a0c", "x", ""], [[0, 1, 2], [], [3, 1, 1, 0]]
    references, texts = (
        References(["a b c a", "b c"]),
        [" ".join(words[i] for i in r) for r in rows],
    )
    assert (references.stats(words, Sequences.from_rows(rows)) == references.stats(texts)).all()
    with pytest.raises(IndexError):
        references.stats(words, Sequences.from_rows([[4]]))


def test_the_pool_keeps_each_candidate_once_in_order_of_arrival():
    candidates = TextCandidates(["a b", "c"], 1)
    candidates.add(0, ["a", "a b"], np.array([[3.0], [2.0]]))
    candidates.add(1, ["c"], np.array([[3.0]]))
    stats = candidates.add(0, ["a b", "a", "a b c"], np.array([[2.0], [1.0], [3.0]]))
    pool = candidates.pool()
    assert stats[:, 0].tolist() == [2, 1, 3]
    assert pool.features.ravel().tolist() == [3, 2, 1, 3, 3]
    assert pool.offsets.tolist() == [0, 4, 5]
    assert pool.choices(np.array([1.0])).tolist() == [0, 4]
    assert pool.choices(np.array([-1.0])).tolist() == [2, 4]


@pytest.mark.parametrize("seed", range(40))
def test_the_line_search_equals_trying_every_interval(seed):
    rng = np.random.default_rng(seed)
    # Small whole numbers give parallel lines, and several through one point.
    draw = (lambda n: rng.integers(-2, 3, n) * 1.0) if seed % 2 else (lambda n: rng.normal(size=n))
    candidates = TextCandidates(random_texts(rng, 5), 3)
    for sentence in range(5):
        n = rng.integers(1, 12)
        candidates.add(sentence, random_texts(rng, n), draw((n, 3)))
    pool, weights, direction, reach = candidates.pool(), draw(3), draw(3), rng.choice([0.5, 20])
    heights, slopes = pool.features @ weights, pool.features @ direction
    steps = {-reach, reach}
    for first, end in pairwise(pool.offsets):
        for a, b in combinations(range(first, end), 2):
            if slopes[a] != slopes[b]:
                steps.add(
                    np.clip((heights[a] - heights[b]) / (slopes[b] - slopes[a]), -reach, reach)
                )
    # Rounded to a binary fraction, a step keeps exact ties exact.
    middles = [round((a + b) * 2**29) / 2**30 for a, b in pairwise(sorted(steps))]
    step, bleu = line_search(pool, weights, direction, reach)
    assert abs(step) < reach
    assert bleu == pytest.approx(max(pool.objective(weights + x * direction) for x in middles))
    assert bleu == pytest.approx(pool.objective(weights + round(step * 2**30) / 2**30 * direction))


def planted_pool(seed, units=1):
    """Features: two noisy counts of the errors, noise, a word penalty, and a constant."""
    rng = np.random.default_rng(seed)
    words = np.array(list("abcdefghijklmnop"))
    candidates = TextCandidates([" ".join(words[:12])] * 120, 5)
    for sentence in range(120):
        lengths = rng.integers(8, 17, 40)
        is_wrong = (rng.random((40, 16)) < 0.3) & (np.arange(16) < lengths[:, None])
        texts = [
            " ".join(np.where(w, "x", words)[:n]) for w, n in zip(is_wrong, lengths, strict=True)
        ]
        features = rng.normal(size=(40, 5))
        features[:, :2] += is_wrong.sum(axis=1, keepdims=True) * [1, -1]
        features[:, 3], features[:, 4] = -lengths, sentence
        candidates.add(sentence, texts, features * units)
    return candidates.pool()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("units", [np.ones(5), np.array([1000, 0.01, 1, 1, 1])])
def test_each_optimiser_finds_weights_that_hold_on_other_sentences(method, units):
    pool, held_out = planted_pool(0, units), planted_pool(1, units)
    start = np.array([0.1, 0, 0.3, 0.1, 0.7]) / units
    planted = fit_length(pool, np.array([-1, 1, 0, -0.2, 0]) / units, 3)
    target = METHODS[method](pool, start, np.random.default_rng(0))
    weights = fit_length(pool, move_towards(pool, start, target, 1), 3)
    assert (
        held_out.objective(start) + 20
        < held_out.objective(planted) - 3
        < held_out.objective(weights)
    )
    length, reference_length = pool.stats[pool.choices(weights), :2].sum(axis=0)
    assert length / reference_length == pytest.approx(1, abs=0.03)
    assert weights[4] == 0.7


@pytest.mark.parametrize("method", METHODS)
def test_a_pool_with_no_choice_leaves_the_weights_alone(method):
    candidates = TextCandidates(["a b c d"], 2)
    candidates.add(0, ["a b c d"], np.array([[1.0, 2.0]]))
    pool, start = candidates.pool(), np.array([0.5, 0])
    weights = fit_length(pool, METHODS[method](pool, start, np.random.default_rng(0)), 1)
    assert weights.tolist() == start.tolist()


def test_length_is_not_bought_with_much_bleu():
    candidates = TextCandidates(["a b c d e f"] * 2, 2)
    for sentence, other in enumerate(["x x x x x x", "x x x x x x x"]):
        candidates.add(sentence, ["a b c d e", other], np.array([[-5, 1], [-6 - sentence, 0]]))
    pool = candidates.pool()
    assert pool.choices(fit_length(pool, np.array([-0.6, 0.5]), 0)).tolist() == [0, 2]


@pytest.mark.parametrize("method", METHODS)
def test_a_feature_that_is_rare_in_the_pool_keeps_its_sign(method):
    planted = planted_pool(0)
    features, stats = planted.features.copy(), planted.stats.copy()
    # Only one candidate has the last feature, and by luck it is perfect, though it looks poor.
    features[:, 4] = np.arange(len(features)) == 0
    features[0, :2] = 6, -6
    stats[0, :10] = References(["a b c d e f g h i j k l"]).stats(["a b c d e f g h i j k l"])[0]
    pool = Pool(features, stats, np.diff(planted.offsets).tolist())
    start = np.array([-0.2, 0.2, 0, -0.05, -1])
    target = METHODS[method](pool, start, np.random.default_rng(0))
    assert move_towards(pool, start, target, STEP)[4] < 0


def test_raw_text_gains_nothing_by_excess_length():
    reference = "uno dos"
    texts = ["unodos", "uno", "unodosytres"]
    stats = summed_stats(Sequences.from_rows([list(map(ord, text)) for text in texts]), reference)
    for text, row in zip(texts, stats.tolist(), strict=True):
        by_order = np.reshape(CHRF()._extract_corpus_statistics([text], [[reference]]), (6, 3))
        assert row == by_order.sum(axis=0).tolist()
    rows = np.pad(stats, ((0, 0), (10, 0)))
    assert [corpus_objective([row]) for row in rows] == pytest.approx(
        [50, 50 * 6 / 21, 50 * 21 / 51]
    )
    assert length_ratio(rows[:1]) == 1
