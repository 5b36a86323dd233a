"""Reading users' text, and writing files that appear whole or not at all."""

import codecs
import hashlib
import io
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from scfg_sampler.base.errors import InputError

PathLike = str | os.PathLike[str]

PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
_BLOCK_BYTES = 1 << 18  # small enough to be parsed from the processor's cache
_STANDARD_STREAMS = {Path("/dev/stdout"): 1, Path("/dev/stderr"): 2}


@dataclass(frozen=True)
class TextFile:
    """A file's text as UTF-8, and the SHA-256 of the file as it is stored."""

    name: str
    utf8: bytes
    sha256: str


def read_text(path: PathLike, encoding: str | None = "utf-8") -> TextFile:
    """Reads a plain or compressed file, or a pipe. None is UTF-8 where no option can change it."""
    name = os.fspath(path)
    with open_input(path) as file:
        stored = file.read()
    with _unpacking(io.BytesIO(stored), name) as stream:
        data = stream.read()
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"--encoding {encoding} is unknown: try utf-8 or latin-1") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        or_else = ", or name its encoding with --encoding" if encoding else ""
        raise InputError(
            f"{name}, line {line}: the text is not {encoding or 'utf-8'} "
            f"(byte 0x{data[error.start]:02X}). Save it as UTF-8{or_else}."
        ) from None
    if "\n" not in text and "\r" in text.strip():
        raise lone_returns(name)
    return TextFile(name, text.encode(), hashlib.sha256(stored).hexdigest())


def read_blocks(path: PathLike) -> Generator[bytes, None, None]:
    """A plain or compressed file too large to hold, as runs of whole lines that end with LF."""
    name = os.fspath(path)
    with open_input(path) as file, _unpacking(file, name) as stream:
        block = (stream.read(_BLOCK_BYTES) + stream.readline()).removeprefix(codecs.BOM_UTF8)
        if b"\n" not in block and b"\r" in block.strip():
            raise lone_returns(name)
        if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"{name}, line 1: the text is UTF-16. Save it as UTF-8.")
        while block:
            yield block if block.endswith(b"\n") else block + b"\n"
            block = stream.read(_BLOCK_BYTES) + stream.readline()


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
    except (MemoryError, InputError):
        raise
    except Exception as error:  # each decompressor has exceptions of its own
        raise InputError(f"{name} cannot be unpacked ({error}). Copy it again.") from None


def lone_returns(name: str) -> InputError:
    return InputError(f"{name}, line 1: lines end with CR alone. Save it with LF or CRLF.")


def is_stream(path: PathLike) -> bool:
    """Whether `path` is a pipe, a device or an open descriptor, which cannot be replaced."""
    given = Path(path)
    return _descriptor(given) is not None or (given.exists() and not given.is_file())


def _descriptor(path: Path) -> int | None:
    is_numbered = str(path.parent) in ("/dev/fd", "/proc/self/fd") and path.name.isdecimal()
    return int(path.name) if is_numbered else _STANDARD_STREAMS.get(path)


def check_output(
    path: PathLike, inputs: Iterable[PathLike | None] = (), option: str = "--out"
) -> None:
    """Refuses, before any work is done, an output that is a folder or one of the `inputs`."""
    out = Path(path)
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give {option} the name of a file.")
    for given in inputs:
        if given and out.is_file() and Path(given).exists() and out.samefile(given):
            raise InputError(f"{out} is an input, and would be overwritten. Give another {option}.")
    folder = next(parent for parent in out.resolve().parents if parent.exists())
    if not is_stream(out) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write in {folder}. Give another {option}.")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` only once they are all on the disk.

    A missing folder is made, a link is followed, and a pipe or device is written as it is.
    """
    if is_stream(path):
        # Opened anew, a redirected descriptor would lose its place in the file.
        number = _descriptor(Path(path))
        with open(path if number is None else os.dup(number), "wb") as stream:  # noqa: PTH123
            yield stream
        return
    final = Path(path).resolve()
    partial = final.with_name(f".{final.name}.partial")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as stream:
            # Wrappers close the stream that they are given, and this one must outlive them.
            with open(stream.fileno(), "wb", closefd=False) as borrowed:
                yield borrowed
            os.fsync(stream.fileno())
        partial.replace(final)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_lines(path: PathLike, lines: Iterable[str]) -> None:
    """As UTF-8, through `packing`."""
    with packing(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


@contextmanager
def packing(path: PathLike) -> Iterator[BinaryIO]:
    """As `replacing`, and compressed if the name ends in .gz, .bz2 or .xz."""
    from xopen import xopen

    suffix = Path(path).suffix
    with replacing(path) as stream:
        if suffix in PACKED_SUFFIXES:
            with xopen(stream, "wb", threads=0, format=suffix[1:]) as packed:
                yield packed
        else:
            yield stream
