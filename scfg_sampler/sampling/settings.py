"""What defines a chain and the grammar that is averaged from it."""

from dataclasses import dataclass, replace
from typing import Self

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.options import Options, declare
from scfg_sampler.sampling.annealing import ANNEALING, Annealing
from scfg_sampler.sampling.hyperparameters import ALPHA_RANGE, INFERRED
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import SCHEDULES

_MANY = 10**9


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """The options of the sampler."""

    schedule: str = declare(
        "mixed", "the moves of a sweep; type-one-stage is not exact", choices=SCHEDULES
    )
    model: str = declare("lexical", "the prior over rules; pyp is approximate", choices=MODELS)
    iters: int = declare(100, "the number of sweeps", within=(0, _MANY))
    alpha: float = declare(5.0, "the concentration", within=ALPHA_RANGE)
    discount: float = declare(0.5, "the discount of lexical and pyp", within=(0, 1))
    gamma: float = declare(
        1.0, "how much lexical charges a new rule for its words", within=(0, 100)
    )
    max_span: int = declare(
        7, "a phrase with more words on either side is always cut", within=(1, _MANY)
    )
    seed: int = declare(0, "the same seed gives the same grammar", within=(0, 2**64 - 1))
    chains: int = declare(
        1, "run so many seeds, from that one on, on all cores, and pool them", within=(1, 256)
    )
    burn_in: int | None = declare(
        None,
        "the posterior leaves out so many sweeps, and any of annealing (default: half of them)",
        within=(0, _MANY),
    )
    average_every: int = declare(
        10, "the grammar averages every N-th iteration from 0, and the last", within=(1, _MANY)
    )
    max_scope: int = declare(2, "the grammar leaves out rules of higher scope", within=(0, _MANY))
    rules: str = declare(
        "small",
        "a small grammar that is made to translate, or the plain average of the samples",
        choices=("small", "plain"),
    )
    exchanges: int = declare(
        8, "under mpirun, how often in a sweep the ranks exchange counts", within=(1, 10**6)
    )
    anneal: str = declare(
        "words",
        "what the first sweeps anneal: lexical's charge for words, or the whole target",
        choices=ANNEALING,
    )
    anneal_sweeps: int = declare(
        20, "how long annealing lasts, whatever the number of sweeps is", within=(0, _MANY)
    )
    anneal_from: float = declare(
        0.4, "the share of the charge, or the power, in the first sweep", within=(0.001, 1)
    )
    infer: str = declare("none", "sample these too, after each sweep", choices=INFERRED)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in INFERRED[self.infer]:
            if name not in MODELS[self.model].hyperparameters:
                raise InputError(
                    f"{option('infer', self.infer)}: {self.model} has no likelihood for {name}. "
                    "dp can infer alpha, and lexical both alpha and discount."
                )
        if self.discount == 1:
            raise InputError(f"{option('discount')} cannot be 1: give a number from 0 to below 1")

    def annealing(self, iteration: int) -> Annealing:
        """The annealing of the sweep that leads to `iteration`. It does not depend on `iters`."""
        if iteration > self.anneal_sweeps:
            return Annealing()
        return ANNEALING[self.anneal](self.anneal_from, (iteration - 1) / self.anneal_sweeps)

    def of_chain(self, number: int) -> Self:
        """Those of one of the `chains`, counted from 0."""
        return replace(self, seed=(self.seed + number) % 2**64, chains=1)

    def last_burnt(self, iteration: int) -> int:
        """The last iteration that the posterior leaves out, when the chain is at `iteration`."""
        is_annealed = self.annealing(1) != Annealing() and (
            self.anneal != "words" or self.model == "lexical"
        )
        burn_in = iteration // 2 if self.burn_in is None else self.burn_in
        return max(burn_in, self.anneal_sweeps * is_annealed)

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
