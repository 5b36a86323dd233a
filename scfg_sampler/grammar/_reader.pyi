from typing import final

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._interner import Interner
from scfg_sampler.base.arrays import Floats, Ids

MOSES_PROBABILITIES: tuple[str, ...]

@final
class RuleReader:
    line_number: int
    saw_short_form: bool
    unnamed_features: list[int]
    source_words: Interner
    target_words: Interner
    labels: Interner
    names: Interner
    sources: Interner
    targets: Interner
    links: Interner
    def __init__(self, format: str) -> None: ...
    def read(self, block: bytes) -> None: ...
    def arrays(self) -> tuple[Ids, Ids, Floats, NDArray[np.float32]]: ...
