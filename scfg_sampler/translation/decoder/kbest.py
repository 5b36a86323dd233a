"""What the decoder gives for a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Integers
from scfg_sampler.corpus.links import unpack_links
from scfg_sampler.grammar.grammar import Grammar, Rule
from scfg_sampler.text.raw.tokens import letters
from scfg_sampler.translation.decoder._search import COPY


class RuleTree(NamedTuple):
    """A rule over the source words from `start` up to `end`."""

    rule: Rule
    start: int
    end: int
    children: list[RuleTree]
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
    """For each text, its rules top-down, as (rule, start, end, number of tails). A rescorer's own
    translation has none."""

    def take(self, ranks: Integers) -> KBest:
        tokens, steps = self.tokens.take(ranks), self.steps.take(ranks)
        features, scores = self.features[ranks], self.scores[ranks]
        return replace(self, tokens=tokens, features=features, scores=scores, steps=steps)

    @cached_property
    def texts(self) -> list[str]:
        return [self.text(rank) for rank in range(len(self.tokens))]

    def text(self, rank: int) -> str:
        return " ".join(map(self.words.__getitem__, self.tokens[rank]))

    @cached_property
    def characters(self) -> Sequences:
        """For each text of a raw model, its code points without spaces."""
        spelt = list(map(letters, self.words))
        points = np.frombuffer("".join(spelt).encode("utf-32-le"), np.int32)
        taken = Sequences.from_lengths(points, list(map(len, spelt))).take(self.tokens.values)
        return Sequences(taken.values, taken.offsets[self.tokens.offsets])

    def written(self, rank: int) -> str:
        """For raw text, as people write it. Otherwise it is `text`."""
        return self.text(rank)

    def origins(self, rank: int) -> list[int]:
        """For each word of that text, a source word that its rule links it to, or −1."""
        if not self.steps[rank]:
            return [-1] * len(self.tokens[rank])
        numbers = iter(self.steps[rank])
        steps = zip(numbers, numbers, numbers, numbers, strict=True)
        return [origin for step in steps for origin in self._origins(step, steps)]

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

    def _origins(self, step: tuple[int, ...], steps: Iterator[tuple[int, ...]]) -> list[int]:
        """From the grammar's arrays, since making each `Rule` would cost as much as the search."""
        rule, start, _, n_tails = step
        if rule < 0:
            return [start] if rule == COPY else []
        tails = [(tail := next(steps), self._origins(tail, steps)) for _ in range(n_tails)]
        tails.sort(key=lambda each: each[0][1])
        grammar, (source, target, links) = self.grammar, self.grammar.entries[rule].tolist()
        places, ends = [start], (tail[2] for tail, _ in tails)
        for symbol in grammar.sources[source]:
            places.append(places[-1] + 1 if symbol >= 0 else next(ends))
        linked = {j: places[i] for i, j in unpack_links(grammar.links[links])}
        origins = []
        for j, symbol in enumerate(grammar.targets[target]):
            origins += [linked.get(j, -1)] if symbol >= 0 else tails[~symbol][1]
        return origins
