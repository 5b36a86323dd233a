from typing import final

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.grammar.grammar import Grammar

def unlinked_costs(grammar: Grammar, side: int, costs: Floats) -> NDArray[np.float32]: ...
def uncopied_costs(
    sources: Sequences, targets: Sequences, entries: Ids, twins: Ids, costs: Floats
) -> NDArray[np.float32]: ...

@final
class Model1:
    def __init__(self, source: Sequences, target: Sequences) -> None: ...
    def costs(
        self, sources: Sequences, targets: Sequences, entries: Ids
    ) -> NDArray[np.float32]: ...
