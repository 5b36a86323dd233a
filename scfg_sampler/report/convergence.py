"""The convergence plot of one run."""

from collections.abc import Sequence

import numpy as np

from scfg_sampler.base.files import PathLike, replacing
from scfg_sampler.sampling.trace import TraceRow

# Past this many points a noisy line is a solid band, which is slow to draw and shows no more.
_MAX_POINTS = 2000


def plot_convergence(trace: Sequence[TraceRow], title: str, path: PathLike) -> None:
    """Draws log-likelihood and grammar size by iteration, as a PNG."""
    # Matplotlib takes longer to import than all the rest. A bare Figure needs no display.
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    shown = np.linspace(0, len(trace) - 1, min(len(trace), _MAX_POINTS)).round().astype(int)
    rows = [trace[index] for index in shown]
    panels = {
        "log-likelihood": [row.log_likelihood for row in rows],
        "rule types (distinct rules)": [row.rule_types for row in rows],
        "rule tokens (uses)": [row.rule_tokens for row in rows],
    }
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    figure.suptitle(title, parse_math=False)
    for axes, (name, values) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        axes.plot([row.iteration for row in rows], values, marker="." if len(rows) < 30 else "")
        axes.set(title=name, xlabel="iteration")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.10g}".replace("-", "−"))
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    with replacing(path) as stream:
        figure.savefig(stream, format="png", dpi=120)
