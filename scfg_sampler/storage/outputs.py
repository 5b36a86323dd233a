"""Output files, which appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import BinaryIO

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike

PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_OTHER_PACKINGS = ".7z .br .bz .bzip2 .gzip .lz .lz4 .lzma .lzo .rar .tar .tgz .z .zip .zstd"
_STANDARD_STREAMS = {Path("/dev/stdout"): 1, Path("/dev/stderr"): 2}
_NAME_IN_PARTIAL = 40
"""Characters of a name that its partial file keeps, so that the longest name still has one."""


def is_stream(path: PathLike) -> bool:
    """Whether `path` is a pipe, a device or an open descriptor, which cannot be replaced."""
    given = Path(path)
    return _descriptor(given) is not None or (given.exists() and not given.is_file())


def check_output(
    path: PathLike, inputs: Iterable[PathLike | None] = (), keyword: str = "out"
) -> None:
    """Refuses, before any work is done, an output that cannot be written or is among `inputs`."""
    out, name = Path(path), option(keyword)
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give {name} the name of a file.")
    for given in inputs:
        if given and out.is_file() and Path(given).exists() and out.samefile(given):
            raise InputError(f"{out} is an input, and would be overwritten. Give another {name}.")
    folder = next(parent for parent in out.resolve().parents if parent.exists())
    if not is_stream(out) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write in {folder}. Give another {name}.")
    compression(out)


def compression(path: PathLike) -> str | None:
    """The one of `PACKED_SUFFIXES` that the name ends in. One that we cannot write is refused."""
    suffix = Path(path).suffix.lower()
    if suffix in _OTHER_PACKINGS.split():
        raise InputError(
            f"{path}: {suffix} files cannot be written. To compress it, end the name with one of "
            f"{', '.join(PACKED_SUFFIXES)}."
        )
    return suffix if suffix in PACKED_SUFFIXES else None


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` only once they are all on the disk.

    The file keeps its mode. A missing folder is made, a link is followed, and a pipe or device is
    written as it is. Of writers that overlap, the last to finish leaves its whole file.
    """
    if is_stream(path):
        # Opened anew, a redirected descriptor would lose its place in the file.
        number = _descriptor(Path(path))
        with open(path if number is None else os.dup(number), "wb") as stream:  # noqa: PTH123
            yield stream
        return
    final = Path(path).resolve()
    partial = final.with_name(f".{final.name[:_NAME_IN_PARTIAL]}.{secrets.token_hex(4)}.partial")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        # Private from the start, for a reader that opens it now could read all that comes later.
        mode = 0o600 if final.exists() else 0o666
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            # Wrappers close the stream that they are given, and this one must outlive them.
            with open(stream.fileno(), "wb", closefd=False) as borrowed:
                yield borrowed
            os.fsync(stream.fileno())
        copy_access(final, partial)
        partial.replace(final)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def copy_access(old: Path, new: Path) -> None:
    """Gives `new` the mode and the group of `old`, if there is such a file."""
    # Some file systems have no modes, and only a member can give a file to a group.
    with suppress(OSError):
        os.chown(new, -1, old.stat().st_gid)
    with suppress(OSError):
        shutil.copymode(old, new)


def remove_partials(path: Path) -> None:
    """Deletes what killed writers of `path` have left. No other may be writing it now."""
    for partial in path.parent.glob(f".{escape(path.name[:_NAME_IN_PARTIAL])}.*partial"):
        partial.unlink(missing_ok=True)


@contextmanager
def packing(path: PathLike) -> Iterator[BinaryIO]:
    """As `replacing`, and compressed as the name's suffix says."""
    from xopen import xopen

    suffix = compression(path)
    with replacing(path) as stream:
        if suffix:
            with xopen(stream, "wb", threads=0, format=suffix[1:]) as packed:
                yield packed
        else:
            yield stream


def write_lines(path: PathLike, lines: Iterable[str]) -> None:
    """As UTF-8, through `packing`."""
    with packing(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def _descriptor(path: Path) -> int | None:
    is_numbered = str(path.parent) in ("/dev/fd", "/proc/self/fd") and path.name.isdecimal()
    return int(path.name) if is_numbered else _STANDARD_STREAMS.get(path)
