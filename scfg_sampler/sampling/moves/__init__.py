"""The schedules, by the name that `--schedule` takes: the moves that each makes in a sweep."""

from scfg_sampler.sampling.moves._edge import EdgeMove, SteadyEdgeMove
from scfg_sampler.sampling.moves._move import Move
from scfg_sampler.sampling.moves._one_stage import OneStageMove
from scfg_sampler.sampling.moves._shift import ShiftMove
from scfg_sampler.sampling.moves._token import TokenMove
from scfg_sampler.sampling.moves._type import SparingTypeMove, TypeMove
from scfg_sampler.sampling.moves.block._block import BlockMove

SCHEDULES: dict[str, tuple[type[Move], ...]] = {
    "type": (EdgeMove, TypeMove),
    "token": (EdgeMove, TokenMove),
    "block": (BlockMove,),
    "type-one-stage": (EdgeMove, OneStageMove),
}

# Where a new rule is dear, moves that keep the number of rules gain most per second.
TUNED_SCHEDULES: dict[tuple[str, str], tuple[type[Move], ...]] = {
    ("type", "lexical"): (SteadyEdgeMove, ShiftMove, SparingTypeMove),
}


def moves_of(schedule: str, model: str) -> tuple[type[Move], ...]:
    return TUNED_SCHEDULES.get((schedule, model), SCHEDULES[schedule])
