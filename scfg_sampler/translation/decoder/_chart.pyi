from typing import final

from scfg_sampler.base.arrays import Ids
from scfg_sampler.translation.decoder._productions import Productions
from scfg_sampler.translation.decoder.decoder import SearchOptions

@final
class Chart:
    def __init__(
        self, rules: Productions, options: SearchOptions, label_ranks: Ids, copy_label: int
    ) -> None: ...
