from typing import final

from scfg_sampler.sampling.moves._move import Move

class EdgeMove(Move): ...

@final
class SteadyEdgeMove(EdgeMove): ...
