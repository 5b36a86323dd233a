from typing import ClassVar

from scfg_sampler.sampling.prior import BaseMeasure
from scfg_sampler.sampling.settings import Settings

class Model:
    hyperparameters: ClassVar[tuple[str, ...]]
    alpha: float
    discount: float
    beta: float
    word_share: float
    @property
    def n_tokens(self) -> int: ...
    @property
    def n_types(self) -> int: ...
    def __init__(self, settings: Settings, base: BaseMeasure) -> None: ...
