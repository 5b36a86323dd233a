"""Forests as graphs, derivations as trees, and both in notebooks."""

import random
import subprocess
from xml.etree import ElementTree

import networkx as nx
import pytest
from nltk import Tree

from scfg_sampler import Chain, Derivation, Forests, InputError, corpus_from_pairs, sample
from scfg_sampler.forest.nodes import Hyperedge, Node

from support.awkward import WORDS, awkward_corpus
from support.browser import program
from support.naive_forest import hyperedges
from support.naive_model import rules_of
from support.pairs import corpus_of, random_corpus


@pytest.fixture(scope="module")
def chain():
    chain = Chain(random_corpus(random.Random(0), 150, 9))
    for _ in range(3):
        chain.sweep()
    return chain


@pytest.fixture
def derivation():
    [pair] = corpus_of("u a b c d ||| D C v A B w ||| 1-3 2-4 3-1 4-0")
    cuts = {(1, 5, 0, 5): 1, (1, 3, 3, 5): 1, (1, 2, 3, 4): 0, (2, 3, 4, 5): 1}
    cuts |= {(3, 5, 0, 2): 0, (3, 4, 1, 2): 0, (4, 5, 0, 1): 1}
    return Derivation(pair, [(Node(*span), bool(cut)) for span, cut in cuts.items()])


def test_a_derivation_is_drawn_as_a_tree(derivation):
    assert str(derivation).splitlines() == [
        "X1 c X2 → X2 C v X1",
        "├─ X1: a X1 → A X1",
        "│  └─ X1: b → B",
        "└─ X2: d → D",
    ]
    assert [step.depth for step in derivation] == [0, 1, 2, 1]


def test_each_side_is_an_nltk_tree(derivation, capsys):
    expected = Tree.fromstring("(S (W u) (X (X (W a) (X (W b))) (W c) (X (W d))))")
    assert derivation.to_nltk() == expected
    derivation.to_nltk().pretty_print()
    assert capsys.readouterr().out.split()[-5:] == derivation.pair.source
    expected = Tree.fromstring("(S (X1 (X4 D) C v (X2 A (X3 B))) w)")
    assert derivation.to_nltk("target", numbered=True, preterminals=False) == expected
    with pytest.raises(InputError, match="source, target"):
        derivation.to_nltk("left")


def test_the_steps_are_the_rules_that_the_chain_counts(chain):
    derivations = [chain.derivation(i) for i in range(len(chain.corpus))]
    rules = [(step.source, step.target) for each in derivations for step in each]
    assert (len(rules), len(set(rules))) == (chain.rule_tokens, chain.rule_types)
    for pair, each in zip(chain.corpus, derivations, strict=True):
        assert [(s.source, s.target) for s in each] == rules_of(pair, each.cuts.items())
        assert each.to_nltk("source").leaves() == pair.source
        assert each.to_nltk("target").leaves() == pair.target


def test_graphs_equal_a_brute_force_listing_and_mark_one_tree(chain):
    for i, forest in enumerate(Forests(chain.corpus)):
        graph = forest.to_networkx(derivation := chain.derivation(i))
        listed = {
            node: sorted(tuple(graph[edge]) for edge in graph[node])
            for node, kind in graph.nodes(data="kind")
            if kind == "node"
        }
        assert listed == {n: sorted(tails) for n, tails in hyperedges(forest.pair.links).items()}
        tree = graph.subgraph(vertex for vertex, is_in in graph.nodes(data="sampled") if is_in)
        assert nx.is_arborescence(tree)
        assert all(isinstance(leaf, Hyperedge) for leaf in tree if not tree[leaf])
        assert {node for node, cut in graph.nodes(data="cut") if cut} == {
            s.node for s in derivation
        }


def test_a_graph_refuses_another_pairs_derivation_and_a_huge_forest(derivation):
    words = ["a"] * 1000
    [forest] = Forests(corpus_from_pairs([(words, words, enumerate(range(1000)))]))
    with pytest.raises(InputError, match="another sentence pair"):
        forest.to_networkx(derivation)
    with pytest.raises(InputError, match="166,667,500 hyperedges"):
        forest.to_dot()


def test_a_derivation_as_deep_as_its_sentence_is_long():
    words = ["a"] * 2000
    [pair] = corpus_from_pairs([(words, words, enumerate(range(2000)))])
    deep = Derivation(pair, [(Node(i, 2000, i, 2000), True) for i in range(2000)])
    assert deep[-1].depth == str(deep).count("\n") == 1999
    assert deep.to_nltk()[0][1][0].leaves() == ["a"]


def test_words_stay_text_in_graphml():
    for word, forest in zip(WORDS, Forests(awkward_corpus()), strict=True):
        graph = nx.parse_graphml(forest.to_graphml())
        assert nx.is_isomorphic(graph, forest.to_networkx())
        assert graph.nodes["n0_3_0_3"]["target"] == f"B {word} A"
    [forest] = Forests(awkward_corpus(["a\x00\x1b\uffff"]))
    assert nx.parse_graphml(forest.to_graphml()).graph["source"] == "a a\ufffd\ufffd\ufffd b"


def test_words_stay_text_when_graphviz_draws_them():
    chain = Chain(awkward_corpus([*WORDS, "\x00\x1b", "x" * 20_000]))
    shown = [*WORDS, "\ufffd\ufffd", f"{'x' * 23}…{'x' * 24}"]
    for i, forest in enumerate(Forests(chain.corpus)):
        dot = forest.to_dot(chain.derivation(i)).encode()
        svg = subprocess.run([program("dot"), "-Tsvg"], input=dot, capture_output=True, check=True)
        texts = [each.text for each in ElementTree.fromstring(svg.stdout).iterfind(".//{*}text")]
        assert len(texts) == 2 * forest.n_nodes
        assert texts.count(shown[i]) == 2


def test_words_stay_text_in_notebooks():
    corpus = awkward_corpus()
    chain, grammar = Chain(corpus), sample(corpus, iters=0).grammar
    for i, word in enumerate(WORDS):
        found = grammar.find(word)
        for thing in (Forests(corpus)[i], chain.derivation(i), found, found[0]):
            page = ElementTree.fromstring(f"<div>{thing._repr_html_()}</div>")
            assert word in ["".join(each.itertext()) for each in page.iter("bdi")]
            assert not [each for each in page.iter() if each.tag in ("script", "img")]


def test_a_notebooks_boxes_hold_the_words_of_each_step(derivation):
    page = ElementTree.fromstring(f"<div>{derivation._repr_html_()}</div>")
    boxes = [(box.get("title"), "".join(box.itertext())) for box in page.iterfind(".//*[@title]")]
    assert boxes[:4] == [("1", "a b c d"), ("2", "a b"), ("3", "b"), ("4", "d")]
    assert boxes[4:] == [("1", "D C v A B"), ("4", "D"), ("2", "A B"), ("3", "B")]
