"""`scfg tune`."""

import argparse
from typing import Any

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import (
    add_encoding_argument,
    notice,
)
from scfg_sampler.cli.decoding import (
    add_model_arguments,
    add_search_arguments,
    decoder_from_arguments,
    model_files,
)
from scfg_sampler.cli.translate import add_tokenized_argument, model_steps
from scfg_sampler.storage.outputs import check_output
from scfg_sampler.text.references import read_parallel
from scfg_sampler.translation.decoder.decoder import SearchOptions
from scfg_sampler.translation.decoder.weights import write_weights
from scfg_sampler.translation.tuning import METHODS, TuningPass, TuningSettings, tune
from scfg_sampler.translation.tuning.tuner import PATIENCE, POP_LIMIT

_SETTINGS = {
    "method": "the optimiser",
    "passes": "decode the dev set at most this often",
    "kbest": "distinct translations of each sentence in a pass",
    "tolerance": f"stop when {PATIENCE} passes in a row gain no more BLEU than this",
    "seed": "the same seed gives the same weights, on any number of threads",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dev",
        nargs="+",
        required=True,
        metavar=("SRC", "REF"),
        help="a source text, then one file for each reference translation",
    )
    add_encoding_argument(parser)
    parser.add_argument(
        "--out",
        metavar="FILE",
        default="/dev/stdout",
        help="the weights (default: standard output)",
    )
    add_model_arguments(parser)
    add_tokenized_argument(parser)
    add_search_arguments(parser, SearchOptions(pop_limit=POP_LIMIT))
    parser.set_defaults(pop_limit=POP_LIMIT)
    add_tuning_arguments(parser)


def add_tuning_arguments(
    parser: argparse.ArgumentParser, prefix: str = ""
) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("tuning")
    for name, meaning in _SETTINGS.items():
        default = getattr(TuningSettings, name)
        group.add_argument(
            f"--{prefix}{name}",
            dest=f"tuning_{name}",
            type=type(default),
            choices=list(METHODS) if name == "method" else None,
            metavar={int: "N", float: "X"}.get(type(default)),
            default=default,
            help=f"{meaning} (default: {default})",
        )
    return group


def tuning_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The fields of `TuningSettings`, checked before any file is read."""
    options = {name: getattr(arguments, f"tuning_{name}") for name in _SETTINGS}
    TuningSettings(**options)
    return options


def run(arguments: argparse.Namespace) -> None:
    options = tuning_options(arguments)
    if len(arguments.dev) < 2:
        raise InputError("--dev needs a source file and then at least one reference file")
    check_output(arguments.out, [*arguments.dev, *model_files(arguments)])
    sources, *references = read_parallel(arguments.dev, arguments.encoding)
    decoder = decoder_from_arguments(arguments)
    steps = model_steps(arguments)
    sources, references = (
        steps.source.apply_all(sources),
        [*map(steps.target.apply_all, references)],
    )
    result = tune(decoder, sources, references, threads=arguments.threads, on_pass=_show, **options)
    write_weights(result.weights, arguments.out)
    notice(
        f"Dev BLEU went from {result.passes[0].bleu:.2f} to {result.bleu:.2f}. "
        f"The weights of pass {result.best.number} are in {arguments.out}."
    )
    if not result.bleu:
        notice("Note: BLEU is 0. Check the order of --dev's files, and that they are tokenised.")


def _show(latest: TuningPass) -> None:
    notice(
        f"Pass {latest.number}: BLEU {latest.bleu:.2f}, length ratio {latest.length_ratio:.3f}, "
        f"{latest.n_candidates:,} candidates, {latest.seconds:.1f} s"
    )
