from collections.abc import Callable
from typing import final

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats
from scfg_sampler.translation.decoder._chart import Chart

COPY: int

@final
class Search:
    def __init__(self, chart: Chart) -> None: ...
    def decode(
        self,
        words: list[int],
        copies: list[int],
        new_lm_words: list[int],
        k: int,
        unique: bool,
        poll: Callable[[], None],
    ) -> tuple[Sequences, Sequences, Floats, Floats]: ...
