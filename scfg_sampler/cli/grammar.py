"""`scfg grammar`, and the options of every command that writes a grammar."""

import argparse
from dataclasses import fields
from typing import Any

from scfg_sampler.cli.common import add_encoding_argument, notice
from scfg_sampler.cli.decoding import add_grammar_format_argument
from scfg_sampler.grammar.formats import FORMATS
from scfg_sampler.pipeline.exporting import Export, Exported
from scfg_sampler.text.options import TextOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_grammar_arguments(parser)
    add_encoding_argument(parser)
    add_export_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    export = export_of(arguments)
    report(export, export.convert(arguments.path, arguments.system, arguments.grammar_format))


def add_grammar_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="DIR", help="a run's or an experiment's folder, or a grammar file")
    add("--system", help="of an experiment (default: the first that was sampled)")
    add_grammar_format_argument(parser)


def add_export_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "--out",
        metavar="FILE",
        default="/dev/stdout",
        help="the rules, compressed if it ends in .gz (default: standard output)",
    )
    add("--format", choices=FORMATS, default="cdec", help="the decoder's (default: cdec)")
    add(
        "--max-rules",
        metavar="N",
        type=int,
        help="keep the N best rules, with one for each word that had its own",
    )
    add("--dictionary", metavar="FILE", help="add lines of 'source TAB target' as rules")
    add(
        "--filter",
        metavar="TEXT",
        action="append",
        default=[],
        help="keep the rules that apply to this source text; may be repeated",
    )
    add("--lm", metavar="ARPA", help="the language model to name in moses.ini")
    add("--weights", metavar="FILE", help="tuned weights to put in moses.ini")


def export_of(arguments: argparse.Namespace) -> Export:
    given: dict[str, Any] = {"encoding": TextOptions.encoding} | vars(arguments)
    return Export(**{each.name: given[each.name] for each in fields(Export)})


def report(export: Export, done: Exported) -> None:
    origin = f" (from {done.n_rules_before:,})" if done.n_rules != done.n_rules_before else ""
    beside = f", with {' and '.join(map(str, done.companions))}" if done.companions else ""
    notice(f"Wrote {done.n_rules:,} rules{origin} to {export.out}{beside}.")
