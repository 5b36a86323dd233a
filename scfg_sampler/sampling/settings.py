"""What defines a chain and the grammar that is averaged from it."""

from dataclasses import dataclass
from operator import index

from scfg_sampler.base.errors import InputError, check_choice, check_range, option_name
from scfg_sampler.sampling.annealing import ANNEALING, Softness
from scfg_sampler.sampling.hyperparameters import ALPHA_RANGE, INFERRED
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import SCHEDULES

RULES = ("small", "plain")

_WHOLE_NUMBERS = {
    "iters": (0, 10**9),
    "max_span": (1, 10**9),
    "seed": (0, 2**64 - 1),
    "average_every": (1, 10**9),
    "max_scope": (0, 10**9),
    "anneal_sweeps": (0, 10**9),
    "exchanges": (1, 10**6),
}
_REAL_NUMBERS = {
    "alpha": ALPHA_RANGE,
    "anneal_from": (0.001, 1),
    "discount": (0, 1),
    "gamma": (0, 100),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is the option of `scfg-sample` that has its name."""

    schedule: str = "type"
    model: str = "lexical"
    iters: int = 100
    alpha: float = 5.0
    discount: float = 0.5
    gamma: float = 1.0
    max_span: int = 7
    seed: int = 0
    average_every: int = 10
    max_scope: int = 2
    rules: str = "small"
    exchanges: int = 8
    anneal: str = "words"
    anneal_sweeps: int = 20
    anneal_from: float = 0.4
    infer: str = "none"

    def __post_init__(self) -> None:
        check_choice("--schedule", self.schedule, SCHEDULES)
        check_choice("--model", self.model, MODELS)
        check_choice("--rules", self.rules, RULES)
        check_choice("--anneal", self.anneal, ANNEALING)
        check_choice("--infer", self.infer, INFERRED)
        for name in INFERRED[self.infer]:
            if name not in MODELS[self.model].hyperparameters:
                raise InputError(
                    f"--infer {self.infer}: {self.model} has no likelihood for {name}. "
                    "dp can infer alpha, and lexical both alpha and discount."
                )
        for kind, ranges in ((index, _WHOLE_NUMBERS), (float, _REAL_NUMBERS)):
            for name, (least, most) in ranges.items():
                # NumPy's numbers become Python's, which run.json can hold.
                object.__setattr__(self, name, kind(getattr(self, name)))
                check_range(option_name(name), getattr(self, name), least, most)
        if self.discount == 1:
            raise InputError("--discount cannot be 1: give a number from 0 to below 1")

    def softness(self, iteration: int) -> Softness:
        """Of the sweep that leads to `iteration`. It does not depend on `iters`."""
        if iteration > self.anneal_sweeps:
            return Softness()
        return ANNEALING[self.anneal](self.anneal_from, (iteration - 1) / self.anneal_sweeps)

    def approximations(self, n_ranks: int = 1) -> list[str]:
        """Each way in which the chain is not exact."""
        notes = []
        if self.schedule == "type-one-stage":
            notes.append("type-one-stage is not exact: it misses the posterior, which type reaches")
        if self.model == "pyp":
            notes.append("pyp is approximate: its table counts are estimated between sweeps")
        if n_ranks > 1:
            notes.append("parallel sampling is approximate: ranks see each other's counts late")
        return notes
