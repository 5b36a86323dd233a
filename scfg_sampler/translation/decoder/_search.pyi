from collections.abc import Callable
from typing import final

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats
from scfg_sampler.translation.decoder._budget import Budget
from scfg_sampler.translation.decoder._cube import CubePruner

COPY: int

@final
class Search:
    def __init__(self, pruner: CubePruner, budget: Budget | None, pop_limit: int) -> None: ...
    def decode(
        self,
        words: list[int],
        copies: list[int],
        new_lm_words: list[int],
        k: int,
        unique: bool,
        poll: Callable[[], None],
    ) -> tuple[list[int], Sequences, Sequences, Floats, Floats]: ...
