"""`scfg tokenize`."""

import argparse

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import add_encoding_argument
from scfg_sampler.folders.folder import protected_files
from scfg_sampler.forest.nodes import SIDES
from scfg_sampler.storage.outputs import check_output, write_lines
from scfg_sampler.text.moses import SideSteps
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.text.side import Side


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (LANG | --model DIR) [TEXT] [options]"
    parser.add_argument(
        "language", metavar="LANG", nargs="?", help="for Moses's rules: en, de, ..."
    )
    parser.add_argument("text", metavar="TEXT", nargs="?", help="default: standard input")
    parser.add_argument("--model", metavar="DIR", help="use this model's own steps")
    parser.add_argument("--side", choices=SIDES, help="of the model (default: source)")
    parser.add_argument("--lowercase", action="store_true", help="after Moses's rules")
    parser.add_argument("--reverse", action="store_true", help="detokenise instead")
    add_encoding_argument(parser)
    parser.add_argument(
        "--out", metavar="FILE", default="/dev/stdout", help="default: standard output"
    )


def run(arguments: argparse.Namespace) -> None:
    steps, text = _of_model(arguments) if arguments.model else _of_language(arguments)
    text = text or "/dev/stdin"
    check_output(
        arguments.out, [text, *(protected_files(arguments.model) if arguments.model else ())]
    )
    convert = steps.detokenize if arguments.reverse else steps.tokenize
    write_lines(arguments.out, map(convert, read_sentences(text, arguments.encoding)))


def _of_language(arguments: argparse.Namespace) -> tuple[Side, str | None]:
    if arguments.language is None or arguments.side:
        raise InputError("give a language such as en, or --model DIR and any --side")
    if arguments.reverse and arguments.lowercase:
        raise InputError("--reverse cannot restore case: leave out --lowercase")
    return SideSteps(arguments.language, arguments.lowercase), arguments.text


def _of_model(arguments: argparse.Namespace) -> tuple[Side, str | None]:
    from scfg_sampler.pipeline.opening import load_steps  # not needed for --help

    if arguments.text or arguments.lowercase:
        raise InputError("a model has its own steps: leave out the language and --lowercase")
    return getattr(load_steps(arguments.model), arguments.side or SIDES[0]), arguments.language
