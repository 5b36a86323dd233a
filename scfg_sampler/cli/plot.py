"""`scfg plot`."""

import argparse

from scfg_sampler.cli.common import notice
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.report.convergence import plot_runs, started_runs
from scfg_sampler.report.diagnosis import diagnose
from scfg_sampler.report.figure_files import save_under_new_name
from scfg_sampler.report.plot_settings import PlotSettings
from scfg_sampler.storage.outputs import is_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s RUN [RUN ...] [options]"
    add = parser.add_argument
    add(
        "runs",
        nargs="+",
        metavar="RUN",
        help="a run folder, finished or not, an experiment's folder, or a trace.tsv",
    )
    add(
        "--out",
        metavar="FILE",
        help=".png, .svg or .pdf (default: plot.png, or plot-2.png if that exists, and so on)",
    )
    add("--labels", nargs="+", metavar="TEXT", help="one for each run (default: what differs)")
    add_options(parser, PlotSettings.keywords())


def run(arguments: argparse.Namespace) -> None:
    settings = PlotSettings(**given_options(arguments, PlotSettings.keywords()))
    traces, labels = started_runs(arguments.runs, arguments.labels)
    figure = plot_runs(traces, arguments.out, labels=labels, settings=settings)
    out = arguments.out or save_under_new_name(figure, settings.format)
    if report := "\n\n".join(map(str, diagnose(traces))):
        # A picture that goes down a pipe must be alone there.
        (notice if is_stream(out) else print)(report)
    notice(f"The plot is in {out}.")
