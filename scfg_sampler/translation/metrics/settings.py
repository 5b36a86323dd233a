"""The options of `bleu`, `score` and `compare`. Each call takes those of the one before."""

from collections.abc import Sequence
from dataclasses import dataclass

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.options import Options, declare
from scfg_sampler.translation.metrics.tokenizers import TOKENIZERS

METRICS = ("bleu", "chrf", "ter")


@dataclass(frozen=True, kw_only=True)
class BleuSettings(Options):
    """How text is prepared for scoring."""

    tokenize: str | None = declare(
        None,
        "BLEU's tokeniser (default: none for tokenised text, and otherwise 13a, "
        "or zh for Chinese, or char for other scripts without spaces)",
        choices=TOKENIZERS,
    )
    lowercase: bool = declare(False, "ignore case in BLEU and chrF, as TER always does")


@dataclass(frozen=True, kw_only=True)
class ScoreSettings(BleuSettings):
    """The options of scoring one system."""

    metrics: Sequence[str] = declare(METRICS, "to score by", choices=METRICS, metavar="LIST")

    def __post_init__(self) -> None:
        if isinstance(self.metrics, str):  # as papers write them: BLEU,chrF
            object.__setattr__(self, "metrics", self.metrics.lower())
        super().__post_init__()
        if not self.metrics:
            raise InputError(f"{option('metrics')} is empty: choose from {', '.join(METRICS)}")


@dataclass(frozen=True, kw_only=True)
class CompareSettings(ScoreSettings):
    """The options of scoring several systems and testing their differences."""

    resamples: int = declare(1000, "of the bootstrap test", within=(2, 100_000))
    # sacrebleu takes 0 to mean unseeded.
    seed: int = declare(12345, "of the bootstrap test", within=(1, 2**32 - 1))
