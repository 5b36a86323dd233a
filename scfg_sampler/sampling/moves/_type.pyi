from scfg_sampler.sampling._state import State
from scfg_sampler.sampling.moves._token import TokenMove

class TypeMove(TokenMove):
    def __init__(self, state: State, budget: float = ...) -> None: ...

class SparingTypeMove(TypeMove):
    share: float
    def __init__(self, state: State) -> None: ...
