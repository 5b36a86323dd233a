"""Each optimiser takes a pool, weights and a random generator, and gives better weights.

They work in units of each feature's spread, so a grammar's choice of units does not matter.
Products go through einsum, because BLAS rounds differently on different numbers of threads.
"""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.translation.tuning._mert import line_search
from scfg_sampler.translation.tuning._mira import epoch
from scfg_sampler.translation.tuning._pool import Pool
from scfg_sampler.translation.tuning.candidates import (
    LENGTH,
    MATCHES,
    NGRAMS,
    REFERENCE_LENGTH,
    length_ratio,
)

Optimiser = Callable[[Pool, Floats, np.random.Generator], Floats]

_LENGTH_RATIO = 0.995
_FEW_MATCHES = 1000
"""With fewer, an order of n-grams is mostly luck. On a small dev set the longer orders are so."""
_TENTH = 0.25
_NOISE = 0.5  # BLEU points


def mira(
    pool: Pool, weights: Floats, rng: np.random.Generator, n_epochs: int = 20, limit: float = 0.02
) -> Floats:
    """Batch k-best MIRA (Cherry and Foster 2012)."""
    units = pool.units
    weights = weights / _size(weights, units)  # MIRA's margins, unlike a decoder, depend on scale
    means = [
        epoch(pool, weights, rng.permutation(pool.n_sentences), units**2, limit, _FEW_MATCHES)
        for _ in range(n_epochs)
    ]
    averaged: Floats = np.mean(means[n_epochs // 2 :], axis=0)
    return averaged


def mert(pool: Pool, weights: Floats, rng: np.random.Generator, n_starts: int = 4) -> Floats:
    """MERT (Och 2003) along the axes and random directions, from the weights and near them."""
    units = pool.units
    size = _size(weights, units)
    starts = weights + 0.25 * size * units * rng.uniform(-1, 1, (n_starts, len(units)))
    starts[0] = weights
    return max((_climb(pool, start, units, size, rng) for start in starts), key=pool.objective)


def _size(weights: Floats, units: Floats) -> float:
    """About how widely the weights spread the scores of a sentence's candidates."""
    return float(np.sqrt(np.square(weights[units > 0] / units[units > 0]).sum())) or 1.0


def _climb(
    pool: Pool, weights: Floats, units: Floats, reach: float, rng: np.random.Generator
) -> Floats:
    axes = np.diag(units)[units > 0]
    best, before = pool.objective(weights), -np.inf
    while best - before > 0.01:
        before = best
        mixed = units * rng.normal(size=axes.shape) / np.sqrt(len(axes))
        for direction in rng.permutation(np.concatenate([axes, mixed])):
            step, value = line_search(pool, weights, direction, reach)
            if value > best:
                weights, best = weights + step * direction, value
    return weights


def pro(
    pool: Pool, weights: Floats, rng: np.random.Generator, n_draws: int = 5000, n_pairs: int = 50
) -> Floats:
    """Pairwise ranking (Hopkins and May 2011): a classifier tells the better of two candidates."""
    gains = _sentence_bleu(pool.stats)
    gaps = []
    for first, end in pairwise(pool.offsets.tolist()):
        a, b = rng.integers(first, end, (2, n_draws))
        margins = gains[a] - gains[b]
        # Any clear pairs serve; the very widest would be those with a freak in them.
        kept = np.flatnonzero(np.abs(margins) > 0.05)[:n_pairs]
        gaps.append(
            (pool.features[a[kept]] - pool.features[b[kept]]) * np.sign(margins[kept, None])
        )
    units = pool.units
    return weights + units * _logistic_step(np.concatenate(gaps), weights, units)


def _sentence_bleu(stats: Ids) -> Floats:
    """BLEU+1, with the reference length smoothed too, or it favours short translations."""
    ones = np.array([0, 1, 1, 1])
    precisions = (stats[:, MATCHES] + ones) / np.maximum(stats[:, NGRAMS] + ones, 1)
    shortfall = 1 - (stats[:, REFERENCE_LENGTH] + 1) / np.maximum(stats[:, LENGTH], 1)
    values: Floats = precisions.prod(axis=1) ** 0.25 * np.exp(np.minimum(shortfall, 0))
    return values


def _logistic_step(gaps: Floats, weights: Floats, units: Floats, prior: float = 10) -> Floats:
    """The change, in units, that makes every gap score above 0 by logistic loss.

    `prior` is the precision of a Gaussian around no change.
    """
    margins = np.einsum("pf,f->p", gaps, weights)
    gaps = gaps * units
    change = np.zeros_like(weights)

    def loss(change: Floats) -> float:
        scores = margins + np.einsum("pf,f->p", gaps, change)
        return float(np.logaddexp(0, -scores).sum() + prior / 2 * np.square(change).sum())

    for _ in range(50):  # Newton's method
        errors = (1 - np.tanh((margins + np.einsum("pf,f->p", gaps, change)) / 2)) / 2
        gradient = prior * change - np.einsum("pf,p->f", gaps, errors)
        hessian = np.einsum("pf,pg->fg", gaps * (errors * (1 - errors))[:, None], gaps)
        step = np.linalg.solve(hessian + prior * np.eye(len(weights)), gradient)
        before = loss(change)
        while loss(change - step) > before:
            step /= 2
        change -= step
        if np.abs(step).max() < 1e-4:
            break
    return change


def move_towards(pool: Pool, weights: Floats, target: Floats, share: float) -> Floats:
    """Goes a share of the way to `target`, which is first brought to the scale of `weights`."""
    units = pool.units
    target = target * (_size(weights, units) / _size(target, units))
    return np.where(units > 0, weights + share * (target - weights), weights)


def relative_size(pool: Pool, move: Floats, weights: Floats) -> float:
    """How much a move changes the candidates' scores, against their spread. Never 0."""
    units = pool.units
    return _size(move, units) / _size(weights, units)


def fit_length(pool: Pool, weights: Floats, feature: int) -> Floats:
    """Moves the weight of the word penalty alone, to a length ratio of about 1.

    BLEU's own peak along that line is mostly noise, and does worse on other sentences. It is
    taken only if it is clearly higher, as when the pool has no good candidates of that length.
    """
    units = pool.units
    direction, reach = np.diag(units)[feature], _size(weights, units)

    def is_short(step: float) -> bool:
        return length_ratio(pool.stats[pool.choices(weights + step * direction)]) < _LENGTH_RATIO

    # The penalty is negative, so a higher weight shortens. Of the steps that are not short, the
    # last is taken.
    steps = np.linspace(-reach, reach, 2049)
    first_short = bisect_left(steps.tolist(), True, key=is_short)
    balanced = weights + steps[max(first_short - 1, 0)] * direction
    step, peak = line_search(pool, weights, direction, reach)
    is_found = 0 < first_short < len(steps) and pool.objective(balanced) > peak - _NOISE
    fitted: Floats = balanced if is_found else weights + step * direction
    return fitted


def shortening(pool: Pool, weights: Floats, feature: int) -> Floats:
    """A change of the word penalty that takes about a tenth off a translation's length."""
    units = pool.units.copy()
    # If each sentence's candidates are of one length, the unit is the penalty of one word.
    units[feature] = units[feature] or np.log(10)
    step: Floats = np.diag(units)[feature] * _size(weights, units) * _TENTH
    return step


METHODS: dict[str, Optimiser] = {"mira": mira, "mert": mert, "pro": pro}
