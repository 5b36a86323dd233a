"""`scfg sample`."""

import argparse
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from scfg_sampler.base.errors import InputError, flag
from scfg_sampler.cli.common import notice
from scfg_sampler.cli.corpus import add_corpus_arguments, corpus_files
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.cli.progress import AligningBar, SamplingBar
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.pipeline.run.sample import Run, corpus_for_run, sample
from scfg_sampler.report.diagnosis import diagnose
from scfg_sampler.sampling.hyperparameters import INFERRED
from scfg_sampler.sampling.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add = parser.add_argument_group("run folder").add_argument
    add("--out", metavar="DIR", help="default: runs/001, runs/002, ...")
    add("--resume", action="store_true", help="continue the run in --out")
    add("--overwrite", action="store_true", help="replace the run in --out")
    add(
        "--checkpoint-every",
        type=float,
        metavar="SECONDS",
        help="default: as often as costs 2%% of the time, and at most every 5 seconds",
    )
    add_options(parser.add_argument_group("sampling"), Settings.keywords())


def run(arguments: argparse.Namespace) -> None:
    options = given_options(arguments, Settings.keywords())
    out, resume, overwrite = arguments.out, arguments.resume, arguments.overwrite
    Settings(**options)  # checked before any file is read
    check_inferred(options)
    with closing(AligningBar()) as bar:
        corpus = corpus_for_run(corpus_files(arguments), out, resume, overwrite, notice, bar.show)
    folder = RunFolder.numbered() if out is None else RunFolder(out)
    with closing(SamplingBar()) as progress:
        result = sample(
            corpus,
            out=folder.path,
            resume=resume,
            overwrite=overwrite,
            checkpoint_every=arguments.checkpoint_every,
            ranks=arguments.ranks,
            on_iteration=progress.show,
            on_notice=notice,
            **options,
        )
    _summarise(result, folder)


def check_inferred(given: Mapping[str, Any]) -> None:
    """A flag fixes its value, where a keyword is the value that sampling starts from."""
    for name in INFERRED[given.get("infer", Settings.infer)]:
        if name in given:
            raise InputError(f"{flag(name)} fixes what --infer would sample: give only one")


def _summarise(result: Run, folder: RunFolder) -> None:
    first, last = result.trace[0], result.trace[-1]
    notice(
        f"Log-likelihood went from {first.log_likelihood:,.1f} to {last.log_likelihood:,.1f} "
        f"in {last.iteration:,} sweeps ({last.seconds:.1f} s).\n"
        f"The results are in {folder.path}:\n"
        f"  {folder.grammar.name:17}{len(result.grammar):,} rules, in cdec format\n"
        f"  {folder.plot.name:17}log-likelihood and grammar size by iteration\n"
        f"  {folder.trace.name:17}the same as a table\n"
        f"  {folder.record.name:17}settings, inputs and skipped pairs"
    )
    if len(result.traces) > 1:
        print(*diagnose([result]))
