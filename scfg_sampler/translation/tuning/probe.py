"""Tries new weights on a few dev sentences, before a whole pass is spent on them.

A pool knows only translations that earlier weights gave. Under others the search may find quite
different ones, such as those that insert a word wherever they can. Only decoding tells.
"""

from collections.abc import Callable, Sequence
from math import log

import numpy as np

from scfg_sampler.base.arrays import Floats, Ids, Integers
from scfg_sampler.translation.tuning.candidates import REFERENCE_LENGTH, length_ratio

_WORDS = 2000
"""Of references. Their length then follows that of the whole dev set to about 1%."""
_TOLERANCE = 0.025
_MOST_TRIES = 8


def choose_probes(stats: Ids) -> Integers:
    """Sentences from all over the dev set, given a row of statistics for each."""
    usable = np.flatnonzero(stats[:, REFERENCE_LENGTH])
    return usable[:: max(int(stats[:, REFERENCE_LENGTH].sum()) // _WORDS, 1)]


def fit_real_length(
    decode: Callable[[Floats], Ids], weights: Floats, shorten: Floats, ratio: float
) -> tuple[Floats, Ids]:
    """Weights on the line through `weights` for which `decode` gives about this length `ratio`.

    `shorten` is a step along that line that should take a tenth off the length. It also returns
    the statistics that `decode` gave.
    """
    tries: list[tuple[float, float, Ids]] = []
    step = 0.0
    while len(tries) < _MOST_TRIES:
        stats = decode(weights + step * shorten)
        excess = log(max(length_ratio(stats), 0.01) / ratio)
        tries.append((step, excess, stats))
        if abs(excess) < _TOLERANCE:
            break
        step = _next_step([each[:2] for each in tries])
    step, _, stats = min(tries, key=lambda each: abs(each[1]))
    return weights + step * shorten, stats


def _next_step(tries: Sequence[tuple[float, float]]) -> float:
    """From the (step, excess of log length) so far. The length falls as the step grows."""
    too_long = max((each for each in tries if each[1] > 0), default=None)
    too_short = min((each for each in tries if each[1] < 0), default=None)
    if too_long and too_short:
        # Length can jump, so the guess keeps well inside the bracket.
        share = np.clip(too_long[1] / (too_long[1] - too_short[1]), 0.2, 0.8)
        return float(too_long[0] + share * (too_short[0] - too_long[0]))
    step, excess = tries[-1]
    return step + float(np.clip(10 * excess, -2, 2)) * 1.5 ** (len(tries) - 1)
