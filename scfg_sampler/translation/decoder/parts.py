"""A line that is translated in parts, and the k-best list of the whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.text.raw.items import Output
from scfg_sampler.text.raw.line import Line
from scfg_sampler.translation.decoder._search import COPY
from scfg_sampler.translation.decoder.kbest import KBest


@dataclass(frozen=True, eq=False)
class LineKBest(KBest):
    """Of raw text, whose parts were translated one by one."""

    line: Line = field(repr=False)
    parts: Sequence[KBest] = field(repr=False)
    ranks: Integers = field(repr=False)
    """For each text, its rank in each of the parts."""

    def outputs(self, rank: int) -> Iterator[Output]:
        for part, own in zip(self.parts, self.ranks[rank].tolist(), strict=True):
            words = [*map(part.words.__getitem__, part.tokens[own])]
            yield Output(words, partial(part.origins, own))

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
        Sequences(
            (p.steps.values.reshape(-1, 4) + np.array([0, start, start, 0])).ravel(),
            p.steps.offsets,
        )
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
    taken = Sequences.joined(parts).take((ranks + np.cumsum([0, *map(len, parts[:-1])])).ravel())
    return Sequences(taken.values, taken.offsets[:: len(parts)])
