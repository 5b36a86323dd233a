from typing import final

from scfg_sampler.base.arrays import Ids
from scfg_sampler.translation.decoder._productions import Productions

@final
class Chart:
    def __init__(
        self,
        rules: Productions,
        span_limit: int,
        threshold: float,
        label_ranks: Ids,
        copy_label: int,
    ) -> None: ...
