"""The options that make a decoder, which several commands share."""

import argparse
from dataclasses import replace

from scfg_sampler.base.errors import InputError, flag
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.resources import available_cores
from scfg_sampler.cli.common import notice
from scfg_sampler.grammar.formats import FORMATS, load_grammar
from scfg_sampler.pipeline.system import experiment_files, find_model
from scfg_sampler.translation.decoder.decoder import Decoder, SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights
from scfg_sampler.translation.lm.arpa import read_arpa

_SEARCH = {
    "pop_limit": "candidates taken for each span",
    "span_limit": "the most source words under one rule of the grammar",
}


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "model", "An experiment's folder, or files. A file replaces that part of the folder."
    )
    group.add_argument("folder", metavar="DIR", nargs="?", help="from scfg experiment")
    group.add_argument("--system", metavar="NAME", help="in DIR (default: the best on dev)")
    group.add_argument("--grammar", metavar="FILE", help="cdec, Moses or Joshua")
    group.add_argument(
        "--grammar-format", choices=FORMATS, help="of that file (default: told from its look)"
    )
    group.add_argument("--lm", metavar="FILE", help="a language model in ARPA format")
    group.add_argument(
        "--weights", metavar="FILE", help="a name and a number a line (default: untuned weights)"
    )


def add_search_arguments(parser: argparse.ArgumentParser, defaults: SearchOptions) -> None:
    group = parser.add_argument_group("search")
    for name, meaning in _SEARCH.items():
        group.add_argument(
            flag(name),
            type=int,
            metavar="N",
            default=argparse.SUPPRESS,
            help=f"{meaning} (default: {getattr(defaults, name)})",
        )
    group.add_argument(
        "--threads", type=int, metavar="N", default=available_cores(), help="default: all cores"
    )


def given_search_options(arguments: argparse.Namespace) -> dict[str, int]:
    return {name: value for name, value in vars(arguments).items() if name in _SEARCH}


def model_files(arguments: argparse.Namespace) -> list[PathLike | None]:
    """All that make up the model, which no output may replace."""
    own = experiment_files(arguments.folder) if arguments.folder else []
    return [arguments.grammar, arguments.lm, arguments.weights, *own]


def decoder_from_arguments(arguments: argparse.Namespace) -> Decoder:
    grammar_path, lm_path, weights_path = arguments.grammar, arguments.lm, arguments.weights
    options = SearchOptions()
    if arguments.folder is not None:
        stored = find_model(arguments.folder, arguments.system)
        notice(f"Using the system {stored.system} of {arguments.folder}.")
        lm_path, weights_path = lm_path or stored.lm, weights_path or stored.weights
        grammar_path, options = grammar_path or stored.grammar, stored.options
    elif arguments.grammar is None:
        raise InputError("there is no model: give the folder of an experiment, or --grammar")
    elif arguments.system is not None:
        raise InputError("--system chooses among an experiment's systems: give its folder too")
    options = replace(options, **given_search_options(arguments))
    weights = read_weights(weights_path) if weights_path else None
    lm = read_arpa(lm_path) if lm_path else None
    decoder = Decoder(load_grammar(grammar_path, arguments.grammar_format), lm, weights, options)
    if lm is None:
        notice("Note: with no --lm, nothing judges how fluent a translation is.")
    if weights and (unused := [name for name in weights if name not in decoder.feature_names]):
        notice(f"Note: the model has no feature {', '.join(unused)}, so its weight is unused.")
    if weights and (missing := [n for n in decoder.grammar.feature_names if n not in weights]):
        notice(f"Note: {weights_path} has no weight for {', '.join(missing[:20])}: using 0.")
    if decoder.n_cyclic_rules:
        notice(f"Note: {decoder.n_cyclic_rules:,} unary rules close a cycle and are not used.")
    return decoder
