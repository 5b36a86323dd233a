"""Slice sampling (Neal 2003) of α and d, given the rules."""

import math
from collections.abc import Callable

import numpy as np

from scfg_sampler.sampling._state import State

INFERRED: dict[str, tuple[str, ...]] = {
    "none": (),
    "alpha": ("alpha",),
    "discount": ("discount",),
    "both": ("alpha", "discount"),
}
"""By the name that `--infer` takes."""

# The priors are uniform: on ln α, and on d.
ALPHA_RANGE: tuple[float, float] = (1e-12, 10**12)


def resample(state: State, name: str, rng: np.random.Generator) -> None:
    """One exact update of `state.model.alpha` or `.discount`."""
    model = state.model

    def log_density(x: float) -> float:
        setattr(model, name, math.exp(x) if name == "alpha" else x)
        return model.beta * state.log_likelihood()

    if name == "alpha":
        low, high = map(math.log, ALPHA_RANGE)
        _slice(log_density, math.log(model.alpha), low, high, rng)
    else:
        _slice(log_density, model.discount, 0, 1, rng)


def _slice(
    log_density: Callable[[float], float],
    x: float,
    low: float,
    high: float,
    rng: np.random.Generator,
) -> None:
    # The last point at which the density is asked for is the draw.
    level = log_density(x) - rng.exponential()
    while log_density(proposal := rng.uniform(low, high)) < level:
        low, high = (proposal, high) if proposal < x else (low, proposal)
