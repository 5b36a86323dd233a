"""The options for raw text and for the aligner."""

import argparse
from typing import Any

from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.text.steps import TextSteps

_ALIGNER = {
    "seed": "the same seed gives the same links",
    "samplers": "chains in each direction, run on all cores; more give better links",
    "stem": "characters of each word that the aligner sees; 0 for all",
}


def add_aligning_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "raw text", "Text without links is aligned, which needs: pip install 'scfg-sampler[align]'"
    )
    add_step_arguments(group)
    for name, meaning in _ALIGNER.items():
        default = getattr(AlignerSettings, name)
        group.add_argument(
            f"--align-{name}", type=int, metavar="N", help=f"{meaning} (default: {default})"
        )


def add_step_arguments(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "--tokenize",
        nargs=2,
        metavar=("SRC_LANG", "TGT_LANG"),
        help="tokenise raw text by Moses's rules for these languages, such as de en",
    )
    group.add_argument(
        "--lowercase", action="store_true", default=None, help="lowercase both sides"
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
