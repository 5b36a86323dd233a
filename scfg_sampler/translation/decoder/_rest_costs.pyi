from typing import final

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.translation.lm._language_model import LanguageModel

@final
class RestCosts:
    def __init__(
        self, lm: LanguageModel, by_first_word: NDArray[np.float32], by_open_word: float
    ) -> None: ...
