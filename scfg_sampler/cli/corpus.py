"""The options that name a corpus, and prepare and align it."""

import argparse

from scfg_sampler.base.errors import InputError, flag
from scfg_sampler.base.options import Keyword
from scfg_sampler.cli.options import add_options, given_options
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.corpus.options import CorpusOptions
from scfg_sampler.pipeline.corpus_files import CorpusFiles, RawFiles
from scfg_sampler.text.options import TextOptions
from scfg_sampler.text.steps import TextSteps

_FILES = {
    "source": ("F", "source text, a sentence a line"),
    "target": ("E", "target text, a sentence a line"),
    "bitext": (
        "FILE",
        "lines of 'source ||| target ||| links', or with tabs, or without the links; "
        "a comtrans or GIZA++ A3 file",
    ),
    "alignment": ("A", "links: Pharaoh i-j, NAACL or GIZA++ A3"),
    "reverse_alignment": (
        "A",
        "the other direction's links, to join with the first by grow-diag-final-and",
    ),
}
_CHOICES = {
    "languages": "the direction, where a file of raw pairs does not settle it, such as en de",
    "columns": "those of a table of raw pairs, by name or by number from 1",
}
_ALIGNER = [Keyword(f"align_{name}", field) for name, field in AlignerSettings.keywords()]


def add_corpus_arguments(parser: argparse.ArgumentParser, with_links: bool = True) -> None:
    demo = " With none, a synthetic demo runs." if with_links else ""
    group = parser.add_argument_group("corpus", f"Files may be plain, compressed or piped.{demo}")
    add_file_arguments(group, with_links)
    add_options(group, (CorpusOptions if with_links else TextOptions).keywords())
    group = parser.add_argument_group("raw text", "Text without links is aligned.")
    add_step_arguments(group)
    add_choice_arguments(group)
    add_options(group, _ALIGNER)


def add_raw_arguments(parser: argparse.ArgumentParser) -> None:
    """For a command that takes only raw text."""
    group = parser.add_argument_group("text", "With none, a synthetic demo runs.")
    add_raw_file_arguments(group)
    add_options(parser.add_argument_group("aligning"), _ALIGNER)
    parser.set_defaults(raw=True, tokenize=None, lowercase=False)


def add_raw_file_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "files", nargs="*", metavar="FILE", help="pairs: TSV, CSV, JSON Lines, TMX, XLIFF, PO or MO"
    )
    for name in ("source", "target"):
        group.add_argument(flag(name), metavar=_FILES[name][0], help=_FILES[name][1])
    add_choice_arguments(group)
    add_options(group, (each for each in TextOptions.keywords() if each.name != "skip_long"))


def add_file_arguments(group: argparse._ActionsContainer, with_links: bool) -> None:
    for name, (metavar, meaning) in _FILES.items():
        if with_links or "alignment" not in name:
            group.add_argument(flag(name), metavar=metavar, help=meaning)


def add_choice_arguments(group: argparse._ActionsContainer) -> None:
    for name, meaning in _CHOICES.items():
        group.add_argument(flag(name), nargs=2, metavar=("SRC", "TGT"), help=meaning)


def add_step_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--raw", action="store_true", help="prepare text in any language as scfg train does"
    )
    group.add_argument(
        "--tokenize",
        nargs=2,
        metavar=("SRC_LANG", "TGT_LANG"),
        help="tokenise raw text by Moses's rules for these languages, such as de en",
    )
    group.add_argument("--lowercase", action="store_true", help="lowercase both sides")


def corpus_files(arguments: argparse.Namespace) -> CorpusFiles:
    aligning = given_options(arguments, _ALIGNER)
    choices = {name: getattr(arguments, name) for name in _CHOICES}
    if not arguments.raw and (name := next(filter(choices.get, choices), None)):
        raise InputError(f"{flag(name)} is for a file of raw pairs: give --raw too")
    raw = RawFiles(files=getattr(arguments, "files", ()), **choices) if arguments.raw else None
    return CorpusFiles(
        **{name: getattr(arguments, name, None) for name in _FILES},
        options=CorpusOptions(**given_options(arguments, CorpusOptions.keywords())),
        steps=TextSteps(arguments.tokenize, arguments.lowercase),
        raw=raw,
        aligning={name.removeprefix("align_"): value for name, value in aligning.items()},
    )
