import random
from collections import Counter
from itertools import permutations
from statistics import mean

import pytest

from scfg_sampler import (
    Bracketing,
    Chain,
    InputError,
    consensus_trees,
    demo_corpus,
    score_trees,
)
from scfg_sampler.trees.splitting import split_by_distance

TAGS = {"NN": "cat", "VB": "sat", "DT": "a", ",": ",", "$": "$"}


def random_tree(rng, tags):
    spans = split_by_distance([rng.random() for _ in tags])
    spans = [span for span in spans if rng.random() < 0.7] + spans[-1:] + [(0, len(tags)), (0, 1)]
    return Bracketing([TAGS[t] for t in tags], spans, [rng.choice("AB") for _ in spans], tags)


def naive_spans(tree, dropped, whole_sentence, label=None):
    kept = [i for i, tag in enumerate(tree.tags) if tag not in dropped]
    spans = {
        tuple(i for i in kept if start <= i < end)
        for (start, end), own in zip(tree.spans, tree.labels, strict=True)
        if label in (None, own)
    }
    return {s for s in spans if len(s) > 1 and (whole_sentence or len(s) < len(kept))}


@pytest.mark.parametrize("whole_sentence", [False, True])
@pytest.mark.parametrize("lengths", [(1, 99), (3, 6)])
@pytest.mark.parametrize(
    ("rule", "dropped"), [("drop", [",", "$"]), ("evalb", [","]), ("keep", [])]
)
def test_scores_equal_those_of_plain_sets(rule, dropped, lengths, whole_sentence):
    rng = random.Random(0)
    sentences = [rng.choices(list(TAGS), k=rng.randint(1, 12)) for _ in range(150)]
    gold, trees = ([random_tree(rng, tags) for tags in sentences] for _ in range(2))
    options = {"punctuation": rule, "min_words": lengths[0], "max_words": lengths[1]}
    found = score_trees(gold, {"s": trees}, whole_sentence=whole_sentence, **options)["s"]
    rows = [
        [naive_spans(tree, dropped, whole_sentence, label) for tree, label in sides]
        for g, t in zip(gold, trees, strict=True)
        if lengths[0] <= sum(tag not in dropped for tag in g.tags) <= lengths[1]
        for sides in [[(g, None), (t, None), (g, "A")]]
    ]
    n_gold, n_found, n_a = (sum(map(len, column)) for column in zip(*rows, strict=True))
    n_right = sum(len(g & t) for g, t, _ in rows)
    f1s = [200 * len(g & t) / (len(g) + len(t)) if g or t else 100 for g, t, _ in rows]
    assert found.n_sentences == len(rows)
    assert found.sentence_f1 == pytest.approx(mean(f1s))
    assert found.corpus_f1 == pytest.approx(200 * n_right / (n_gold + n_found))
    assert found.precision == pytest.approx(100 * n_right / n_found)
    assert found.recall == pytest.approx(100 * n_right / n_gold)
    assert found.label_recall["A"] == pytest.approx(100 * sum(len(a & t) for _, t, a in rows) / n_a)


def test_baselines_are_built_without_the_punctuation():
    gold = Bracketing(["a", ",", "b", "c", "d", "e", "."], [(0, 4), (0, 3), (4, 6)])
    scores = score_trees([gold])
    assert scores["balanced"].sentence_f1 == 100
    assert scores["left-branching"].sentence_f1 == pytest.approx(200 / 3)
    assert scores["right-branching"].sentence_f1 == pytest.approx(100 / 3)
    assert (scores["left-branching"].left_f1, scores["left-branching"].right_f1) == (100, 0)
    three = [Bracketing("abc", [(0, 2)])] * 2000
    one, other = (score_trees(three, seed=seed)["random"].sentence_f1 for seed in (0, 1))
    assert 46 < one != other < 54


def test_a_prediction_may_lack_the_punctuation_and_spell_rare_words_its_own_way():
    gold = [Bracketing(["“", "The", "cat", "”", "sat", "3", "."], [(0, 4), (4, 6)])]
    tree = Bracketing(["the", "cat", "sat", "N"], [(0, 2), (2, 4)])
    assert score_trees(gold, {"s": [tree]})["s"].sentence_f1 == 100
    for trees, message in [
        ([tree, tree], "2 trees, and 1 gold"),
        ([Bracketing("abc", [])], "3 words, not 7"),
        ([Bracketing("abcd", [])], "other words"),
    ]:
        with pytest.raises(InputError, match=message):
            score_trees(gold, {"s": trees})


def test_a_words_pieces_are_a_left_branching_subtree_of_the_gold_tree():
    gold = [Bracketing(["unkindly", "cats", "sat"], [(0, 2)], ["NP"])]
    pieces = ["un@@", "kind@@", "ly", "cats", "sat"]
    left, right = ([Bracketing(pieces, [span, (0, 3), (0, 4)])] for span in [(0, 2), (1, 3)])
    scores = score_trees(gold, {"left": left, "right": right})
    assert [scores[name].recall for name in ("left", "right")] == pytest.approx([100, 200 / 3])
    assert scores["right"].label_recall == {"NP": 100}
    assert scores["left-branching"].sentence_f1 == 100


def nested(words, distances, split):
    if len(words) < 2:
        return list(words)
    if split == "unbiased":
        k = 1 + distances[1:].index(max(distances[1:]))
        return [nested(words[:k], distances[:k], split) + nested(words[k:], distances[k:], split)]
    k = distances.index(max(distances))
    right = [words[k], *nested(words[k + 1 :], distances[k + 1 :], split)]
    both = nested(words[:k], distances[:k], split) + ([right] if len(right) > 1 else right)
    return [both] if len(both) > 1 else both


def spans_of(tree):
    if isinstance(tree, int):
        return (tree, tree + 1), []
    (left, below_left), (right, below_right) = map(spans_of, tree)
    return (left[0], right[1]), [(left[0], right[1]), *below_left, *below_right]


@pytest.mark.parametrize(("split", "reaches_every_tree"), [("unbiased", True), ("biased", False)])
def test_each_split_follows_its_rule_and_only_one_reaches_every_tree(split, reaches_every_tree):
    found = set()
    for distances in [*permutations(range(5)), (0, 1, 1, 0, 1)]:
        spans = sorted(split_by_distance(distances, split))
        assert spans == sorted(spans_of(nested(range(5), distances, split)[0])[1])
        found.add(tuple(spans))
    assert (len(found) == 14) == reaches_every_tree


@pytest.mark.parametrize("n_samples", [1, 4, 7])
def test_the_consensus_holds_the_target_spans_of_most_samples(n_samples):
    corpus = demo_corpus(40)
    chain, votes = Chain(corpus), Counter()
    for _ in range(n_samples):
        votes.update((i, *step.node[2:]) for i in range(40) for step in chain.derivation(i))
        chain.sweep()
    trees = consensus_trees(Chain(corpus), n_samples)
    found = {(i, *span) for i, tree in enumerate(trees) for span in tree.spans}
    assert found == {key for key, count in votes.items() if count > n_samples / 2}
    assert [tree.words for tree in trees] == [pair.target for pair in corpus]
