"""`scfg tune`."""

import argparse

from scfg_sampler.cli.common import add_encoding_argument, notice
from scfg_sampler.cli.decoding import add_system_arguments, load_system, system_files
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.storage.outputs import check_output
from scfg_sampler.text.held_out import read_evaluation_set
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import write_weights
from scfg_sampler.translation.tuning import TuningPass, TuningSettings, tune

_OF_TUNING = {keyword.name for keyword in TuningSettings.keywords()}
_SEARCH = [keyword for keyword in SearchOptions.keywords() if keyword.name not in _OF_TUNING]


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
    add_system_arguments(parser, _SEARCH)
    add_options(parser.add_argument_group("tuning"), TuningSettings.keywords())


def run(arguments: argparse.Namespace) -> None:
    settings = TuningSettings(**given_options(arguments, TuningSettings.keywords()))
    check_output(arguments.out, [*arguments.dev, *system_files(arguments)])
    dev = read_evaluation_set("dev", arguments.dev, arguments.encoding)
    decoder = load_system(arguments, _SEARCH).decoder(arguments.tokenized, notice)
    result = tune(decoder, *dev, threads=arguments.threads, on_pass=_show, settings=settings)
    write_weights(result.weights, arguments.out)
    notice(
        " ".join(
            filter(None, [str(result), result.rescoring, f"The weights are in {arguments.out}."])
        )
    )
    if not result.bleu:
        notice("Note: BLEU is 0. Check the order of --dev's files, and that they are tokenised.")


def _show(latest: TuningPass) -> None:
    notice(
        f"Pass {latest.number}: BLEU {latest.bleu:.2f}, length ratio {latest.length_ratio:.3f}, "
        f"{latest.n_candidates:,} candidates, {latest.seconds:.1f} s"
    )
