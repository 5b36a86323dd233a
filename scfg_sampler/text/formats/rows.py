"""Lines parted into cells, at tabs, bars, commas or semicolons. Tokenised bitexts use this too.

CSV is always quoted. TSV is quoted if a spreadsheet wrote it, and otherwise its quotation marks
are part of the text, so the whole file is judged to be one or the other.
"""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

# ||| as a token. With the literal first, the search skips straight to it.
BARS = re.compile(rb"\|\|\|(?<!\S\|\|\|)(?!\S)")
_QUOTED = re.compile(rb'\s*+"((?:[^"]++|"")*+)"\s*+')
_NUMBER = re.compile(rb"\s*+-?[\d.]*+\s*+")
_TOKENISED_QUOTE = re.compile(rb'\s*+" .* "\s*+')


class Rows(NamedTuple):
    cells: list[list[bytes]]
    starts: Sequence[int]
    """The line on which each row starts, from 0."""


class QuotingError(Exception):
    def __init__(self, start: int) -> None:
        self.start = start
        """The line on which the faulty row starts, from 0."""


def barred_rows(lines: list[bytes]) -> Rows:
    return Rows(list(map(BARS.split, lines)), range(len(lines)))


def csv_rows(lines: Iterable[bytes], delimiter: str, *, skip_spaces: bool = False) -> Rows:
    rows: list[list[bytes]] = []
    starts = [0]
    reader = csv.reader(
        _ended(lines), delimiter=delimiter, skipinitialspace=skip_spaces, strict=True
    )
    limit = csv.field_size_limit(sys.maxsize)  # a cell may hold a chapter
    try:
        for row in reader:
            rows.append([cell.encode() for cell in row] or [b""])
            starts.append(reader.line_num)
    except csv.Error:
        raise QuotingError(starts[-1]) from None
    finally:
        csv.field_size_limit(limit)
    return Rows(rows, starts[:-1])


def _ended(lines: Iterable[bytes]) -> Iterator[str]:
    return (line.rstrip(b"\r").decode() + "\n" for line in lines)


def tabbed_rows(lines: list[bytes]) -> Rows:
    plain = Rows([line.split(b"\t") for line in lines], range(len(lines)))
    marked = [cell for row in plain.cells for cell in row if b'"' in cell]
    if not marked:
        return plain
    if not all(map(_QUOTED.fullmatch, marked)):
        return _with_breaks_in_cells(lines, plain) or plain
    if not _is_quoted_by_a_writer(plain, marked):
        return plain
    cells = [
        [cell.strip()[1:-1].replace(b'""', b'"') if b'"' in cell else cell for cell in row]
        for row in plain.cells
    ]
    return Rows(cells, plain.starts)


def usual_width(rows: Iterable[Sequence[object]]) -> int:
    """The most common number of cells, in the rows that have several."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def _is_quoted_by_a_writer(plain: Rows, marked: list[bytes]) -> bool:
    """Whether the marks round the `marked` cells are a program's, and not those of speech."""
    # A sentence may itself begin and end with a mark, but a writer would then have doubled it.
    if any(b'""' in cell for cell in marked):
        return True
    bare = [cell for row in plain.cells for cell in row if b'"' not in cell and cell.strip()]
    if not bare:
        return True
    if any(map(_TOKENISED_QUOTE.fullmatch, marked)):
        return False
    # Some writers quote all but numbers, and Excel quotes exactly the cells with a list separator.
    return all(map(_NUMBER.fullmatch, bare)) or any(
        all(separator in cell for cell in marked) and not any(separator in cell for cell in bare)
        for separator in (b",", b";")
    )


def _with_breaks_in_cells(lines: list[bytes], plain: Rows) -> Rows | None:
    """The rows, if cells were quoted for holding a newline or a tab."""
    if len({len(row) for row in plain.cells if b"".join(row).strip()}) == 1:
        return None  # every line is a whole row as it stands
    try:
        quoted = csv_rows(lines, "\t")
    except QuotingError:
        return None
    spans = list(zip(quoted.cells, pairwise([*quoted.starts, len(lines)]), strict=True))
    width = usual_width(row for row, (start, end) in spans if end - start == 1)
    width = width if width > 1 else usual_width(quoted.cells)
    joined = [
        (row, plain.cells[start:end])
        for row, (start, end) in spans
        if end - start > 1 or len(row) != len(plain.cells[start])
    ]
    if not joined or any(len(row) != width for row, _ in joined):
        return None
    # A speech that opens on one line and closes on a later one would swallow whole rows.
    whole = min(width, usual_width(plain.cells))
    swallows = any(
        b"\t" in b"".join(row) and sum(len(part) >= whole for part in parts) > 1
        for row, parts in joined
    )
    return None if swallows and not any(b'""' in line for line in lines) else quoted
