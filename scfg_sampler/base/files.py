"""Reading users' text, and writing files that appear whole or not at all."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from scfg_sampler.base.errors import InputError

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class TextFile:
    """A file's text as UTF-8, and the SHA-256 of the file as it is stored."""

    name: str
    utf8: bytes
    sha256: str


def read_text(path: PathLike, encoding: str = "utf-8") -> TextFile:
    """Reads a plain or compressed file, or a pipe."""
    name = os.fspath(path)
    try:
        stored = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}. Check the path.") from None
    try:
        with xopen(io.BytesIO(stored), "rb", threads=0) as stream:
            data = stream.read()
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has exceptions of its own
        raise InputError(f"{name} cannot be unpacked ({error}). Copy it again.") from None
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"--encoding {encoding} is unknown: try utf-8 or latin-1") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: the text is not {encoding} (byte 0x{data[error.start]:02X}). "
            "Save it as UTF-8, or name its encoding with --encoding."
        ) from None
    if "\n" not in text and "\r" in text.strip():
        raise InputError(f"{name}, line 1: lines end with CR alone. Save it with LF or CRLF.")
    return TextFile(name, text.encode(), hashlib.sha256(stored).hexdigest())


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` only once they are all on the disk."""
    final = Path(path)
    partial = final.with_name(f".{final.name}.partial")
    try:
        with partial.open("wb") as stream:
            # Wrappers close the stream that they are given, and this one must outlive them.
            with open(stream.fileno(), "wb", closefd=False) as borrowed:
                yield borrowed
            os.fsync(stream.fileno())
        partial.replace(final)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(final)) from error
    finally:
        partial.unlink(missing_ok=True)
