"""An experiment's table of results, as text."""

from collections.abc import Sequence

from scfg_sampler.folders.experiment import Result

_FORMATS = ("s", "d", ".2f", ".2f", ".2f", ".4f", ".1f", ".1f")


def tab_separated(results: Sequence[Result]) -> list[str]:
    return ["\t".join(row) for row in _cells(results)]


def in_columns(results: Sequence[Result]) -> list[str]:
    rows = _cells(results)
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]


def _cells(results: Sequence[Result]) -> list[Sequence[str]]:
    return [Result._fields, *([*map(_cell, result, _FORMATS)] for result in results)]


def _cell(value: object, layout: str) -> str:
    return "NA" if value is None else format(value, layout)
