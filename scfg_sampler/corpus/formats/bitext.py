"""One file that holds both sides, in whichever layout most of its lines have."""

import re
from collections import Counter

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import TextFile
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.formats.triples import is_a3, parse_a3, parse_comtrans
from scfg_sampler.corpus.links import WrittenLinks
from scfg_sampler.text._tokens import split_tokens
from scfg_sampler.text.columns import Column, line_error

# ||| as a token. With the literal first, the search skips straight to it.
_BARS = re.compile(rb"\|\|\|(?<!\S\|\|\|)(?!\S)")
_LINKS = re.compile(rb"(?:\s*+\d++[-?pP]\d++)++\s*+")
_NAACL_LINK = re.compile(rb"(?:\s*+\d++){3}(?:\s++[SP])?(?:\s++[\d.]++)?\s*+")
_QUOTED = re.compile(rb'\s*+"((?:[^"]++|"")*+)"\s*+')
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
    n_barred = sum(_BARS.search(line) is not None for line in lines)
    n_tabbed = sum(b"\t" in line for line in lines)
    if not n_barred and not n_tabbed:
        raise line_error(
            text.name,
            0,
            "expected 'source ||| target ||| links', with a space on each side of |||, or the "
            "same with tabs, or a comtrans or GIZA++ A3 file.",
        )
    if n_barred >= n_tabbed:
        return _from_fields(text.name, list(map(_BARS.split, lines)), " ||| ")
    return _from_fields(text.name, _unquoted([line.split(b"\t") for line in lines]), "<tab>")


def _most_match(pattern: re.Pattern[bytes], lines: list[bytes]) -> bool:
    filled = list(filter(bytes.strip, lines))
    return 2 * sum(map(bool, map(pattern.fullmatch, filled))) > len(filled)


def _unquoted(rows: list[list[bytes]]) -> list[list[bytes]]:
    """Without the quoting of spreadsheets and CSV libraries, if every quotation mark is theirs."""
    marked = [field for row in rows for field in row if b'"' in field]
    if not marked or not all(map(_QUOTED.fullmatch, marked)):
        return rows
    # A sentence may itself begin and end with a mark, but a writer would then have doubled it.
    is_all_marked = all(b'"' in field or not field.strip() for row in rows for field in row)
    if not is_all_marked and not any(b'""' in field for field in marked):
        return rows
    return [[f.strip()[1:-1].replace(b'""', b'"') if b'"' in f else f for f in row] for row in rows]


def _from_fields(file: str, rows: list[list[bytes]], separator: str) -> ParallelText:
    sizes = Counter(map(len, rows))
    n_fields = 2 if sizes[2] > sum(n for size, n in sizes.items() if size > 2) else 3
    for line, row in enumerate(rows):
        # A blank line is an empty pair, and blank fields at the end are a spreadsheet's padding.
        if len(row) != n_fields:
            if b"".join(row[n_fields:] if len(row) > n_fields else row).strip():
                raise line_error(file, line, _wrong_fields(len(row), n_fields, separator))
            row += [b""] * n_fields
    fields = [b"\n".join([row[field] for row in rows]) + b"\n" for field in range(n_fields)]
    source, target = (Column(file, *split_tokens(field)) for field in fields[:2])
    if n_fields == 2 or fields[2].isspace():
        return ParallelText(source, target)
    return ParallelText(source, target, WrittenLinks.from_pharaoh(file, fields[2]))


def _wrong_fields(n_found: int, n_fields: int, separator: str) -> str:
    if n_found > n_fields:
        remedy = (
            f"If {separator.strip()} is in the text, use {option('source')}, {option('target')} "
            f"and {option('alignment')}."
        )
    elif separator == "<tab>":
        remedy = "Write them all, with a tab between them."
    else:
        remedy = "Write them all, with a space on each side of |||, or with tabs in its place."
    layout = separator.join(_FIELDS[:n_fields])
    return f"expected {n_fields} fields, '{layout}', not {n_found}. {remedy}"
