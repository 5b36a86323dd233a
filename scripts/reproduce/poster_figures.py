"""Redraws the two figures of Peng and Gildea's poster, and prints the final log-likelihoods."""

import argparse
import shutil
import sys
from pathlib import Path

from matplotlib.figure import Figure

from scfg_sampler.folders.run import RunFolder
from scfg_sampler.report.convergence import (
    add_legend,
    draw_panel,
    new_figure,
    plot_runs,
)
from scfg_sampler.report.figure_files import save_figure
from scfg_sampler.report.labels import run_labels
from scfg_sampler.report.traces import Trace, read_trace
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.settings import Settings
from scripts.reproduce.runs import DOCS, add_run_arguments, run_on_corpus


def trace_of(
    arguments: argparse.Namespace, corpus: str, schedule: str = "type", n_ranks: int = 1
) -> Trace:
    """The trace of a sampling run, which is made or finished if need be."""
    name = f"{corpus}-{arguments.model}-{schedule}-{n_ranks}ranks-{arguments.iters}iters-seed0"
    folder = arguments.runs / name
    run = RunFolder(folder)
    if not (run.exists() and run.read_record().is_finished):
        print(f"sampling {folder}", file=sys.stderr)
        options = [f"--schedule={schedule}", f"--iters={arguments.iters}", "--resume"]
        options.append(f"--model={arguments.model}")
        run_on_corpus(arguments, n_ranks, "sample", corpus, *options, "--out", folder)
    return read_trace(folder)


def print_gaps(corpus: str, labels: list[str], traces: list[Trace]) -> None:
    """Prints how far each final log-likelihood is above the first run's."""
    reference = traces[0].columns["log_likelihood"][-1]
    for label, trace in zip(labels, traces, strict=True):
        final, seconds = (trace.columns[name][-1] for name in ("log_likelihood", "seconds"))
        print(
            f"{corpus:16} {label:9} log-likelihood {final:12,.0f} "
            f"{(final - reference) / abs(reference):+8.2%} from {labels[0]}   "
            f"sweeps {seconds:7.1f} s",
            flush=True,
        )


def schedules(arguments: argparse.Namespace) -> Figure:
    corpus = arguments.corpora[0]
    names = ["type", "token", "block", "mixed"]
    traces = [trace_of(arguments, corpus, name) for name in names]
    print_gaps(corpus, names, traces)
    options = {"by": "iteration,time", "panels": "likelihood", "skip": arguments.skip}
    return plot_runs(traces, labels=names, title=corpus, **options)


def parallel(arguments: argparse.Namespace) -> Figure:
    figure, panels = new_figure(1, len(arguments.corpora))
    for axes, corpus in zip(panels, arguments.corpora, strict=True):
        traces = [trace_of(arguments, corpus, n_ranks=n) for n in sorted({1, *arguments.ranks})]
        labels = run_labels(traces)
        print_gaps(corpus, labels, traces)
        draw_panel(axes, traces, "iteration", "likelihood", arguments.skip)
        axes.set_title(corpus, parse_math=False)
    add_legend(figure, labels)
    return figure


def main() -> None:
    figures = {figure.__name__: figure for figure in (schedules, parallel)}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, default=DOCS, help="gets schedules.png and parallel.png")
    add("--only", nargs="+", choices=figures, default=list(figures))
    add(
        "--corpora",
        nargs="+",
        default=["multi30k-de-en", "tanaka-ja-en"],
        help="the schedules are compared on the first",
    )
    add("--model", choices=MODELS, default=Settings.model)
    add("--iters", type=int, default=100)
    add("--skip", type=int, help="the first iteration drawn (default: a twentieth of --iters)")
    add("--ranks", type=int, nargs="+", default=[2, 4, 16], help="to compare with a serial run")
    add_run_arguments(parser)
    arguments = parser.parse_args()
    if arguments.skip is None:
        arguments.skip = arguments.iters // 20
    if not 0 <= arguments.skip <= arguments.iters:
        parser.error("--skip must be from 0 to --iters")
    if "parallel" in arguments.only and not shutil.which(arguments.mpirun):
        parser.error(f"{arguments.mpirun} is not installed. Run pip install mpich.")
    for name in arguments.only:
        save_figure(figures[name](arguments), arguments.out / f"{name}.png", dpi=110)


if __name__ == "__main__":
    main()
