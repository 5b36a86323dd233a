"""Runs of lines whose translations stand some lines further up or down, as after a lost line.

Lengths find such a run, as in Gale and Church (1993). Words then find where it begins and ends.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from scfg_sampler.base.arrays import Flags, Floats, Integers
from scfg_sampler.text.raw.patterns import pattern

_OFFSETS = [sign * size for size in range(1, 21) for sign in (1, -1)]
_SPREAD = 0.4
"""Of the log ratio of lengths: that of translations, over that of unrelated lines."""
_LOOSE = 0.1
"""The share of translations whose length says nothing."""
_EVIDENCE = 25
"""The log odds that a run needs. Chance gives this to about one run in 10¹¹."""
_NEAR, _LEXICON_PAIRS = 12, 1500
_WORD = pattern(r"[\p{lb=ID}\p{lb=SA}]|\w+")


def find_shifted(sources: Sequence[str], targets: Sequence[str]) -> Flags:
    n_lines = len(sources)
    x, y = (np.log([len(line) + 5.0 for line in side]) for side in (sources, targets))
    x, y = x - x.mean(), y - y.mean()
    variance = max(x.var() + y.var(), 1e-9)

    def log_odds(offset: int) -> Floats:
        squares = (x - np.roll(y, -offset)) ** 2 / variance
        ratio = np.exp(-squares / 2 * (1 / _SPREAD**2 - 1)) / _SPREAD
        odds: Floats = np.log((1 - _LOOSE) * ratio + _LOOSE)
        return odds

    as_given, runs = log_odds(0), []
    for offset in (each for each in _OFFSETS if abs(each) < n_lines):
        odds = log_odds(offset)
        gains = odds - as_given
        gains[slice(-offset, None) if offset > 0 else slice(-offset)] = -_EVIDENCE
        runs += [
            (gains[rows].sum(), offset, rows) for rows in _rising(gains) if odds[rows].sum() > 0
        ]
    partners, is_shifted = np.arange(n_lines), np.zeros(n_lines, bool)
    for _, offset, rows in sorted(runs, key=lambda run: -run[0]):
        if is_shifted[rows].mean() < 0.5:
            partners[rows] += offset * ~is_shifted[rows]
            is_shifted[rows] = True
    for edge in np.flatnonzero(np.diff(is_shifted)).tolist():
        _settle(edge, sources, targets, partners, is_shifted)
    return is_shifted


def _rising(gains: Floats) -> Iterator[slice]:
    """The runs over which the sum rises by the evidence needed, and never falls by as much."""
    sums = np.append(0, np.cumsum(gains))
    if (sums - np.minimum.accumulate(sums)).max() < _EVIDENCE:
        return
    values, low, high = sums.tolist(), 0, 0
    for at, value in enumerate([*values, -np.inf]):
        if value <= values[low] or value < values[high] - _EVIDENCE:
            if values[high] - values[low] >= _EVIDENCE:
                yield slice(low, high)
            low = high = at
        elif value > values[high]:
            high = at


def _settle(
    edge: int, sources: Sequence[str], targets: Sequence[str], partners: Integers, is_shifted: Flags
) -> None:
    """Moves the end of a run, now after the line `edge`, to where the words say that it is."""
    n_lines, is_start = len(sources), not is_shifted[edge]
    near = range(max(edge - _NEAR, 0), min(edge + _NEAR + 1, n_lines))
    around = range(max(edge - _LEXICON_PAIRS, 0), min(edge + _LEXICON_PAIRS, n_lines))
    lexicon = _Lexicon([(sources[i], targets[partners[i]]) for i in around if i not in near])
    offset = partners[edge + is_start] - (edge + is_start)
    as_given, moved = (
        np.array([lexicon.fit(sources[i], targets[(i + by) % n_lines]) for i in near])
        for by in (0, offset)
    )
    # Half of these scores are of translations, so their mean parts those from the others.
    matches = as_given - (as_given.mean() + moved.mean()) / 2
    sums = np.append(0, np.cumsum(matches if is_start else -matches))
    is_shifted[near.start : near.stop] = (np.arange(len(near)) >= sums.argmax()) == is_start


class _Lexicon:
    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        # For each side and word, a bit for each pair that has it.
        self._pairs: list[dict[str, int]] = [defaultdict(int), defaultdict(int)]
        for number, pair in enumerate(pairs):
            for holding, line in zip(self._pairs, pair, strict=True):
                for word in _WORD.findall(line.lower()):
                    holding[word] |= 1 << number

    def fit(self, *pair: str) -> float:
        """How well each word of one side predicts its best match in the other, by Dice."""
        first, second = (
            [holding[word] for word in _WORD.findall(line.lower())[:60] if word in holding]
            for holding, line in zip(self._pairs, pair, strict=True)
        )
        if not (first and second):
            return 0
        both = np.array([[(a & b).bit_count() for b in second] for a in first])
        sizes = np.add.outer([a.bit_count() for a in first], [b.bit_count() for b in second])
        dice = (2 * both / sizes) ** 2
        return float(dice.max(0).mean() + dice.max(1).mean())
