"""Which format a file has. Its content says so, since a pipe has no name."""

import re
from enum import Enum

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import BinaryFile


class Kind(Enum):
    TABLE = "a table"
    JSON_LINES = "JSON Lines"
    TMX = "TMX"
    XLIFF = "XLIFF"
    PO = "PO"
    MO = "MO"


_HEAD_BYTES = 1 << 20
_MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_PO = re.compile(rb'(?:\s++|#[^\r\n]*+)*+msg(?:id|ctxt)\s*"')
_XML_ROOT = re.compile(
    rb"(?P<prolog>(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*+)?>|\s++)*+)"
    rb"<(?:[\w.-]++:)?(?P<root>[\w.-]++)",
    re.DOTALL | re.IGNORECASE,
)
# Faulty JSON, as below a comment or in Python's quotes, must not pass for CSV.
_JSON_OBJECT = re.compile(
    rb"""(?:(?:#|//|```).*+\s++)*+\{\s*+(?:["'][^"'\n]*+["']\s*+:|\}\s*+\{)"""
)
_JSON_ARRAY = re.compile(rb'\[\s*+(?:\{\s*+"|\[\s*+"|"(?:[^"\\\n]|\\.)*+"\s*+,)')
_EXPORT = "Save or export its pairs as CSV, TSV, TMX or XLIFF."
_UNREAD = {
    b"PK\x03\x04": "a zip archive, as .xlsx, .ods and .docx files are. Unpack it if it is a plain "
    "archive. Or else save its pairs as CSV in UTF-8.",
    b"\xd0\xcf\x11\xe0": "an .xls or .doc file. Save its pairs as CSV in UTF-8.",
    b"%PDF-": "a PDF file. Put its pairs in two columns, and save them as CSV in UTF-8.",
    b"{\\rtf": "an RTF file. Put its pairs in two columns, and save them as CSV in UTF-8.",
    b"PAR1\x15": "a Parquet file. Export it as JSON Lines or CSV.",
    b"SQLite format 3": f"a database, as .sdltm files are. {_EXPORT}",
}


def kind_of(file: BinaryFile) -> Kind:
    """Refuses a format that is known and is not read. Whatever is unknown may be a table."""
    if file.data.startswith(_MO_MAGIC):
        return Kind.MO
    for magic, what in _UNREAD.items():
        if file.data.startswith(magic):
            raise InputError(f"{file.name} is {what}")
    # Every format begins in ASCII, which is the same in any encoding once NULs and marks are gone.
    head = file.data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if _PO.match(head):
        return Kind.PO
    if _JSON_OBJECT.match(head):
        return Kind.JSON_LINES
    if _JSON_ARRAY.match(head):
        raise InputError(
            f"{file.name} holds a JSON array. Write it as JSON Lines, with an object such as "
            """{"source": …, "target": …} on each line. For an array of objects: jq -c '.[]'"""
        )
    if xml := _XML_ROOT.match(head):
        root = xml["root"].decode()
        if root in ("tmx", "xliff"):
            return Kind[root.upper()]
        # A sentence in a table may begin with a tag too, but not with a prolog.
        if xml["prolog"] or root in ("html", "resources"):
            raise InputError(
                f"{file.name} is a <{root}> document, not TMX or XLIFF. {_EXPORT} Give a file for "
                f"each language as {option('source')} and {option('target')}, in plain text."
            )
    return Kind.TABLE
