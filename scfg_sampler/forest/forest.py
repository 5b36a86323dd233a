"""A sentence pair's forest, listed on demand from its decomposition tree."""

from collections.abc import Iterator
from itertools import combinations
from math import comb, prod
from typing import TYPE_CHECKING

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.corpus.corpus import Corpus, SentencePair, check_corpus
from scfg_sampler.forest._decomposition import Decompositions
from scfg_sampler.forest.derivation import Derivation
from scfg_sampler.forest.graphs import forest_graph, to_dot, to_graphml
from scfg_sampler.forest.nodes import Hyperedge, Node, top_down
from scfg_sampler.forest.notebook import boxes

if TYPE_CHECKING:
    from scfg_sampler.forest.graphs import Graph

MAX_HYPEREDGES = 200_000
"""A graph of this many takes about 400 MB. A monotone pair of 106 words is within it."""


class Forest:
    """Every way to decompose one sentence pair into phrase pairs."""

    def __init__(self, pair: SentencePair, trees: Decompositions, sentence: int) -> None:
        tree = trees.tree(sentence)
        self.pair = pair
        self._spans = spans = [Node(*span) for span, _, _ in tree]
        self.root = spans[0]
        # A prime node has one hyperedge. In a chain, every run of two or more parts is a node.
        self._primes: list[Hyperedge] = []
        self._chains: list[list[Node]] = []
        for span, (_, is_prime, children) in zip(spans, tree, strict=True):
            parts = [spans[child] for child in children]
            if is_prime:
                self._primes.append(Hyperedge(span, tuple(parts)))
            else:
                self._chains.append(parts)

    def __repr__(self) -> str:
        return f"<Forest of {self.n_nodes:,} nodes, {self.n_hyperedges:,} hyperedges>"

    def _repr_html_(self) -> str:
        caption = f"{repr(self)[1:-1]}. A run of adjacent boxes may be a node too."
        return boxes(self.pair, sorted(self._spans, key=top_down), caption)

    @property
    def n_nodes(self) -> int:
        return len(self._primes) + sum(comb(len(parts), 2) for parts in self._chains)

    @property
    def n_hyperedges(self) -> int:
        """Each leaf has one, with no tails."""
        return len(self._primes) + sum(comb(len(parts) + 1, 3) for parts in self._chains)

    @property
    def n_trees(self) -> int:
        """The number of bracketings: a Catalan number for each chain."""
        return prod(
            comb(2 * len(parts) - 2, len(parts) - 1) // len(parts) for parts in self._chains
        )

    def nodes(self) -> Iterator[Node]:
        yield from (edge.head for edge in self._primes)
        for parts in self._chains:
            yield from (_join(first, last) for first, last in combinations(parts, 2))

    def hyperedges(self) -> Iterator[Hyperedge]:
        yield from self._primes
        for parts in self._chains:
            for start, split, end in combinations(range(len(parts) + 1), 3):
                left = _join(parts[start], parts[split - 1])
                right = _join(parts[split], parts[end - 1])
                yield Hyperedge(_join(left, right), (left, right))

    def to_networkx(
        self, derivation: Derivation | None = None, max_hyperedges: int = MAX_HYPEREDGES
    ) -> "Graph":  # noqa: UP037, so that inspect.signature needs no import
        """A directed graph from each `Node` to its `Hyperedge`s, and from those to their tails.

        With a `derivation` of the same pair, each vertex says whether it is `sampled`.
        """
        if derivation is not None and derivation.pair != self.pair:
            raise InputError("the derivation is of another sentence pair than the forest")
        if self.n_hyperedges > max_hyperedges:
            raise InputError(
                f"this forest has {self.n_hyperedges:,} hyperedges, and a graph is limited to "
                f"{max_hyperedges:,}. Choose a shorter sentence, or raise "
                f"{option('max_hyperedges')}."
            )
        return forest_graph(self.pair, self.hyperedges(), derivation)

    def to_dot(
        self, derivation: Derivation | None = None, max_hyperedges: int = MAX_HYPEREDGES
    ) -> str:
        """The graph of `to_networkx`, for Graphviz."""
        return to_dot(self.to_networkx(derivation, max_hyperedges))

    def to_graphml(
        self, derivation: Derivation | None = None, max_hyperedges: int = MAX_HYPEREDGES
    ) -> str:
        """The graph of `to_networkx`, as GraphML."""
        return to_graphml(self.to_networkx(derivation, max_hyperedges))


class Forests:
    """The forests of a corpus, in memory linear in its words."""

    def __init__(self, corpus: Corpus) -> None:
        check_corpus(corpus)
        self._corpus, self._trees = corpus, Decompositions(corpus)

    def __len__(self) -> int:
        return len(self._trees)

    def __getitem__(self, sentence: int) -> Forest:
        return Forest(self._corpus[sentence], self._trees, sentence)

    def __iter__(self) -> Iterator[Forest]:
        return map(self.__getitem__, range(len(self)))


def _join(first: Node, last: Node) -> Node:
    return Node(
        first.source_start,
        last.source_end,
        min(first.target_start, last.target_start),
        max(first.target_end, last.target_end),
    )
