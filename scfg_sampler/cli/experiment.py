"""`scfg experiment`."""

import argparse
from collections.abc import Callable, Container
from contextlib import closing
from dataclasses import fields
from shlex import quote
from typing import TYPE_CHECKING

from scfg_sampler.base.options import Keyword, keywords_of_group
from scfg_sampler.cli.common import add_threads_argument, notice, print_lines
from scfg_sampler.cli.corpus import add_corpus_arguments, corpus_files
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.cli.progress import ExperimentBar
from scfg_sampler.cli.sample import check_inferred
from scfg_sampler.folders.experiment import RESULTS
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings

if TYPE_CHECKING:
    from scfg_sampler.pipeline.experiment.experiment import Experiment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add_experiment_arguments(
        parser, "A dev or test set that is not given is held out of the corpus."
    )


def add_experiment_arguments(
    parser: argparse.ArgumentParser, of_sets: str, without: Container[str] = ()
) -> None:
    """All but those of the corpus, and the settings or groups that it is to do `without`."""
    group = parser.add_argument_group("other texts", of_sets)
    add = group.add_argument
    for name in ("--dev", "--test"):
        add(name, nargs="+", metavar=("SRC", "REF"), help="a source text and its references")
    add("--dictionary", metavar="FILE", help="entries to add to each grammar")
    add(
        "--lm-text",
        nargs="+",
        action="extend",
        default=[],
        metavar="TEXT",
        help="for the language model, along with the corpus's target side",
    )
    add("--lm", metavar="FILE", help="a ready ARPA model to use instead")

    group = parser.add_argument_group("experiment", "Finished stages in its folder are reused.")
    group.add_argument("--out", metavar="DIR", help="default: experiments/001, 002, ...")
    group.add_argument(
        "--overwrite",
        action="store_true",
        help="replace an experiment on another corpus, and its files that were edited",
    )
    add_threads_argument(group)
    for each in fields(ExperimentSettings):
        if each.name in without:
            continue
        if "prefix" not in each.metadata:
            add_options(group, [Keyword(each.name, each)])
        elif each.name != "aligner":  # its options are among the corpus's
            add_options(parser.add_argument_group(each.name), keywords_of_group(each))


def run(arguments: argparse.Namespace) -> None:
    from scfg_sampler.pipeline.experiment.experiment import run_experiment  # not needed for --help

    carry_out(run_experiment, arguments)


def carry_out(job: Callable[..., Experiment], arguments: argparse.Namespace) -> Experiment:
    from scfg_sampler.pipeline.experiment.results import in_columns

    options = given_options(arguments, ExperimentSettings.keywords())
    ExperimentSettings.of(None, options)  # checked before any file is read
    check_inferred(options)
    files = corpus_files(arguments)
    with closing(ExperimentBar()) as bar:
        experiment = job(
            files.read(notice),
            arguments.out,
            dev=arguments.dev,
            test=arguments.test,
            lm=arguments.lm,
            lm_texts=arguments.lm_text,
            dictionary=arguments.dictionary,
            encoding=files.options.encoding,
            threads=arguments.threads,
            ranks=arguments.ranks,
            overwrite=arguments.overwrite,
            on_notice=bar.notice,
            on_progress=bar.show,
            **options,
        )
    print_lines(in_columns(experiment.rows))
    if files.raw:
        notice(
            "Scores are sacrebleu's, of the text as it is written. copy is the source, unchanged."
        )
        found = " and ".join(f"{n:,} of {name}" for name, n in experiment.n_found.items())
        notice(f"Lines that got the stored translation of a training pair: {found}.")
    elif files.steps:
        notice(f"BLEU is on {files.steps} text, the references too.")
    which = " with the best system on dev" if len(experiment.results) > 1 else ""
    notice(
        f"BLEU signature: {experiment.signature}\n"
        f"The table is in {experiment.folder / RESULTS}. Translate{which}:\n"
        f"  scfg translate {quote(str(experiment.folder))} < TEXT"
    )
    return experiment
