"""TSV, CSV and `source ||| target` lines, with or without a header."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, zip_longest

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import TextFile, lone_returns
from scfg_sampler.text.formats.columns import SAMPLE_ROWS, Request, Table, choose_columns, find_name
from scfg_sampler.text.formats.entries import UNTRANSLATED, Entries, error_at
from scfg_sampler.text.formats.headings import heading
from scfg_sampler.text.formats.rows import (
    BARS,
    QuotingError,
    Rows,
    barred_rows,
    csv_rows,
    tabbed_rows,
    usual_width,
)

Row = tuple[int, list[str]]
"""Its line and its cells."""

_CSV_NAME = re.compile(r"\.csv(?:\.\w+)?$", re.IGNORECASE)
_TITLE_LINES = 10


def table_entries(text: TextFile, request: Request) -> Entries:
    cells, starts = _rows(text)
    rows = [
        (start + 1, [cell.decode() for cell in row])
        for start, row in zip(starts, cells, strict=True)
        if b"".join(row).strip()
    ]
    del cells
    if not any(len(row) > 1 for _, row in rows):
        raise _one_language(text.name)
    place = _header_place(rows, request)
    header = None if place is None else rows[place][1]
    if request.has_terms and place is not None and max(map(len, rows[place][1])) <= 3:
        raise error_at(
            text.name,
            rows[place][0],
            "this may be an entry, or the codes of two languages. If it is an entry, put the line "
            "'source TAB target' above it. If not, remove it.",
        )
    titles, rows = ([], rows) if place is None else (rows[:place], rows[place + 1 :])
    width = len(header) if header else usual_width(row for _, row in rows)
    if request.columns and not header:  # the user knows of columns that only some rows have
        width = max(len(row) for _, row in rows)
    # Taken from all through the file, since sorted sentences begin alike.
    spread = rows[:: len(rows) // SAMPLE_ROWS + 1]
    sample = [_padded(row, width) for _, row in spread if len(row) > 1 and row != header]
    table = Table(text.name, header, sample or [[""] * width])
    source, target, entries = choose_columns(table, request)
    for line, _ in titles:
        entries.skip(line, UNTRANSLATED)
    for line, row in rows:
        if "".join(row[width:]).strip():  # a delimiter in the text has shifted the cells
            entries.skip(line, "misshapen")
        elif row != header:  # joined files repeat it
            row = _padded(row, width)
            entries.add(line, row[source], row[target])
    if header is None and _may_begin_with_header(entries):
        entries.notes.append(
            f"{text.name}: line {entries.lines[0]} is read as a pair. If it is a header, give its "
            f"names as {option('columns')}."
        )
    return entries


def _padded(row: list[str], width: int) -> list[str]:
    return row[:width] + [""] * (width - len(row))


def _rows(text: TextFile) -> Rows:
    lines = [line.rstrip(b"\r") for line in text.utf8.split(b"\n")]
    filled = list(filter(bytes.strip, lines))
    if not filled:
        raise InputError(f"{text.name} is empty. Give a file with a sentence pair on each line.")
    n_barred = sum(BARS.search(line) is not None for line in filled)
    n_tabbed = sum(b"\t" in line.rstrip() for line in filled)
    if n_barred >= n_tabbed and 2 * n_barred >= len(filled):
        cells, starts = barred_rows(lines)
        return Rows([[cell.strip() for cell in row] for row in cells], starts)
    # Cells of several lines, or many untranslated rows, leave few lines with text after a tab.
    if any(b"\t" in line for line in filled) and _is_mostly_parted(tabbed := tabbed_rows(lines)):
        return tabbed
    return _comma_separated(text.name, lines)


def _is_mostly_parted(rows: Rows) -> bool:
    filled = [row for row in rows.cells if b"".join(row).strip()]
    return 2 * sum(len(row) > 1 for row in filled) >= len(filled)


def _comma_separated(file: str, lines: list[bytes]) -> Rows:
    head = lines[:SAMPLE_ROWS]
    is_named_csv = _CSV_NAME.search(file) is not None
    # In prose a space follows each comma, so only its name tells "a, b" from one language's text.
    for skip_spaces in (False, True)[: 1 + is_named_csv]:
        shares = {mark: _regular_share(head, mark, skip_spaces) for mark in ";,"}
        delimiter = max(shares, key=shares.__getitem__)
        if shares[delimiter] >= 0.5:
            try:
                return csv_rows(lines, delimiter, skip_spaces=skip_spaces)
            except QuotingError as error:
                if b"\r" in lines[0]:
                    raise lone_returns(file) from None
                raise error_at(
                    file,
                    error.start + 1,
                    "the row is not valid CSV. Put a cell that holds a quotation mark or a line "
                    'break between marks, and double those inside it: "He said ""no"".".',
                ) from None
    raise _one_language(file)


def _regular_share(lines: list[bytes], delimiter: str, skip_spaces: bool) -> float:
    """The share of the rows that `delimiter` parts into the usual number of cells."""
    rows: list[list[bytes]] = []
    n_faults = 0
    while lines:
        try:
            rows += csv_rows(lines, delimiter, skip_spaces=skip_spaces).cells
            break
        except QuotingError as error:
            rows += csv_rows(lines[: error.start], delimiter, skip_spaces=skip_spaces).cells
            lines, n_faults = lines[error.start + 1 :], n_faults + 1
    rows = [row for row in rows if b"".join(row).strip()]
    width = usual_width(rows)
    n_regular = sum(
        len(row) == width > 1 and (skip_spaces or not any(c.startswith(b" ") for c in row[1:]))
        for row in rows
    )
    return n_regular / max(len(rows) + n_faults, 1)


def _one_language(file: str) -> InputError:
    return InputError(
        f"{file} is not a file of pairs: its lines are not parted by tabs, commas, semicolons or "
        f"|||. If it holds one language, give it as {option('source')} and its translation as "
        f"{option('target')}. If it is CSV with a space after each comma, end its name in .csv."
    )


def _header_place(rows: list[Row], request: Request) -> int | None:
    """The header is the first row with two cells filled, or follows a title and a blank line."""
    top = [i for i, (_, row) in enumerate(rows[:_TITLE_LINES]) if sum(map(_is_filled, row)) > 1]
    for i in top:
        line, row = rows[i]
        if i == top[0] or line > rows[i - 1][0] + 1:
            below = [cells for _, cells in rows[i + 1 : i + SAMPLE_ROWS]]
            # A cell that the next row repeats is a label, such as the language of its neighbour.
            repeated = below[0] if below and below[0] != row else []
            if _has_headings([a for a, b in zip_longest(row, repeated) if a and a != b], request):
                return i
            if i == top[0] and (_heads_numbers(row, below) or _heads_sentences(row, below)):
                return i
    return None


def _is_filled(cell: str) -> bool:
    return bool(cell.strip())


def _has_headings(row: list[str], request: Request) -> bool:
    names = [name for name in request.columns or () if not name.isdecimal()]
    if names and all(find_name(row, name) is not None for name in names):
        return True
    if request.languages and all(find_name(row, code) is not None for code in request.languages):
        return True
    if [cell.strip() for cell in row if cell.strip()] == ["0", "1"]:  # as pandas names them
        return True
    # "English" beside "Inglés", or "text" beside "Text", is a pair in a glossary.
    known = {each for each in map(heading, row) if each.role}
    return len(known) > 1 or (len(known) == 1 and _are_numbered(row))


def _are_numbered(row: list[str]) -> bool:
    """As `sentence1` and `sentence2` are."""
    stems = {cell.strip().rstrip("0123456789") for cell in row}
    return len(stems) == 1 < len(set(row))


def _heads_numbers(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a column holds only numbers, but for its first cell."""
    for column, cell in enumerate(row):
        cells = [other[column].strip() for other in below if len(other) > column]
        if len(cells) > 1 and all(map(_is_number, cells)) and not any(map(str.isdigit, cell)):
            return True
    return False


def _heads_sentences(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether it is names above sentences, and one is known, as in "Spanish, Wixarika"."""
    names = [cell.strip() for cell in row if cell.strip()]
    is_known = (
        any(name.istitle() and heading(name).language for name in names)
        or names[0].casefold() == "source"
        or names[-1].casefold() in ("target", "translation")
    )
    n_sentences = sum(any(" " in cell.strip() for cell in cells) for cells in below)
    return is_known and all(map(str.isidentifier, names)) and 2 * n_sentences > len(below)


def _is_number(cell: str) -> bool:
    with suppress(ValueError):
        float(cell.replace(",", "."))
        return True
    return False


def _may_begin_with_header(entries: Entries) -> bool:
    """Whether the first pair alone is of two bare words."""
    pairs = islice(zip(entries.sources, entries.targets, strict=True), SAMPLE_ROWS)
    is_bare = [all(side.strip().isidentifier() for side in pair) for pair in pairs]
    return len(is_bare) > 2 and is_bare[0] and sum(is_bare[1:]) <= len(is_bare) // 20
