"""The schedules, by the name that `--schedule` takes: the moves that each makes in a sweep."""

from scfg_sampler.sampling.moves._edge import EdgeMove, SteadyEdgeMove
from scfg_sampler.sampling.moves._move import Move
from scfg_sampler.sampling.moves._one_stage import OneStageMove
from scfg_sampler.sampling.moves._shift import ShiftMove
from scfg_sampler.sampling.moves._token import TokenMove
from scfg_sampler.sampling.moves._type import SparingTypeMove, TypeMove
from scfg_sampler.sampling.moves.block._block import BlockMove

OTHER_MODELS = "*"

SCHEDULES: dict[str, dict[str, tuple[type[Move], ...]]] = {
    "type": {
        # Here a new rule is dear, so moves that keep the number of rules gain most per second.
        "lexical": (SteadyEdgeMove, ShiftMove, SparingTypeMove),
        OTHER_MODELS: (EdgeMove, TypeMove),
    },
    "token": {OTHER_MODELS: (EdgeMove, TokenMove)},
    "block": {OTHER_MODELS: (BlockMove,)},
    "type-one-stage": {OTHER_MODELS: (EdgeMove, OneStageMove)},
}
"""By schedule and then by model: the moves that are made at each node, in order."""


def moves_of(schedule: str, model: str) -> tuple[type[Move], ...]:
    by_model = SCHEDULES[schedule]
    return by_model.get(model, by_model[OTHER_MODELS])
