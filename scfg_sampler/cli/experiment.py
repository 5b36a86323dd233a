"""`scfg experiment`."""

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.aligning import aligner_options, text_steps
from scfg_sampler.cli.common import notice
from scfg_sampler.cli.corpus import add_corpus_arguments, corpus_or_text
from scfg_sampler.cli.decoding import add_search_arguments, given_search_options
from scfg_sampler.cli.hiero import add_hiero_arguments, hiero_settings
from scfg_sampler.cli.progress import AligningBar, SamplingBar
from scfg_sampler.cli.sample import add_settings_arguments, given_settings
from scfg_sampler.cli.tune import add_tuning_arguments, tuning_options
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.pipeline.experiment.results import RESULTS, aligned
from scfg_sampler.pipeline.experiment.settings import (
    HIERO,
    HIERO_PRESET,
    SYSTEMS,
    ExperimentSettings,
)
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.held_out import MOST_HELD_OUT
from scfg_sampler.translation.tuning import TuningSettings

_PLAIN_SETTINGS = ("systems", "max_rules", "order", "hold_out", "hold_out_seed", "tune_pop_limit")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    group = parser.add_argument_group(
        "dev and test sets", "A set that is not given is held out of the corpus."
    )
    for name in ("dev", "test"):
        group.add_argument(
            f"--{name}", nargs="+", metavar=("SRC", "REF"), help="a source text and its references"
        )
    group.add_argument(
        "--hold-out",
        type=int,
        metavar="N",
        help=f"sentences in each such set (default: a tenth, up to {MOST_HELD_OUT:,})",
    )
    group.add_argument("--hold-out-seed", type=int, metavar="N", help="chooses them (default: 0)")

    group = parser.add_argument_group("systems")
    group.add_argument(
        "--systems",
        metavar="A,B",
        help=f"of {', '.join(SYSTEMS)}; the first is the baseline "
        f"(default: {','.join(ExperimentSettings.systems)})",
    )
    group.add_argument(
        "--max-rules", type=int, metavar="N", help="give each grammar at most N rules"
    )
    group.add_argument("--dictionary", metavar="FILE", help="entries to add to each grammar")

    group = parser.add_argument_group("language model", "By default, of the corpus's target side.")
    group.add_argument(
        "--lm-text", nargs="+", action="extend", default=[], metavar="TEXT", help="more text for it"
    )
    group.add_argument(
        "--order", type=int, metavar="N", help=f"default: {ExperimentSettings.order}"
    )
    group.add_argument("--lm", metavar="FILE", help="a ready ARPA model to use instead")

    group = parser.add_argument_group("folder", "Finished stages in it are reused.")
    group.add_argument("--out", metavar="DIR", help="default: experiments/001, 002, ...")
    group.add_argument(
        "--overwrite",
        action="store_true",
        help="replace an experiment on another corpus, and its files that were edited",
    )
    add_settings_arguments(parser, without="schedule")
    add_hiero_arguments(parser, HIERO_PRESET, prefix="hiero-")
    add_search_arguments(parser, ExperimentSettings.search)
    add_tuning_arguments(parser, prefix="tune-").add_argument(
        "--tune-pop-limit",
        type=int,
        metavar="N",
        help=f"replaces --pop-limit while tuning (default: {ExperimentSettings.tune_pop_limit})",
    )


def run(arguments: argparse.Namespace) -> None:
    from scfg_sampler.pipeline.experiment.experiment import run_experiment  # not needed for --help

    options = {n: v for n, v in vars(arguments).items() if n in _PLAIN_SETTINGS and v is not None}
    options["sampling"] = Settings(**given_settings(arguments))
    options["search"] = replace(ExperimentSettings.search, **given_search_options(arguments))
    with _prefixed("hiero-"):
        options["hiero"] = hiero_settings(arguments)
    with _prefixed("tune-"):
        options["tuning"] = TuningSettings(**tuning_options(arguments))
    for system in ExperimentSettings(**options).systems:
        for note in Settings(schedule=system).approximations() if system != HIERO else ():
            notice(f"Note: {note}.")
    corpus = corpus_or_text(arguments)
    with closing(SamplingBar()) as progress, closing(AligningBar()) as aligning:
        experiment = run_experiment(
            corpus,
            arguments.out,
            dev=arguments.dev,
            test=arguments.test,
            lm=arguments.lm,
            lm_texts=arguments.lm_text,
            dictionary=arguments.dictionary,
            aligner=AlignerSettings(**aligner_options(arguments)),
            encoding=arguments.encoding,
            threads=arguments.threads,
            ranks=arguments.ranks,
            overwrite=arguments.overwrite,
            on_notice=notice,
            on_iteration=progress.show,
            on_aligner_sweep=aligning.show,
            **options,
        )
    print(*aligned(experiment.results), sep="\n", flush=True)
    if steps := text_steps(arguments):
        notice(f"BLEU is on {steps} text, the references too.")
    notice(
        f"BLEU signature: {experiment.signature}\n"
        f"The table is in {experiment.folder / RESULTS}. Translate with the best system on dev:\n"
        f"  scfg translate {experiment.folder} < TEXT"
    )


@contextmanager
def _prefixed(prefix: str) -> Iterator[None]:
    """Gives the option that an error names the prefix that it has in this command."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace("--", f"--{prefix}", 1)) from None
