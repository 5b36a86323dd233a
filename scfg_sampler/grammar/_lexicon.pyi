from typing import final

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids
from scfg_sampler.corpus.corpus import Corpus

@final
class Lexicon:
    def __init__(self, corpus: Corpus) -> None: ...
    def costs(
        self, sources: Sequences, targets: Sequences, links: Sequences, entries: Ids
    ) -> NDArray[np.float32]: ...
