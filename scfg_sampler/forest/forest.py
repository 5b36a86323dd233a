"""A sentence pair's forest, listed on demand from its decomposition tree."""

from collections.abc import Iterator
from itertools import combinations
from math import comb, prod
from typing import NamedTuple

from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.forest._decomposition import Decompositions


class Node(NamedTuple):
    """A tight phrase pair. Ends are exclusive."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int


class Hyperedge(NamedTuple):
    head: Node
    tails: tuple[Node, ...]
    """In source order. The head's other words are terminals."""


class Forest:
    """Every way to decompose one sentence pair into phrase pairs."""

    def __init__(self, trees: Decompositions, sentence: int) -> None:
        tree = trees.tree(sentence)
        spans = [Node(*span) for span, _, _ in tree]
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


class Forests:
    """The forests of a corpus, in memory linear in its words."""

    def __init__(self, corpus: Corpus) -> None:
        self._trees = Decompositions(corpus)

    def __len__(self) -> int:
        return len(self._trees)

    def __getitem__(self, sentence: int) -> Forest:
        return Forest(self._trees, sentence)

    def __iter__(self) -> Iterator[Forest]:
        return map(self.__getitem__, range(len(self)))


def _join(first: Node, last: Node) -> Node:
    return Node(
        first.source_start,
        last.source_end,
        min(first.target_start, last.target_start),
        max(first.target_end, last.target_end),
    )
