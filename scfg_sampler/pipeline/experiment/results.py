"""An experiment's table of results."""

from collections.abc import Sequence
from typing import NamedTuple

RESULTS = "results.tsv"


class Result(NamedTuple):
    """A row of results.tsv."""

    system: str
    rules: int
    """Before any filtering to the dev or test set."""
    dev_bleu: float
    test_bleu: float
    test_interval: float
    """Half the width of the 95% bootstrap interval."""
    p_value: float | None
    """Of the difference in test BLEU from the first system, which itself has None."""
    seconds: float
    cpu_seconds: float
    """Of the system's own stages, when they ran."""


_FORMATS = ("s", "d", ".2f", ".2f", ".2f", ".4f", ".1f", ".1f")


def tab_separated(results: Sequence[Result]) -> list[str]:
    return ["\t".join(row) for row in _cells(results)]


def aligned(results: Sequence[Result]) -> list[str]:
    rows = _cells(results)
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]


def _cells(results: Sequence[Result]) -> list[Sequence[str]]:
    return [Result._fields, *([*map(_cell, result, _FORMATS)] for result in results)]


def _cell(value: object, layout: str) -> str:
    return "NA" if value is None else format(value, layout)
