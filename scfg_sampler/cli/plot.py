"""`scfg plot`."""

import argparse

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import notice
from scfg_sampler.report.convergence import FORMATS, PANELS, plot_runs
from scfg_sampler.report.diagnosis import diagnose
from scfg_sampler.report.traces import NoTraceYet, read_trace
from scfg_sampler.storage.outputs import is_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s RUN [RUN ...] [options]"
    add = parser.add_argument
    add("runs", nargs="+", metavar="RUN", help="a run folder, finished or not, or a trace.tsv")
    add("--out", default="plot.png", metavar="FILE", help=".png, .svg or .pdf (default: plot.png)")
    add("--format", choices=FORMATS, help="default: that of --out's suffix")
    add(
        "--by",
        default="iteration",
        metavar="LIST",
        help="iteration, time, or both with a comma between (default: %(default)s)",
    )
    add(
        "--panels",
        default=",".join(PANELS),
        metavar="LIST",
        help="with commas between (default: %(default)s)",
    )
    add(
        "--skip",
        type=int,
        default=0,
        metavar="N",
        help="start the lines at iteration N, so that late differences show",
    )
    add("--labels", nargs="+", metavar="TEXT", help="one for each run (default: what differs)")
    add("--title", metavar="TEXT", help="default: what the runs share")


def run(arguments: argparse.Namespace) -> None:
    runs, labels = arguments.runs, arguments.labels
    if labels and len(labels) != len(runs):
        raise InputError(f"--labels has {len(labels)} for {len(runs)} runs. Give one for each.")
    traces = {}
    for index, name in enumerate(runs):
        try:
            traces[index] = read_trace(name)
        except NoTraceYet:
            if not traces and index == len(runs) - 1:
                raise
            notice(f"Note: {name} has no trace yet, and is left out.")
    plot_runs(
        list(traces.values()),
        arguments.out,
        by=arguments.by,
        panels=arguments.panels,
        skip=arguments.skip,
        labels=labels and [labels[index] for index in traces],
        title=arguments.title,
        format=arguments.format,
    )
    for trace in traces.values():
        if trace.last_iteration < arguments.skip:
            notice(f"Note: {trace.name} ends at iteration {trace.last_iteration}, before --skip.")
    if report := "\n\n".join(map(str, diagnose(list(traces.values())))):
        # A picture that goes down a pipe must be alone there.
        (notice if is_stream(arguments.out) else print)(report)
    notice(f"The plot is in {arguments.out}.")
