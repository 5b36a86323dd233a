"""`scfg grammar`, and the options of every command that writes a grammar."""

import argparse
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.cli.common import notice
from scfg_sampler.grammar.dictionary import add_dictionary
from scfg_sampler.grammar.formats import FORMATS, companions, load_grammar, write_grammar
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import filter_rules, limit_rules
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.pipeline.run.stored import open_run, run_grammar
from scfg_sampler.storage.outputs import check_output, is_stream
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.weights import read_weights


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("grammar", metavar="DIR", help="a run's folder, or a grammar file")
    parser.add_argument(
        "--grammar-format", choices=FORMATS, help="of that file (default: told from its look)"
    )
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        default="utf-8",
        help="of --filter and --dictionary (default: utf-8)",
    )
    add_export_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    path = Path(arguments.grammar)
    if path.is_dir():
        check_export(arguments, RunFolder(path).files())
        steps = open_run(path).read_record().preparation.steps
        export(run_grammar(path, arguments.max_rules), arguments, steps)
    else:
        check_export(arguments, [path])
        export(load_grammar(path, arguments.grammar_format), arguments, TextSteps(), rounded=False)


def add_export_arguments(parser: argparse.ArgumentParser) -> None:
    """The parser also needs --encoding, which the corpus options bring."""
    group = parser.add_argument_group("output")
    group.add_argument(
        "--out",
        metavar="FILE",
        default="/dev/stdout",
        help="the rules, compressed if it ends in .gz (default: standard output)",
    )
    group.add_argument(
        "--format", choices=FORMATS, default="cdec", help="the decoder's (default: cdec)"
    )
    group.add_argument(
        "--max-rules",
        metavar="N",
        type=int,
        help="keep the N best rules, with one for each word that had its own",
    )
    group.add_argument(
        "--dictionary", metavar="FILE", help="add lines of 'source TAB target' as rules"
    )
    group.add_argument(
        "--filter",
        metavar="TEXT",
        action="append",
        default=[],
        help="keep the rules that apply to this source text; may be repeated",
    )
    group.add_argument("--lm", metavar="ARPA", help="the language model to name in moses.ini")
    group.add_argument("--weights", metavar="FILE", help="tuned weights to put in moses.ini")


def check_export(arguments: argparse.Namespace, inputs: Iterable[PathLike | None]) -> None:
    """Refuses, before the work, what would fail after it or overwrite one of the `inputs`."""
    has_ini = arguments.format == "moses" and not is_stream(arguments.out)
    if (arguments.lm or arguments.weights) and not has_ini:
        raise InputError("--lm and --weights go into moses.ini: give --format moses and --out FILE")
    own = [*arguments.filter, arguments.dictionary, arguments.lm, arguments.weights]
    for path in own:
        if path is not None and not Path(path).exists():
            raise InputError(f"{path}: No such file or directory. Check the path.")
    given = [*inputs, *own]
    check_output(arguments.out, given)
    if arguments.format != "cdec" and not is_stream(arguments.out):
        for path in companions(arguments.out):
            check_output(path, given)


def export(
    grammar: Grammar, arguments: argparse.Namespace, steps: TextSteps, rounded: bool = True
) -> None:
    """Cuts the grammar, adds the dictionary, filters it and writes it.

    The dictionary and the filter's text go through the `steps` that the corpus went through.
    """
    n_rules = len(grammar)
    if arguments.max_rules is not None:
        grammar = limit_rules(grammar, arguments.max_rules)
    if arguments.dictionary is not None:
        grammar = add_dictionary(grammar, arguments.dictionary, arguments.encoding, steps)
    if arguments.filter:
        texts = [read_sentences(path, arguments.encoding) for path in arguments.filter]
        grammar = filter_rules(grammar, steps.source.apply_all(chain(*texts)))
    weights = read_weights(arguments.weights) if arguments.weights else None
    others = write_grammar(
        grammar, arguments.out, arguments.format, rounded=rounded, lm=arguments.lm, weights=weights
    )
    origin = f" (from {n_rules:,})" if len(grammar) != n_rules else ""
    beside = f", with {' and '.join(map(str, others))}" if others else ""
    notice(f"Wrote {len(grammar):,} rules{origin} to {arguments.out}{beside}.")
