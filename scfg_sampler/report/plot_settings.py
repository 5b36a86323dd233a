"""What a plot of runs can show, and its options."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.options import Options, declare

# Each gives a column of the trace, and the words on its axis.
PANELS = {
    "likelihood": ("log_likelihood", "log-likelihood"),
    "tokens": ("rule_tokens", "rule tokens (uses)"),
    "types": ("rule_types", "rule types (distinct rules)"),
}
X_AXES = {"iteration": ("iteration", "iteration"), "time": ("seconds", "seconds in sweeps")}
FORMATS = ("png", "svg", "pdf")


@dataclass(frozen=True, kw_only=True)
class PlotSettings(Options):
    """The options of a plot of runs. It has a panel for each of `panels` and each of `by`."""

    by: Sequence[str] = declare(
        ("iteration",), "the x axes: iteration, time or both", choices=X_AXES, metavar="LIST"
    )
    panels: Sequence[str] = declare(tuple(PANELS), "the y axes", choices=PANELS, metavar="LIST")
    skip: int = declare(
        0, "start the lines at iteration N, so that late differences show", within=(0, inf)
    )
    title: str | None = declare(None, "default: what the runs share", metavar="TEXT")
    format: str | None = declare(None, "default: that of the file's suffix", choices=FORMATS)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, choices in {"by": X_AXES, "panels": PANELS}.items():
            if not getattr(self, name):
                raise InputError(f"{option(name)} is empty: choose from {', '.join(choices)}")
            object.__setattr__(self, name, tuple(dict.fromkeys(getattr(self, name))))
