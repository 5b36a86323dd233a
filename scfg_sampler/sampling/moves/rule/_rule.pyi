from typing import final

from scfg_sampler.sampling._state import State
from scfg_sampler.sampling.moves._move import Move

@final
class RuleMove(Move):
    def __init__(self, state: State, budget: float = ..., least: int = ...) -> None: ...
