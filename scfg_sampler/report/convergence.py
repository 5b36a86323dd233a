"""Plots of one run, or of several overlaid.

Matplotlib takes longer to import than all the rest, so each function imports what it needs.
A bare Figure needs no display.
"""

import logging
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.report.figure_files import save_figure
from scfg_sampler.report.labels import likelihood_caveat, run_labels, shared_title
from scfg_sampler.report.plot_settings import PANELS, X_AXES, PlotSettings
from scfg_sampler.report.traces import NoTraceYet, RunLike, Trace, read_traces
from scfg_sampler.storage.outputs import check_output

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

logger = logging.getLogger(__name__)

# Okabe and Ito's colours, without the yellow that vanishes on paper. The lengths of the three
# cycles are such that dashes and marker alone tell 28 runs apart.
_COLOURS = ("#0072B2", "#D55E00", "#000000", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_DASHES = ("-", "--", ":", "-.")
_MARKERS = "os^Dv<>"
_MARKERS_PER_LINE = 6
# Past this many points a noisy line is a solid band, which is slow to draw and shows no more.
_MAX_POINTS = 2000
# Overlaid, such a band would hide the other lines.
_MAX_OVERLAID_POINTS = 200
_PANEL_INCHES = (3.9, 3.1)
_PLAIN_TEXT = {"parse_math": False, "usetex": False}


@takes(PlotSettings)
def plot_runs(
    runs: Sequence[RunLike],
    out: PathLike | None = None,
    *,
    labels: Sequence[str] | None = None,
    settings: PlotSettings | None = None,
    **options: Unpack[keywords.PlotSettings],
) -> Figure:
    """Overlays runs, their folders, experiments or trace files. With `out`, it saves the figure.

    `labels` has one for each run, where each chain and each sampled system is a run.
    """
    settings = PlotSettings.of(settings, options)
    traces, labels = started_runs(runs, labels)
    x_axes, panels, skip = settings.by, settings.panels, settings.skip
    check_range(option("skip"), skip, 0, max(trace.last_iteration for trace in traces))
    if out is not None:
        check_output(out, [file for trace in traces for file in trace.files])
    for trace in traces:
        if trace.last_iteration < skip:
            logger.warning(
                f"{trace.name} ends at iteration {trace.last_iteration}, "
                f"before {option('skip', skip)}."
            )

    shape = (len(x_axes), len(panels)) if len(panels) > 1 else (1, len(x_axes))
    title = shared_title(traces) if settings.title is None else settings.title
    figure, grid = new_figure(*shape, title)
    for axes, (x, y) in zip(grid, [(x, y) for x in x_axes for y in panels], strict=True):
        draw_panel(axes, traces, x, y, skip)
    if labels is not None or len(traces) > 1:
        add_legend(figure, run_labels(traces) if labels is None else labels)
    if out is not None:
        save_figure(figure, out, settings.format)
    return figure


def started_runs(
    runs: Sequence[RunLike], labels: Sequence[str] | None = None
) -> tuple[list[Trace], list[str] | None]:
    """The traces of the runs, and their labels. A run with no trace yet is left out of both."""
    found: list[Trace | NoTraceYet] = []
    for run in runs if isinstance(runs, Iterable) and not isinstance(runs, str) else [runs]:
        try:
            found += read_traces([run])
        except NoTraceYet as error:
            found.append(error)
    if not found:
        raise InputError("there is no run to plot. Give a run folder or a trace.tsv.")
    labels = [labels] if isinstance(labels, str) else labels
    if labels is not None and len(labels) != len(found):
        raise InputError(
            f"{option('labels')} has {len(labels)} for {len(found)} runs. Give one for each."
        )
    started = {index: each for index, each in enumerate(found) if isinstance(each, Trace)}
    for each in found:
        if isinstance(each, NoTraceYet):
            if not started:
                raise each
            logger.warning(f"Left out: {each}")
    return list(started.values()), None if labels is None else [labels[i] for i in started]


def new_figure(n_rows: int, n_columns: int, title: str = "") -> tuple[Figure, list[Axes]]:
    """A figure, and its empty panels row by row."""
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    width, height = _PANEL_INCHES
    size = (max(n_columns, 1.4) * width, n_rows * height + 0.3 * bool(title))
    figure = Figure(figsize=size, layout=ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06))
    if title:
        figure.suptitle(_printable(title), **_PLAIN_TEXT)
    return figure, list(figure.subplots(n_rows, n_columns, squeeze=False).flat)


def draw_panel(axes: Axes, traces: Sequence[Trace], by: str, panel: str, skip: int = 0) -> None:
    """Draws a line for each trace. Its place in `traces` decides its style."""
    from matplotlib.ticker import MaxNLocator

    (x, x_name), (y, y_name) = X_AXES[by], PANELS[panel]
    most = _MAX_POINTS if len(traces) == 1 else _MAX_OVERLAID_POINTS
    for index, trace in enumerate(traces):
        rows = np.flatnonzero(trace.columns["iteration"] >= skip)
        if len(rows) > most:
            rows = rows[np.linspace(0, len(rows) - 1, most).round().astype(int)]
        style = _style(index, len(traces), len(rows))
        axes.plot(trace.columns[x][rows], trace.columns[y][rows], **style)
    axes.set(xlabel=x_name, ylabel=y_name)
    if panel == "likelihood" and (caveat := likelihood_caveat(traces)):
        axes.set_title(caveat, color="#B00020", fontsize="medium")
    for axis, column in ((axes.xaxis, x), (axes.yaxis, y)):
        is_whole = column not in ("seconds", "log_likelihood")
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=is_whole, min_n_ticks=1))
        axis.set_major_formatter(lambda value, _: f"{round(value, 9):z,.12g}".replace("-", "−"))
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def add_legend(figure: Figure, labels: Sequence[str]) -> None:
    """Names the lines of the first panel. The figure grows to hold the legend below the panels."""
    lines = figure.axes[0].get_lines()
    # Labels are set afterwards, since Matplotlib may drop one that starts with an underscore.
    for n_columns in range(min(len(labels), 6), 0, -1):
        legend = figure.legend(
            lines,
            ["-"] * len(labels),
            loc="outside lower center",
            ncols=n_columns,
            handlelength=4,
            frameon=False,
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set(text=_printable(label), **_PLAIN_TEXT)
        width, height = (pixels / figure.dpi + 0.15 for pixels in legend.get_window_extent().size)
        if width <= figure.get_figwidth() or n_columns == 1:
            break
        legend.remove()
    figure.set_size_inches(max(width, figure.get_figwidth()), figure.get_figheight() + height)


def _style(index: int, n_lines: int, n_points: int) -> dict[str, Any]:
    step = max(1, n_points // _MARKERS_PER_LINE)
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "linewidth": 1.5 if n_points < _MAX_OVERLAID_POINTS else 1,
        "marker": _MARKERS[index % len(_MARKERS)] if n_lines > 1 or step == 1 else "",
        "markerfacecolor": "white",
        "markersize": 5,
        # Staggered, so that lines which coincide all show.
        "markevery": (step * index // n_lines, step),
    }


def _printable(text: str) -> str:
    """Replaces what no font has: control characters, and a name's bytes that are not UTF-8."""
    return "".join(each if each.isprintable() or each == "\n" else "\ufffd" for each in text)
