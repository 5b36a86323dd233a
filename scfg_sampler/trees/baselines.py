"""Binary trees that need no model, over a number of words."""

from collections.abc import Callable
from functools import cache

import numpy as np

from scfg_sampler.trees.bracketing import Span
from scfg_sampler.trees.splitting import split_by_distance


def _left(n_words: int, _: np.random.Generator) -> list[Span]:
    return [(0, end) for end in range(2, n_words + 1)]


def _right(n_words: int, _: np.random.Generator) -> list[Span]:
    return [(start, n_words) for start in range(n_words - 1)]


def _balanced(n_words: int, _: np.random.Generator) -> list[Span]:
    return _halves(n_words)


def _random(n_words: int, random: np.random.Generator) -> list[Span]:
    """Each span splits at any of its places alike."""
    return split_by_distance(random.random(n_words).tolist())


@cache
def _halves(n_words: int) -> list[Span]:
    """The left half takes the odd word."""
    if n_words < 2:
        return []
    middle = (n_words + 1) // 2
    right = [(middle + start, middle + end) for start, end in _halves(n_words - middle)]
    return [(0, n_words), *_halves(middle), *right]


BASELINES: dict[str, Callable[[int, np.random.Generator], list[Span]]] = {
    "left-branching": _left,
    "right-branching": _right,
    "balanced": _balanced,
    "random": _random,
}
