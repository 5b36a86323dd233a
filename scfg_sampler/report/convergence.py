"""Plots of one run, or of several overlaid.

Matplotlib takes longer to import than all the rest, so each function imports what it needs.
A bare Figure needs no display.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from scfg_sampler.base.errors import InputError, check_choice, check_range, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.report.labels import run_labels, shared_title
from scfg_sampler.report.traces import COLUMNS, Trace, read_traces
from scfg_sampler.sampling.trace import TraceRow
from scfg_sampler.storage.outputs import check_output, is_stream, replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Each gives a column of the trace, and the words on its axis.
PANELS = {
    "likelihood": ("log_likelihood", "log-likelihood"),
    "tokens": ("rule_tokens", "rule tokens (uses)"),
    "types": ("rule_types", "rule types (distinct rules)"),
}
X_AXES = {"iteration": ("iteration", "iteration"), "time": ("seconds", "seconds in sweeps")}
FORMATS = ("png", "svg", "pdf")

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


def plot_runs(
    runs: Sequence[PathLike | Trace],
    out: PathLike | None = None,
    *,
    by: str | Sequence[str] = "iteration",
    panels: str | Sequence[str] = tuple(PANELS),
    skip: int = 0,
    labels: Sequence[str] | None = None,
    title: str | None = None,
    format: str | None = None,
) -> "Figure":
    """Overlays run folders or trace files, and saves the figure if `out` is given.

    There is a panel for each of `panels` and each of `by`. The lines start at iteration `skip`.
    """
    traces = read_traces(runs)
    x_axes, panels = _chosen(option("by"), by, X_AXES), _chosen(option("panels"), panels, PANELS)
    if not traces:
        raise InputError("there is no run to plot. Give a run folder or a trace.tsv.")
    if labels is not None and len(labels) != len(traces):
        raise InputError(
            f"{option('labels')} has {len(labels)} for {len(traces)} runs. Give one for each."
        )
    check_range(option("skip"), skip, 0, max(trace.last_iteration for trace in traces))
    if out is not None:
        check_output(out, [file for trace in traces for file in trace.files])

    shape = (len(x_axes), len(panels)) if len(panels) > 1 else (1, len(x_axes))
    figure, grid = new_figure(*shape, shared_title(traces) if title is None else title)
    for axes, (x, y) in zip(grid, [(x, y) for x in x_axes for y in panels], strict=True):
        draw_panel(axes, traces, x, y, skip)
    if labels is not None or len(traces) > 1:
        add_legend(figure, run_labels(traces) if labels is None else labels)
    if out is not None:
        save_figure(figure, out, format)
    return figure


def plot_convergence(trace: Sequence[TraceRow], title: str, path: PathLike) -> None:
    """Draws log-likelihood and grammar size by iteration, as a PNG."""
    table = dict(zip(TraceRow._fields, zip(*trace, strict=True), strict=True))
    columns = {name: np.array(table[name], float) for name in COLUMNS}
    plot_runs([Trace(title, columns)], path, title=title, format="png")


def new_figure(n_rows: int, n_columns: int, title: str = "") -> tuple["Figure", list["Axes"]]:
    """A figure, and its empty panels row by row."""
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    width, height = _PANEL_INCHES
    size = (max(n_columns, 1.4) * width, n_rows * height + 0.3 * bool(title))
    figure = Figure(figsize=size, layout=ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06))
    if title:
        figure.suptitle(_printable(title), **_PLAIN_TEXT)
    return figure, list(figure.subplots(n_rows, n_columns, squeeze=False).flat)


def draw_panel(axes: "Axes", traces: Sequence[Trace], by: str, panel: str, skip: int = 0) -> None:
    """A line for each trace, styled by its place in `traces`."""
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
    for axis, column in ((axes.xaxis, x), (axes.yaxis, y)):
        is_whole = column not in ("seconds", "log_likelihood")
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=is_whole, min_n_ticks=1))
        axis.set_major_formatter(lambda value, _: f"{round(value, 9):z,.12g}".replace("-", "−"))
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def add_legend(figure: "Figure", labels: Sequence[str]) -> None:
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


def save_figure(figure: "Figure", out: PathLike, format: str | None = None, dpi: int = 150) -> None:
    """The format is by default that of the name's suffix, and PNG for a pipe."""
    from matplotlib import rc_context

    if format is None:
        format = Path(out).suffix[1:].lower() or ("png" if is_stream(out) else "")
        if format not in FORMATS:
            raise InputError(f"{out} names no format. End {option('out')} with .png, .svg or .pdf.")
    check_choice(option("format"), format, FORMATS)
    # Publishers refuse the Type 3 fonts that Matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42}), replacing(out) as stream:
        figure.savefig(stream, format=format, dpi=dpi)


def _chosen(what: str, given: str | Sequence[str], choices: dict[str, Any]) -> list[str]:
    names = given.split(",") if isinstance(given, str) else list(given)
    for name in names or [""]:
        check_choice(what, name, choices)
    return list(dict.fromkeys(names))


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
    """A file's name may hold bytes that are not UTF-8, or control characters, which no font has."""
    return "".join(each if each.isprintable() or each == "\n" else "\ufffd" for each in text)
