"""`scfg tokenize`."""

import argparse

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.common import add_encoding_argument
from scfg_sampler.storage.outputs import check_output, write_lines
from scfg_sampler.text.moses import SideSteps
from scfg_sampler.text.sentences import read_sentences


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", metavar="LANG", help="a code such as en or de")
    parser.add_argument(
        "text", metavar="TEXT", nargs="?", default="/dev/stdin", help="default: standard input"
    )
    parser.add_argument("--lowercase", action="store_true", help="after tokenising")
    parser.add_argument("--reverse", action="store_true", help="detokenise instead")
    add_encoding_argument(parser)
    parser.add_argument(
        "--out", metavar="FILE", default="/dev/stdout", help="default: standard output"
    )


def run(arguments: argparse.Namespace) -> None:
    steps = SideSteps(arguments.language, arguments.lowercase)
    if arguments.reverse and arguments.lowercase:
        raise InputError("--reverse cannot restore case: leave out --lowercase")
    check_output(arguments.out, [arguments.text])
    convert = steps.detokenize if arguments.reverse else steps.apply
    sentences = read_sentences(arguments.text, arguments.encoding)
    write_lines(arguments.out, map(convert, sentences))
