from typing import final

from scfg_sampler.sampling._state import State
from scfg_sampler.sampling.moves._move import Move

@final
class BlockMove(Move):
    def __init__(self, state: State, max_width: int = ..., local_period: int = ...) -> None: ...
