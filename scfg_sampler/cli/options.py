"""Flags from the library's declarations of options, and the keywords that they give."""

import argparse
from collections.abc import Iterable
from typing import Any

from scfg_sampler.base.errors import flag
from scfg_sampler.base.options import Keyword


def add_options(parser: argparse._ActionsContainer, keywords: Iterable[Keyword]) -> None:
    """A flag that is not given leaves no attribute, so the library's default holds."""
    for keyword in keywords:
        meaning = keyword.help.replace("%", "%%")
        parser.add_argument(
            flag(keyword.name), default=argparse.SUPPRESS, help=meaning, **_parsing(keyword)
        )


def given_options(arguments: argparse.Namespace, keywords: Iterable[Keyword]) -> Any:
    """Those of the `keywords` that are on the command line, as a dict to pass with `**`."""
    return {name: getattr(arguments, name) for name, _ in keywords if name in arguments}


def _parsing(keyword: Keyword) -> dict[str, Any]:
    kind, facts = keyword.kinds[0], keyword.field.metadata
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if kind not in (int, float, str):
        return {"metavar": facts["metavar"]}  # a list, which the library parts at commas
    if facts["choices"] is not None:
        return {"type": kind, "choices": list(facts["choices"])}
    return {"type": kind, "metavar": facts["metavar"] or {int: "N", float: "X"}.get(kind)}
