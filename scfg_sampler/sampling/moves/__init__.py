"""The schedules, by the name that `--schedule` takes: the moves that each makes in a sweep."""

from collections.abc import Callable

from scfg_sampler.sampling.moves._edge import EdgeMove, SteadyEdgeMove
from scfg_sampler.sampling.moves._move import Move
from scfg_sampler.sampling.moves._one_stage import OneStageMove
from scfg_sampler.sampling.moves._shift import ShiftMove
from scfg_sampler.sampling.moves._token import TokenMove
from scfg_sampler.sampling.moves._type import SparingTypeMove, TypeMove
from scfg_sampler.sampling.moves.block._block import BlockMove
from scfg_sampler.sampling.moves.rule._rule import RuleMove

Moves = tuple[type[Move], ...]

OTHER_MODELS = "*"

_CUTTING_SWEEPS, _LOCAL_SWEEPS, _CLIMBING_SWEEPS = 8, 18, 50


def _mixed(iteration: int) -> Moves:
    """From the all-cut start, cut moves gain most. Blocks pay once there are rules to match, and
    rule moves once the likelihood has stopped climbing fast."""
    if iteration <= _CUTTING_SWEEPS:
        return EdgeMove, TypeMove
    is_climbing = iteration <= _CLIMBING_SWEEPS
    if iteration > _LOCAL_SWEEPS and iteration % (5 if is_climbing else 10) == 4:
        return (BlockMove,)
    local = SteadyEdgeMove, ShiftMove, SparingTypeMove
    return local if is_climbing else (RuleMove, *local)


SCHEDULES: dict[str, dict[str, Moves | Callable[[int], Moves]]] = {
    "type": {
        # Here a new rule is dear, so moves that keep the number of rules gain most per second.
        "lexical": (SteadyEdgeMove, ShiftMove, SparingTypeMove),
        OTHER_MODELS: (EdgeMove, TypeMove),
    },
    "token": {OTHER_MODELS: (EdgeMove, TokenMove)},
    "block": {OTHER_MODELS: (BlockMove,)},
    "mixed": {OTHER_MODELS: _mixed},
    "type-one-stage": {OTHER_MODELS: (EdgeMove, OneStageMove)},
}
"""By schedule and then by model: the moves that are made at each node, in order. They may
depend on the number of the sweep, but if any sweep uses the root index, the first must."""


def moves_of(schedule: str, model: str, iteration: int) -> Moves:
    """Those of the sweep that leads to `iteration`."""
    by_model = SCHEDULES[schedule]
    moves = by_model.get(model, by_model[OTHER_MODELS])
    return moves(iteration) if callable(moves) else moves
