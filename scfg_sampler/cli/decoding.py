"""The options that name a translation system, which `scfg translate` and `scfg tune` share."""

import argparse
from collections.abc import Iterable

from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import Keyword
from scfg_sampler.cli.common import add_threads_argument, notice
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.folders.folder import protected_files
from scfg_sampler.grammar.formats import FORMATS
from scfg_sampler.pipeline.system import load_model
from scfg_sampler.translator.system import TranslationSystem

_PARTS = ("grammar", "lm", "weights")


def add_system_arguments(parser: argparse.ArgumentParser, search: Iterable[Keyword]) -> None:
    group = parser.add_argument_group(
        "model", "A model's folder, or files. A file replaces that part of the folder."
    )
    group.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        help="that of scfg train or scfg experiment, or a file of scfg export",
    )
    group.add_argument("--system", metavar="NAME", help="in DIR (default: the best on dev)")
    group.add_argument("--grammar", metavar="FILE", help="cdec, Moses or Joshua")
    add_grammar_format_argument(group)
    group.add_argument("--lm", metavar="FILE", help="a language model in ARPA format")
    group.add_argument(
        "--weights", metavar="FILE", help="a name and a number a line (default: untuned weights)"
    )
    group.add_argument(
        "--tokenized",
        action="store_true",
        help="text is in the model's tokens: skip the --tokenize and --lowercase of DIR",
    )
    group = parser.add_argument_group("search", "An experiment's folder has defaults of its own.")
    add_options(group, search)
    add_threads_argument(group)


def add_grammar_format_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--grammar-format", choices=FORMATS, help="of that file (default: told from its look)"
    )


def system_files(arguments: argparse.Namespace) -> list[PathLike]:
    """All that make up the system, which no output may replace."""
    paths = (getattr(arguments, name) for name in ("folder", *_PARTS))
    return [file for path in paths if path is not None for file in protected_files(path)]


def load_system(arguments: argparse.Namespace, search: Iterable[Keyword]) -> TranslationSystem:
    return load_model(
        arguments.folder,
        arguments.system,
        grammar_format=arguments.grammar_format,
        on_notice=notice,
        **{name: getattr(arguments, name) for name in _PARTS},
        **given_options(arguments, search),
    )
