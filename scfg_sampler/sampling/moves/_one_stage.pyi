from typing import final

from scfg_sampler.sampling.moves._type import TypeMove

@final
class OneStageMove(TypeMove): ...
