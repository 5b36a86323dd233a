"""Reading users' files, plain or compressed."""

import codecs
import hashlib
import io
import os
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from scfg_sampler.base.errors import InputError, option

PathLike = str | os.PathLike[str]

_BLOCK_BYTES = 1 << 18  # small enough to be parsed from the processor's cache
# At the start of a line. The mark comes first in the pattern, since that makes the search fast.
_BYTE_ORDER_MARKS = re.compile(b"%b(?<![^\n]...)(?:%b)*" % (codecs.BOM_UTF8, codecs.BOM_UTF8))


@dataclass(frozen=True)
class TextFile:
    """A file's text as UTF-8, and the SHA-256 of the file as it is stored."""

    name: str
    utf8: bytes
    sha256: str


@dataclass(frozen=True)
class BinaryFile:
    """A file's bytes once unpacked, and the SHA-256 of the file as it is stored."""

    name: str
    data: bytes
    sha256: str


def read_text(path: PathLike, encoding: str | None = "utf-8") -> TextFile:
    """Reads a plain or compressed file, or a pipe.

    An `encoding` of None is UTF-8, for a kind of file whose encoding the user cannot choose.
    """
    return as_text(read_binary(path), encoding)


def read_binary(path: PathLike) -> BinaryFile:
    """Reads a plain or compressed file, or a pipe, for a format that may name its own encoding."""
    name = os.fspath(path)
    with open_input(path) as file:
        stored = file.read()
    with _unpacking(io.BytesIO(stored), name) as stream:
        return BinaryFile(name, stream.read(), hashlib.sha256(stored).hexdigest())


def as_text(file: BinaryFile, encoding: str | None) -> TextFile:
    or_else = f", or name its encoding with {option('encoding')}" if encoding else ""
    text = decoded(file, encoding or "utf-8", f"Save it as UTF-8{or_else}.")
    return TextFile(file.name, without_byte_order_marks(text.encode()), file.sha256)


def decoded(file: BinaryFile, encoding: str, remedy: str) -> str:
    """The text with any byte-order marks. `remedy` is for a file that is in another encoding."""
    try:
        text = file.data.decode(encoding)
    except LookupError:
        raise InputError(
            f"{option('encoding', encoding)} is unknown: try utf-8 or latin-1"
        ) from None
    except UnicodeDecodeError as error:
        line = file.data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{file.name}, line {line}: the text is not {encoding} "
            f"(byte 0x{file.data[error.start]:02X}). {remedy}"
        ) from None
    if _is_full_of_nuls(text):
        raise InputError(
            f"{file.name}, line 1: the text is full of NULs, so it is not {encoding} but perhaps "
            f"utf-16-le or utf-16-be. {remedy}"
        )
    if "\n" not in text and "\r" in text.strip():
        raise lone_returns(file.name)
    return text


def _is_full_of_nuls(text: str) -> bool:
    """Whether it is UTF-16 or UTF-32 read a byte at a time. A stray NUL is part of a word."""
    if "\0" not in text:
        return False
    # In any script, one half of each newline and of each space is a NUL.
    n_breaks = text.count("\n") + text.count(" ")
    n_wide = max(text.count("\n\0") + text.count(" \0"), text.count("\0\n") + text.count("\0 "))
    return text.count("\0") > 1 and (2 * n_wide > n_breaks or 3 * text.count("\0") > len(text))


def read_blocks(path: PathLike) -> Generator[bytes]:
    """A plain or compressed file too large to hold, as runs of whole lines that end with LF."""
    name = os.fspath(path)
    with open_input(path) as file, _unpacking(file, name) as stream:

        def next_block() -> bytes:
            return without_byte_order_marks(stream.read(_BLOCK_BYTES) + stream.readline())

        block = next_block()
        if b"\n" not in block and b"\r" in block.strip():
            raise lone_returns(name)
        has_mark = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if has_mark or _is_full_of_nuls(block.decode("latin-1")):
            raise InputError(f"{name}, line 1: the text is UTF-16. Save it as UTF-8.")
        while block:
            yield block if block.endswith(b"\n") else block + b"\n"
            block = next_block()


def without_byte_order_marks(lines: bytes) -> bytes:
    """UTF-8 text less the marks that begin its lines. Joined files have one for each part."""
    return _BYTE_ORDER_MARKS.sub(b"", lines)


def open_input(path: PathLike) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {error.strerror}. Check the path.") from None


@contextmanager
def _unpacking(file: BinaryIO, name: str) -> Iterator[BinaryIO]:
    from xopen import xopen  # slow to import, and --help has no need of it

    try:
        with xopen(file, "rb", threads=0) as stream:
            yield stream
    except MemoryError, InputError:
        raise
    except Exception as error:  # each decompressor has exceptions of its own
        raise InputError(f"{name} cannot be unpacked ({error}). Copy it again.") from None


def lone_returns(name: str) -> InputError:
    return InputError(f"{name}, line 1: lines end with CR alone. Save it with LF or CRLF.")
