"""Annealing: the first sweeps aim at a flatter target, and the rest at the posterior."""

from collections.abc import Callable
from typing import NamedTuple


class Annealing(NamedTuple):
    """How one sweep's target differs from the posterior. The defaults leave it as it is."""

    beta: float = 1.0
    """The power of the target."""
    word_share: float = 1.0
    """The share of its charge for a new rule's words that `lexical` makes."""


ANNEALING: dict[str, Callable[[float, float], Annealing]] = {
    "words": lambda start, progress: Annealing(word_share=start + (1 - start) * progress),
    "linear": lambda start, progress: Annealing(beta=start + (1 - start) * progress),
    "geometric": lambda start, progress: Annealing(beta=start ** (1 - progress)),
    "none": lambda start, progress: Annealing(),
}
"""By the name that `--anneal` takes: from the first value and the progress (0 to 1)."""
