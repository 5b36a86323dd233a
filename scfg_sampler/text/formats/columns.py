"""Which two columns of a table, or keys of JSON Lines, hold the source and the target."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.text.formats.entries import Entries, Languages, listed
from scfg_sampler.text.formats.headings import Heading, heading
from scfg_sampler.text.formats.languages import is_code, pick

SAMPLE_ROWS = 1000
"""Rows enough to tell what each column holds."""

_LETTER = re.compile(r"(?<![0-9])[^\W\d_]|[^\W\d_](?![0-9])")  # not the p of a link, 3p2
_IDENTIFIER = re.compile(r"(?=.*(?:[0-9_]|\w[./:]+\w))[!-~]+|\d[\d\s:./+TZ-]+(?:[AP]M|UTC)?", re.A)
_FORMULA_LETTERS = 8
"""A start this long that every cell shares is a formula, such as a credit."""


class Request(NamedTuple):
    """What the user asked for."""

    languages: tuple[str, str] | None
    columns: tuple[str, str] | None
    has_terms: bool = False
    """Whether its rows are single words, which may look like the codes of languages."""


class Table(NamedTuple):
    file: str
    names: Sequence[str] | None
    """The header's cells, or the keys."""
    sample: Sequence[Sequence[str]]
    """Some rows, each with a cell for every column."""
    noun: str = "column"

    def width(self) -> int:
        return len(self.names or self.sample[0])

    def cells(self, column: int) -> list[str]:
        return [cell for row in self.sample if (cell := row[column].strip())]

    def label(self, column: int) -> str:
        name = self.names[column].strip() if self.names else ""
        return repr(name) if name else str(column + 1)

    def overview(self) -> str:
        return listed(
            f"{self.label(i)} ({next(iter(self.cells(i)), '')[:25]!r})" for i in range(self.width())
        )


def choose_columns(table: Table, request: Request) -> tuple[int, int, Entries]:
    """The places of the source and the target, and no entries yet but the languages and notes."""
    headings = [_heading(table, column) for column in range(table.width())]
    if request.columns:
        source, target = (_place(table, name) for name in request.columns)
        if source == target:
            raise InputError(f"{option('columns')} names one {table.noun} twice. Give two.")
    else:
        source, target = _by_names(table, headings, request) or _by_content(table, headings)
    languages: Languages = (headings[source].language, headings[target].language)
    entries = Entries(languages)
    is_plain = table.names is None and table.width() == 2
    is_told = request.columns or (request.languages and all(languages))
    is_labelled = (headings[source].role, headings[target].role) == ("source", "target")
    if not (is_plain or is_told or (is_labelled and table.width() == 2)):
        entries.notes.append(
            f"{table.file}: the source is {table.noun} {table.label(source)}, and the target is "
            f"{table.label(target)}. To choose otherwise, give {option('columns')}."
        )
    return source, target, entries


def find_name(names: Sequence[str], wanted: str) -> int | None:
    for fold in (str, str.casefold):
        folded = [fold(name.strip()) for name in names]
        if fold(wanted.strip()) in folded:
            return folded.index(fold(wanted.strip()))
    return None


def _heading(table: Table, column: int) -> Heading:
    if not table.names:
        return Heading()
    name, cells = table.names[column].strip(), table.cells(column)
    if name.casefold() == "id" and _is_text(cells) and any(" " in cell for cell in cells):
        return Heading("text", name)  # Indonesian
    found = heading(name)
    return Heading("other") if found.language and cells and _is_data(cells) else found


def _place(table: Table, name: str) -> int:
    place = find_name(table.names or (), name)
    if name.isdecimal() and 1 <= int(name) <= table.width():
        # A header of numbers from 0, as pandas writes, must not shift numbers that count from 1.
        return int(name) - 1
    if place is None:
        raise InputError(
            f"{table.file} has no {table.noun} {name!r}. Give {option('columns')} two of these, "
            f"by name or by number from 1: {table.overview()}."
        )
    return place


def _by_names(table: Table, headings: list[Heading], request: Request) -> tuple[int, int] | None:
    sources, targets = (
        [i for i, each in enumerate(headings) if each.role == role] for role in ("source", "target")
    )
    in_language = {i: each.language for i, each in enumerate(headings) if each.language}
    if len(sources) == len(targets) == 1:
        # Beside `en` and `de`, a `source` is where the text came from, and a `ref` is its number.
        has_rivals = len(in_language.keys() - {*sources, *targets}) > 1
        cells = table.cells(sources[0])
        is_origin = has_rivals or (cells and table.width() > 2 and not _is_text(cells))
        if not is_origin and not (request.languages and len(in_language) > 2):
            return sources[0], targets[0]
    if len(in_language) < 2:
        return None
    codes = list(in_language.values())
    if len(codes) > 2 and not request.languages:
        raise InputError(
            f"{table.file} has {len(codes)} languages: {listed(codes)}. Pick the source and the "
            f"target with {option('languages')} or {option('columns')}."
        )
    first, second = (list(in_language)[i] for i in pick(table.file, codes, request.languages))
    return first, second


def _by_content(table: Table, headings: list[Heading]) -> tuple[int, int]:
    cells = [table.cells(column) for column in range(table.width())]
    # A column that is named as text and is empty is a translation not yet made.
    texts = [
        i
        for i, each in enumerate(headings)
        if each.role != "other" and (not _is_data(cells[i]) if cells[i] else each.role)
    ]
    if len(texts) > 2:
        texts = [i for i in texts if not cells[i] or _is_text(cells[i])]
    if len(texts) == 2:
        first, second = texts
        is_turned = headings[first].role == "target" or headings[second].role == "source"
        return (second, first) if is_turned else (first, second)
    remedy = f"Pick the source and the target with {option('columns')}"
    if len(texts) < 2:
        remedy += f", or give a file for each language as {option('source')} and {option('target')}"
    raise InputError(
        f"{table.file}: which two {table.noun}s hold the translations is not evident. They are "
        f"{table.overview()}. {remedy}."
    )


def _is_data(cells: list[str]) -> bool:
    """Whether nearly all are numbers, dates, links, keys or addresses."""
    n_data = sum(not _LETTER.search(cell) or bool(_IDENTIFIER.fullmatch(cell)) for cell in cells)
    return 5 * n_data > 4 * len(cells)


def _is_text(cells: list[str]) -> bool:
    """Whether they are as varied as sentences, unlike labels, language codes and credits."""
    if not cells or _is_data(cells):
        return False
    if len(cells) < 3:
        return not all(cell.islower() and " " not in cell and is_code(cell) for cell in cells)
    is_formula = len({cell[:_FORMULA_LETTERS] for cell in cells}) == 1
    return not is_formula and len(set(cells)) > max(1, len(cells) // 10)
