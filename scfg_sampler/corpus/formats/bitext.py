"""One file that holds both sides, in whichever layout most of its lines have."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import TextFile
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.formats.triples import is_a3, parse_a3, parse_comtrans
from scfg_sampler.corpus.links import WrittenLinks
from scfg_sampler.text._tokens import split_tokens
from scfg_sampler.text.columns import Column, line_error
from scfg_sampler.text.formats.rows import BARS, Rows, barred_rows, tabbed_rows

_LINKS = re.compile(rb"(?:\s*+\d++[-?pP]\d++)++\s*+")
_NAACL_LINK = re.compile(rb"(?:\s*+\d++){3}(?:\s++[SP])?(?:\s++[\d.]++)?\s*+")
_FIELDS = ("source", "target", "links")


def parse_bitext(text: TextFile) -> ParallelText:
    if is_a3(text):
        return parse_a3(text)
    lines = text.utf8.split(b"\n")
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines:
        raise InputError(f"{text.name} is empty. Give a file with a sentence pair on each line.")
    if _most_match(_LINKS, lines) or _most_match(_NAACL_LINK, lines):
        raise InputError(
            f"{text.name} holds only links. Give it as {option('alignment')}, and its text as "
            f"{option('source')} and {option('target')}, or as "
            f"{option('path', as_flag='--bitext')}."
        )
    if _most_match(_LINKS, lines[2::3]):
        return parse_comtrans(text)
    n_barred = sum(BARS.search(line) is not None for line in lines)
    n_tabbed = sum(b"\t" in line for line in lines)
    if not n_barred and not n_tabbed:
        raise line_error(
            text.name,
            0,
            "expected 'source ||| target ||| links', with a space on each side of |||, or the "
            "same with tabs, or a comtrans or GIZA++ A3 file. "
            f"For CSV, JSON Lines or a translation memory, give {option('raw', True)}.",
        )
    if n_barred >= n_tabbed:
        return _from_fields(text.name, barred_rows(lines), " ||| ")
    rows = tabbed_rows(lines)
    _refuse_other_columns(text.name, rows)
    return _from_fields(text.name, rows, "<tab>")


def _most_match(pattern: re.Pattern[bytes], lines: list[bytes]) -> bool:
    filled = list(filter(bytes.strip, lines))
    return 2 * sum(map(bool, map(pattern.fullmatch, filled))) > len(filled)


def _refuse_other_columns(file: str, rows: Rows) -> None:
    """Refuses a table whose third column is never links, such as one with ids or credits."""
    thirds = [row[2] if len(row) > 2 else b"" for row in rows.cells]
    is_table = 2 * sum(map(bool, map(bytes.strip, thirds))) > len(thirds)
    if is_table and not any(map(_LINKS.match, thirds)):
        line, third = next(
            each for each in zip(rows.starts, thirds, strict=True) if each[1].strip()
        )
        raise line_error(
            file,
            line,
            f"the third field is {third.decode().strip()[:40]!r}, not links such as 0-0 1-1. "
            + _other_columns(),
        )


def _other_columns() -> str:
    return (
        f"If the table has other columns, give {option('raw', True)} and pick the two of text "
        f"with {option('columns')}."
    )


def _from_fields(file: str, table: Rows, separator: str) -> ParallelText:
    rows = table.cells
    sizes = Counter(map(len, rows))
    n_fields = 2 if sizes[2] > sum(n for size, n in sizes.items() if size > 2) else 3
    for line, row in zip(table.starts, rows, strict=True):
        # A blank line is an empty pair, and blank fields at the end are a spreadsheet's padding.
        if len(row) != n_fields:
            if b"".join(row[n_fields:] if len(row) > n_fields else row).strip():
                raise line_error(file, line, _wrong_fields(len(row), n_fields, separator))
            row += [b""] * n_fields
    fields = [
        b"\n".join([row[field].replace(b"\n", b" ") for row in rows]) + b"\n"
        for field in range(n_fields)
    ]
    places = None if table.starts[-1] == len(rows) - 1 else np.array(table.starts)
    source, target = (Column(file, *split_tokens(field), places) for field in fields[:2])
    if n_fields == 2 or fields[2].isspace():
        return ParallelText(source, target)
    if places is None:
        return ParallelText(source, target, WrittenLinks.from_pharaoh(file, fields[2]))
    return ParallelText(source, target, _links_at(file, fields[2], places))


def _links_at(file: str, field: bytes, places: Integers) -> WrittenLinks:
    """The links of rows that span lines. Each is parsed on its own line, which messages name."""
    lines = [b""] * (int(places[-1]) + 1)
    for place, links in zip(places.tolist(), field.split(b"\n"), strict=False):
        lines[place] = links
    written = WrittenLinks.from_pharaoh(file, b"\n".join(lines))
    pairs = np.searchsorted(places, written.lines).astype(written.pairs.dtype)
    return replace(written, n_pairs=len(places), pairs=pairs)


def _wrong_fields(n_found: int, n_fields: int, separator: str) -> str:
    if n_found > n_fields:
        remedy = (
            f"If {separator.strip()} is in the text, use {option('source')}, {option('target')} "
            f"and {option('alignment')}. {_other_columns()}"
        )
    elif separator == "<tab>":
        remedy = "Write them all, with a tab between them."
    else:
        remedy = "Write them all, with a space on each side of |||, or with tabs in its place."
    layout = separator.join(_FIELDS[:n_fields])
    return f"expected {n_fields} fields, '{layout}', not {n_found}. {remedy}"
