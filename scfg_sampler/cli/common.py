"""What several commands do alike: a few options, and printing."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, BinaryIO

from scfg_sampler.base.errors import InputError
from scfg_sampler.cli.options import add_options
from scfg_sampler.text.options import TextOptions

Actions = Mapping[str, argparse.ArgumentParser]
"""The commands within a command, by name."""


def add_action(
    actions: Any, name: str, run: Callable[[argparse.Namespace], None], summary: str
) -> argparse.ArgumentParser:
    """A command within a command. `actions` is what `add_subparsers` gave."""
    parser: argparse.ArgumentParser = actions.add_parser(
        name, help=summary, description=summary, allow_abbrev=False
    )
    parser.set_defaults(run=run)
    return parser


def add_encoding_argument(parser: argparse._ActionsContainer) -> None:
    add_options(parser, (each for each in TextOptions.keywords() if each.name == "encoding"))
    parser.set_defaults(encoding=TextOptions.encoding)


def add_threads_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: all cores")


def input_path(name: str) -> str:
    return "/dev/stdin" if name == "-" else name


def check_distinct(systems: Iterable[str]) -> None:
    for name, count in Counter(systems).items():
        if count > 1:
            raise InputError(f"{name} is given {count} times. Name each system once.")


def notice(message: str) -> None:
    print(message, file=sys.stderr)


def print_lines(lines: Iterable[str], stream: BinaryIO | None = None) -> None:
    """As UTF-8, whatever the locale. Without a `stream` they go to standard output, at once."""
    data = (f"{line}\n".encode(errors="surrogateescape") for line in lines)
    (stream or sys.stdout.buffer).writelines(data)
    if not stream:
        sys.stdout.buffer.flush()


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
