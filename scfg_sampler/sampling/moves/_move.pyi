from typing import ClassVar

import numpy as np

from scfg_sampler.sampling._state import State

class Move:
    uses_root_index: ClassVar[bool]
    @property
    def n_proposed(self) -> int: ...
    @property
    def n_accepted(self) -> int: ...
    def __init__(self, state: State) -> None: ...

def sweep(
    state: State,
    moves: tuple[Move, ...],
    bit_generator: np.random.BitGenerator,
    first: int,
    last: int,
) -> None: ...
