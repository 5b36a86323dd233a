"""What the decoder gives for a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Integers
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.translation.decoder._search import COPY

if TYPE_CHECKING:
    from scfg_sampler.text.raw.line import Line, Output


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


@dataclass(frozen=True, eq=False)
class LineKBest(KBest):
    """Of raw text, whose parts were translated one by one."""

    line: "Line" = field(repr=False)
    parts: Sequence[KBest] = field(repr=False)
    ranks: Integers = field(repr=False)
    """For each text, its rank in each of the parts."""

    def outputs(self, rank: int) -> "list[Output]":
        return [
            ([*map(part.words.__getitem__, part.tokens[own])], partial(part.origins, own))
            for part, own in zip(self.parts, self.ranks[rank].tolist(), strict=True)
        ]

    def written(self, rank: int) -> str:
        return self.line.write(self.outputs(rank))


def copied(words: list[str], grammar: Grammar, n_features: int) -> KBest:
    """The words as their own translation, at no cost."""
    places = np.arange(len(words))
    steps = np.column_stack([np.full_like(places, COPY), places, places + 1, 0 * places]).ravel()
    tokens, rows = (Sequences(each, [0, len(each)]) for each in (places, steps))
    return KBest(words, words, tokens, np.zeros((1, n_features)), np.zeros(1), grammar, rows)


def joined(parts: Sequence[KBest], k: int) -> tuple[KBest, Integers]:
    """The `k` best ways to take a text of each part in turn, and the ranks that each takes."""
    if len(parts) == 1:
        return parts[0], np.arange(len(parts[0].scores))[:, None]
    scores, choices = np.zeros(1), []
    for part in parts:
        sums = np.add.outer(scores, part.scores).ravel()
        best = np.argsort(-sums, kind="stable")[:k]
        scores = sums[best]
        choices.append(np.divmod(best, len(part.scores)))
    ranks, rows = np.empty((len(scores), len(parts)), np.int64), np.arange(len(scores))
    for place, (earlier, own) in reversed(list(enumerate(choices))):
        ranks[:, place], rows = own[rows], earlier[rows]
    starts = np.cumsum([0, *(len(part.source) for part in parts)])
    firsts = np.cumsum([0, *(len(part.words) for part in parts)])
    steps = [
        Sequences((p.steps.values.reshape(-1, 4) + [0, start, start, 0]).ravel(), p.steps.offsets)
        for p, start in zip(parts, starts, strict=False)
    ]
    tokens = [
        Sequences(p.tokens.values + first, p.tokens.offsets)
        for p, first in zip(parts, firsts, strict=False)
    ]
    whole = KBest(
        [word for part in parts for word in part.source],
        [word for part in parts for word in part.words],
        _in_turn(tokens, ranks),
        np.sum([part.features[own] for part, own in zip(parts, ranks.T, strict=True)], axis=0),
        scores,
        parts[0].grammar,
        _in_turn(steps, ranks),
    )
    return whole, ranks


def _in_turn(parts: Sequence[Sequences], ranks: Integers) -> Sequences:
    """For each row of `ranks`, those rows of the `parts`, end to end."""
    lengths = [part.lengths() for part in parts]
    rows = Sequences.from_lengths(
        np.concatenate([p.values for p in parts]), np.concatenate(lengths)
    )
    taken = rows.take((ranks + np.cumsum([0, *map(len, lengths[:-1])])).ravel())
    return Sequences(taken.values, taken.offsets[:: len(parts)])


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
