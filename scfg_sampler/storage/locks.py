"""One writer at a time in a folder."""

import errno
import fcntl
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scfg_sampler.base.errors import InputError, option

_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other writers out of it. The lock ends with the process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".lock").open("ab")
    except OSError as error:
        raise InputError(
            f"cannot write a run in {folder}: {error.strerror}. Give another {option('out')}."
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _busy(folder) from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        else:
            yield
            return
    with _signed(folder / ".writer"):
        yield


@contextmanager
def _signed(claim: Path) -> Iterator[None]:
    """For a file system without locks, such as some Lustre mounts: a file that names the writer."""
    if claim.exists() and _is_dead(*claim.read_text().rpartition(" ")[::2]):
        claim.unlink(missing_ok=True)
    try:
        with claim.open("x") as stream:
            stream.write(f"{platform.node()} {os.getpid()}")
    except FileExistsError:
        raise _busy(claim.parent, f" If it was killed, delete {claim}.") from None
    try:
        yield
    finally:
        claim.unlink(missing_ok=True)


def _is_dead(host: str, process: str) -> bool:
    """Of a process on another machine there is no telling."""
    if host != platform.node() or not process.isdecimal():
        return False
    try:
        os.kill(int(process), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _busy(folder: Path, more: str = "") -> InputError:
    return InputError(
        f"another run is writing {folder}. Wait for it, or give another {option('out')}.{more}"
    )
