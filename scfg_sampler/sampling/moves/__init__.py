"""The schedules, by the name that `--schedule` takes: the moves that each makes in a sweep."""

from scfg_sampler.sampling.moves._edge import EdgeMove
from scfg_sampler.sampling.moves._move import Move
from scfg_sampler.sampling.moves._one_stage import OneStageMove
from scfg_sampler.sampling.moves._token import TokenMove
from scfg_sampler.sampling.moves._type import TypeMove
from scfg_sampler.sampling.moves.block._block import BlockMove

SCHEDULES: dict[str, tuple[type[Move], ...]] = {
    "type": (EdgeMove, TypeMove),
    "token": (EdgeMove, TokenMove),
    "block": (BlockMove,),
    "type-one-stage": (EdgeMove, OneStageMove),
}
