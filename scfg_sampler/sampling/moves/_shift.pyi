from typing import final

from scfg_sampler.sampling.moves._move import Move

@final
class ShiftMove(Move): ...
