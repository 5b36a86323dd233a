"""What defines an experiment, apart from its data."""

from collections.abc import Sequence
from dataclasses import dataclass

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.options import Options, declare, group
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.folders.experiment import HIERO
from scfg_sampler.grammar.hiero import HieroSettings
from scfg_sampler.neural.settings import DECODERS
from scfg_sampler.sampling.moves import SCHEDULES
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.held_out import MOST_HELD_OUT
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.lm.kneser_ney import DEFAULT_ORDER, MAX_ORDER
from scfg_sampler.translation.tuning import TuningSettings

SYSTEMS = (*SCHEDULES, HIERO)
_MANY = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class ExperimentSettings(Options):
    """The options of an experiment, and a group for each of its stages."""

    systems: Sequence[str] = declare(
        ("type", HIERO),
        f"of {', '.join(SYSTEMS)}; the first is the baseline",
        choices=SYSTEMS,
        metavar="A,B",
    )
    max_rules: int | None = declare(None, "give each grammar at most N rules", within=(1, _MANY))
    rescore: str | None = declare(
        None,
        "train a network with this decoder, to rescore the best translations",
        choices=DECODERS,
    )
    order: int = declare(DEFAULT_ORDER, "of the language model", within=(1, MAX_ORDER))
    hold_out: int | None = declare(
        None,
        f"sentences in each set that is held out (default: a tenth, up to {MOST_HELD_OUT:,})",
        within=(1, _MANY),
    )
    hold_out_seed: int = declare(0, "chooses them", within=(0, 2**64 - 1))
    aligner: AlignerSettings = group(AlignerSettings, prefix="align_")
    sampling: Settings = group(Settings, without=("schedule",))
    """Each system sets the schedule."""
    hiero: HieroSettings = group(HieroSettings, prefix="hiero_")
    search: SearchOptions = group(SearchOptions)
    tuning: TuningSettings = group(TuningSettings, prefix="tune_")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.systems or len(set(self.systems)) < len(self.systems):
            raise InputError(
                f"{option('systems')} must name one or more systems, each once: try type,hiero"
            )
