"""What defines an experiment, apart from its data."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scfg_sampler.base.errors import InputError, check_choice, check_range, option
from scfg_sampler.grammar.hiero import HieroSettings
from scfg_sampler.sampling.moves import SCHEDULES
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.translation.decoder.decoder import MAX_POP_LIMIT, SearchOptions
from scfg_sampler.translation.lm.kneser_ney import DEFAULT_ORDER, MAX_ORDER
from scfg_sampler.translation.tuning import TuningSettings
from scfg_sampler.translation.tuning.tuner import POP_LIMIT

HIERO = "hiero"
SYSTEMS = (*SCHEDULES, HIERO)
HIERO_PRESET = "loose"
_HIERO = HieroSettings.from_preset(HIERO_PRESET)
_SEARCH = SearchOptions(span_limit=20)


@dataclass(frozen=True, kw_only=True)
class ExperimentSettings:
    systems: Sequence[str] = ("type", HIERO)
    """Sampling schedules, and "hiero". The others are tested against the first."""
    max_rules: int | None = None
    order: int = DEFAULT_ORDER
    hold_out: int | None = None
    """Sentences in each set that is held out."""
    hold_out_seed: int = 0
    sampling: Settings = field(default_factory=Settings)
    """Each system sets the schedule."""
    hiero: HieroSettings = _HIERO
    search: SearchOptions = _SEARCH
    """The span limit is above the decoder's own, which is too low for long reorderings."""
    tuning: TuningSettings = field(default_factory=TuningSettings)
    tune_pop_limit: int = POP_LIMIT

    def __post_init__(self) -> None:
        if isinstance(self.systems, str):
            object.__setattr__(self, "systems", [s.strip() for s in self.systems.split(",")])
        for system in self.systems:
            check_choice(option("systems"), system, SYSTEMS)
        if not self.systems or len(set(self.systems)) < len(self.systems):
            raise InputError(
                f"{option('systems')} must name one or more systems, each once: try type,hiero"
            )
        check_range(option("order"), self.order, 1, MAX_ORDER)
        check_range(option("tune_pop_limit"), self.tune_pop_limit, 1, MAX_POP_LIMIT)
        check_range(option("hold_out_seed"), self.hold_out_seed, 0, 2**64 - 1)
        for name, number in (
            (option("max_rules"), self.max_rules),
            (option("hold_out"), self.hold_out),
        ):
            if number is not None:
                check_range(name, number, 1, 2**31 - 1)
