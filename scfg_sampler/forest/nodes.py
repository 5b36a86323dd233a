"""Nodes and hyperedges, and the rule that a hyperedge spells."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scfg_sampler.corpus.corpus import SentencePair

SIDES = ("source", "target")

Symbol = str | int
"""A word, or the number of a nonterminal. The source numbers them in order from 1."""


class Node(NamedTuple):
    """A tight phrase pair. Ends are exclusive."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int

    def span(self, side: str) -> slice:
        """Its words on the side "source" or "target"."""
        return slice(*self[:2]) if side == "source" else slice(*self[2:])

    def phrase(self, pair: SentencePair, side: str) -> str:
        return " ".join(getattr(pair, side)[self.span(side)])


class Hyperedge(NamedTuple):
    head: Node
    tails: tuple[Node, ...]
    """In source order. The head's other words are terminals."""

    def symbols(self, pair: SentencePair, side: str) -> tuple[Symbol, ...]:
        """One side of its rule."""
        words, span = getattr(pair, side), self.head.span(side)
        symbols: list[Symbol] = []
        position = span.start
        for hole, number in sorted(
            ((tail.span(side), number) for number, tail in enumerate(self.tails, 1)),
            key=lambda item: item[0].start,
        ):
            symbols += [*words[position : hole.start], number]
            position = hole.stop
        return (*symbols, *words[position : span.stop])


def top_down(node: Node) -> tuple[int, int]:
    """Sorts the nodes of one tree with parents first, and children in source order."""
    return node.source_start, -node.source_end


def tree_edges(nodes: Sequence[Node]) -> list[Hyperedge]:
    """Each of a tree's `nodes`, which come top-down, with its children."""
    children: list[list[Node]] = [[] for _ in nodes]
    path: list[int] = []
    for place, node in enumerate(nodes):
        while path and nodes[path[-1]].source_end <= node.source_start:
            path.pop()
        if path:
            children[path[-1]].append(node)
        path.append(place)
    return [Hyperedge(node, tuple(tails)) for node, tails in zip(nodes, children, strict=True)]


def spell_side(
    side: Sequence[Symbol], labels: Sequence[str] = (), join: Callable[[list[str]], str] = " ".join
) -> str:
    """`labels` are those of the nonterminals, in source order. Without them, each is X."""
    return join(
        [s if isinstance(s, str) else f"{labels[s - 1] if labels else 'X'}{s}" for s in side]
    )
