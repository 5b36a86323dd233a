"""One way to derive a sentence pair: a tree of its forest, cut into rules."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from scfg_sampler.base.errors import check_choice
from scfg_sampler.corpus.corpus import SentencePair
from scfg_sampler.forest.nodes import SIDES, Hyperedge, Node, Symbol, spell_side, tree_edges
from scfg_sampler.forest.notebook import boxes, side_html, table


class Step(NamedTuple):
    """One use of a rule. Its sides are written as those of a `Rule`."""

    node: Node
    holes: tuple[Node, ...]
    """The nodes of its nonterminals, in source order."""
    source: tuple[Symbol, ...]
    target: tuple[Symbol, ...]
    depth: int

    def __str__(self) -> str:
        return f"{spell_side(self.source)} → {spell_side(self.target)}"


class Derivation:
    """A sequence of `Step`s, top-down. `str` draws them as a tree."""

    def __init__(self, pair: SentencePair, nodes: Iterable[tuple[Node, bool]]) -> None:
        """`nodes` are those of the tree, top-down, each with whether it is cut."""
        self.pair = pair
        self.cuts = dict(nodes)
        self.steps: list[Step] = []
        depths: dict[Node, int] = {}
        for edge in tree_edges([node for node, is_cut in self.cuts.items() if is_cut]):
            depth = depths.get(edge.head, 0)
            depths |= dict.fromkeys(edge.tails, depth + 1)
            source, target = (edge.symbols(pair, side) for side in SIDES)
            self.steps.append(Step(edge.head, edge.tails, source, target, depth))

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: int) -> Step:
        return self.steps[index]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __repr__(self) -> str:
        return f"<Derivation of {len(self.pair.source)} source words by {len(self)} rules>"

    def __str__(self) -> str:
        return self.drawn(str)

    def drawn(self, spell: Callable[[Step], str]) -> str:
        """The tree, with what `spell` makes of each rule."""
        lines = []
        # For each node still to come: what its own line starts with, and the lines below it.
        margins: dict[Node, tuple[str, str]] = {}
        for step in self.steps:
            own, below = margins.pop(step.node, ("", ""))
            lines.append(f"{own}{spell(step)}")
            for number, hole in enumerate(step.holes, 1):
                branch, rail = ("└─", "   ") if number == len(step.holes) else ("├─", "│  ")
                margins[hole] = f"{below}{branch} X{number}: ", below + rail
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = [
            [str(number), "\u2003" * step.depth + side_html(step.source), side_html(step.target)]
            for number, step in enumerate(self.steps, 1)
        ]
        nodes = [step.node for step in self.steps]
        return boxes(self.pair, nodes, repr(self)[1:-1]) + table("", ["rule", *SIDES], rows)

    def hyperedges(self) -> list[Hyperedge]:
        """The forest's hyperedges that the rules are made of."""
        return tree_edges(list(self.cuts))

    def to_nltk(
        self, side: str = "source", *, numbered: bool = False, preterminals: bool = True
    ) -> Any:
        """An `nltk.Tree` whose leaves are the words of that side, with a node X for each rule.

        The root, S, also holds the unaligned words at the sentence's ends, which are in no rule.
        If `numbered`, step k is Xk, from 1, in both sides' trees. With `preterminals` each word
        is under a node W, without which NLTK's `pretty_print` puts words out of order.
        """
        from nltk import Tree

        check_choice("the side", side, SIDES)

        def leaf(word: str) -> Any:
            return Tree("W", [word]) if preterminals else word

        trees: dict[Node, Any] = {}
        for number, step in reversed(list(enumerate(self.steps, 1))):
            children = [
                leaf(s) if isinstance(s, str) else trees.pop(step.holes[s - 1])
                for s in getattr(step, side)
            ]
            trees[step.node] = Tree(f"X{number}" if numbered else "X", children)
        [(root, tree)] = trees.items()
        words, span = getattr(self.pair, side), root.span(side)
        return Tree("S", [*map(leaf, words[: span.start]), tree, *map(leaf, words[span.stop :])])
