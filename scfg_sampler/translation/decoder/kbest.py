"""What the decoder gives for a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.translation.decoder._search import COPY


class RuleTree(NamedTuple):
    """A rule over the source words from `start` up to `end`."""

    rule: Rule
    start: int
    end: int
    children: list["RuleTree"]
    """One for each nonterminal, in source order."""


@dataclass(frozen=True, eq=False)
class KBest:
    """The best derivations of `source`, best first. There is always at least one."""

    source: list[str]
    words: list[str] = field(repr=False)
    tokens: Sequences = field(repr=False)
    """For each text, its words as indices into `words`."""
    features: Floats
    """A row for each text, a column for each of the decoder's `feature_names`."""
    scores: Floats
    grammar: Grammar = field(repr=False)
    steps: Sequences = field(repr=False)
    """For each text, its rules top-down, as (rule, start, end, number of tails)."""

    @cached_property
    def texts(self) -> list[str]:
        return [self.text(rank) for rank in range(len(self.tokens))]

    def text(self, rank: int) -> str:
        return " ".join(map(self.words.__getitem__, self.tokens[rank]))

    def written(self, rank: int) -> str:
        """For raw text, as people write it. Otherwise it is `text`."""
        return self.text(rank)

    def origins(self, rank: int) -> list[int]:
        """For each word of that text, a source word that its rule links it to, or −1."""
        return [origin for tree in self.derivation(rank) for origin in _origins(tree)]

    def derivation(self, rank: int = 0) -> list[RuleTree]:
        """The derivation of that rank: a tree for each phrase that glue joined, left to right."""
        numbers = iter(self.steps[rank])
        steps = zip(numbers, numbers, numbers, numbers, strict=True)
        return [self._tree(step, steps) for step in steps if step[0] >= 0 or step[0] == COPY]

    def _tree(self, step: tuple[int, ...], steps: Iterator[tuple[int, ...]]) -> RuleTree:
        rule, start, end, n_tails = step
        if rule == COPY:
            word = (self.source[start],)
            return RuleTree(Rule(word, word, [(0, 0)], 0, {"PassThrough": 1}), start, end, [])
        children = [self._tree(next(steps), steps) for _ in range(n_tails)]
        return RuleTree(self.grammar[rule], start, end, sorted(children, key=lambda c: c.start))


def _origins(tree: RuleTree) -> Iterator[int]:
    places, at = [], tree.start
    for symbol in tree.rule.source:
        places.append(at)
        at = at + 1 if isinstance(symbol, str) else tree.children[symbol - 1].end
    linked = {j: places[i] for i, j in tree.rule.links}
    for j, symbol in enumerate(tree.rule.target):
        if isinstance(symbol, str):
            yield linked.get(j, -1)
        else:
            yield from _origins(tree.children[symbol - 1])
