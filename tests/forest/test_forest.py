import random

import pytest

from scfg_sampler import Forests, corpus_from_pairs

from support.naive_forest import bracketings, hyperedges, maximal
from support.pairs import corpus_of, random_pair, scattered_pair


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("make_pair", [random_pair, scattered_pair])
def test_forests_equal_a_brute_force_listing(make_pair, seed):
    rng = random.Random(seed)
    corpus = corpus_from_pairs(make_pair(rng, 9) for _ in range(200))
    for pair, forest in zip(corpus, Forests(corpus), strict=True):
        expected = hyperedges(pair.links)
        edges = sorted((head, tails) for head in expected for tails in expected[head])
        assert sorted(forest.nodes()) == sorted(expected)
        assert sorted(forest.hyperedges()) == edges
        assert (forest.root,) == maximal(expected)
        assert (forest.n_nodes, forest.n_hyperedges) == (len(expected), len(edges))
        assert forest.n_trees == len(bracketings(pair.links))


def test_unaligned_words_at_the_edges_are_outside_the_root():
    assert Forests(corpus_of("u a b ||| A v B v ||| 1-0 2-2"))[0].root == (1, 3, 0, 3)


def test_a_permutation_that_does_not_split():
    forest = Forests(corpus_of("a b c d ||| B D A C ||| 0-2 1-0 2-3 3-1"))[-1]
    assert [len(edge.tails) for edge in forest.hyperedges() if edge.head == forest.root] == [4]


def test_a_huge_forest_is_counted_without_being_listed():
    words = ["a"] * 1000
    forest = Forests(corpus_from_pairs([(words, words, enumerate(range(1000)))]))[0]
    assert (forest.n_nodes, forest.n_hyperedges) == (500_500, 166_667_500)
    assert len(str(forest.n_trees)) == 597
