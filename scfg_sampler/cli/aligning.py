"""The options for raw text and for the aligner, and the aligner's progress bar."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from scfg_sampler.corpus.aligner import AlignerSettings, OnSweep
from scfg_sampler.corpus.prepared import Preparation
from scfg_sampler.corpus.raw_text import TextSteps

_ALIGNER = {
    "seed": "the same seed gives the same links",
    "samplers": "chains in each direction, run on all cores; more give better links",
    "stem": "characters of each word that the aligner sees; 0 for all",
}


def add_aligning_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "raw text", "Text without links is aligned, which needs: pip install 'scfg-sampler[align]'"
    )
    group.add_argument(
        "--tokenize",
        nargs=2,
        metavar=("SRC_LANG", "TGT_LANG"),
        help="tokenise text without links by Moses's rules for these languages, such as de en",
    )
    group.add_argument(
        "--lowercase", action="store_true", default=None, help="lowercase both sides"
    )
    for name, meaning in _ALIGNER.items():
        default = getattr(AlignerSettings, name)
        group.add_argument(
            f"--align-{name}", type=int, metavar="N", help=f"{meaning} (default: {default})"
        )


def text_steps(arguments: argparse.Namespace) -> TextSteps:
    return TextSteps(arguments.tokenize, bool(arguments.lowercase))


def aligner_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The fields of `AlignerSettings` that are on the command line, checked."""
    values = {name: getattr(arguments, f"align_{name}") for name in _ALIGNER}
    given = {name: value for name, value in values.items() if value is not None}
    AlignerSettings(**given)
    return given


def fill_in_from(preparation: Preparation, arguments: argparse.Namespace) -> None:
    """Takes each of these options that was left out from an earlier run."""
    for name, value in preparation.options().items():
        if getattr(arguments, name) is None:
            setattr(arguments, name, value)


@contextmanager
def aligner_progress() -> Iterator[OnSweep]:
    """The bar appears with the first sweep, so not at all if links are reused."""
    from tqdm import tqdm

    bars: list[tqdm[Any]] = []

    def show(done: int, total: int) -> None:
        if not bars:
            layout = "{percentage:3.0f}%|{bar}| aligning, {remaining} left"
            # A log file wants few lines.
            interval = 0.1 if sys.stderr.isatty() else 10
            bars.append(
                stack.enter_context(tqdm(total=total, bar_format=layout, mininterval=interval))
            )
        bars[0].update()
        if done == total:
            stack.close()

    with ExitStack() as stack:
        yield show
