"""`scfg sample`."""

import argparse
from contextlib import closing
from typing import Any

from scfg_sampler.base.errors import InputError, flag
from scfg_sampler.cli.aligning import aligner_options, fill_in_from, text_steps
from scfg_sampler.cli.common import notice
from scfg_sampler.cli.corpus import (
    add_corpus_arguments,
    corpus_from_arguments,
    corpus_or_text,
    names_corpus,
)
from scfg_sampler.cli.progress import SamplingBar
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.pipeline.folder import RunFolder, new_numbered_folder
from scfg_sampler.pipeline.run.opening import check_free, stored_corpus, stored_links
from scfg_sampler.pipeline.run.sample import Run, sample
from scfg_sampler.sampling.annealing import ANNEALING
from scfg_sampler.sampling.hyperparameters import INFERRED
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import SCHEDULES
from scfg_sampler.sampling.settings import Settings

_SETTINGS = {
    "schedule": "the moves of a sweep; type-one-stage is not exact",
    "model": "the prior over rules; pyp is approximate",
    "iters": "the number of sweeps",
    "alpha": "the concentration",
    "discount": "the discount of lexical and pyp",
    "gamma": "how much lexical charges a new rule for its words",
    "max_span": "a phrase with more words on either side always heads a rule",
    "seed": "the same seed gives the same grammar",
    "average_every": "the grammar averages every N-th iteration from 0, and the last",
    "max_scope": "the grammar leaves out rules of higher scope",
    "rules": "a small grammar that is made to translate, or the plain average of the samples",
    "exchanges": "under mpirun, how often in a sweep the ranks exchange counts",
    "anneal": "what the first sweeps soften: lexical's charge for words, or the whole target",
    "anneal_sweeps": "how long annealing lasts, whatever --iters is",
    "anneal_from": "the share of the charge, or the power, in the first sweep",
    "infer": "sample these too, after each sweep",
}
_CHOICES = {
    "schedule": list(SCHEDULES),
    "model": list(MODELS),
    "rules": ["small", "plain"],
    "anneal": list(ANNEALING),
    "infer": list(INFERRED),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    output = parser.add_argument_group("run folder")
    output.add_argument("--out", metavar="DIR", help="default: runs/001, runs/002, ...")
    output.add_argument("--resume", action="store_true", help="continue the run in --out")
    output.add_argument("--overwrite", action="store_true", help="replace the run in --out")
    output.add_argument(
        "--checkpoint-every",
        type=float,
        metavar="SECONDS",
        help="default: as often as costs 2%% of the time, and at most every 5 seconds",
    )
    add_settings_arguments(parser)


def add_settings_arguments(parser: argparse.ArgumentParser, without: str = "") -> None:
    group = parser.add_argument_group("sampling")
    for name, meaning in _SETTINGS.items():
        if name == without:
            continue
        default = getattr(Settings, name)
        group.add_argument(
            flag(name),
            type=type(default),
            choices=_CHOICES.get(name),
            metavar={int: "N", float: "X"}.get(type(default)),
            default=argparse.SUPPRESS,
            help=f"{meaning} (default: {default})",
        )


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings on the command line, checked before any file is read."""
    given = {name: value for name, value in vars(arguments).items() if name in _SETTINGS}
    for name in INFERRED[given.get("infer", Settings.infer)]:
        if name in given:
            raise InputError(f"--{name} fixes what --infer would sample: give only one")
    for note in Settings(**given).approximations(arguments.ranks.size):
        notice(f"Note: {note}.")
    return given


def run(arguments: argparse.Namespace) -> None:
    options = given_settings(arguments)
    out, corpus = arguments.out, _corpus(arguments)
    if out is None and not arguments.resume:
        out = new_numbered_folder()
    with closing(SamplingBar()) as progress:
        result = sample(
            corpus,
            out=out,
            resume=arguments.resume,
            overwrite=arguments.overwrite,
            checkpoint_every=arguments.checkpoint_every,
            ranks=arguments.ranks,
            on_iteration=progress.show,
            **options,
        )
    _summarise(result, RunFolder(out))


def _corpus(arguments: argparse.Namespace) -> Corpus:
    folder = RunFolder(arguments.out) if arguments.out else None
    if folder and arguments.resume and folder.record.exists():
        own = folder.read_record().preparation
        if own.aligner and arguments.alignment:
            raise InputError(f"{folder.path} made its own links: resume it without --alignment")
        fill_in_from(own, arguments)
    elif folder and not arguments.overwrite:
        check_free(folder)  # before the aligner's work
    if not (folder and arguments.resume and folder.corpus.exists()):
        return corpus_from_arguments(arguments)
    aligner = AlignerSettings(**aligner_options(arguments))
    if not names_corpus(arguments):
        return stored_corpus(folder, Preparation(text_steps(arguments), aligner))
    text = corpus_or_text(arguments)
    return text if isinstance(text, Corpus) else stored_links(folder, text, aligner)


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
