"""Running out of memory, as an error that gives the cause and a remedy."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scfg_sampler.base._machine import prepare_thread
from scfg_sampler.base.resources import available_memory

_RESERVE_BYTES = 4 << 20
# Given up when memory runs out, which leaves room to report it. Its pages are never touched.
_reserve: list[bytes] = []


class OutOfMemoryError(MemoryError):
    """Its message is for the user, where a bare MemoryError says `std::bad_alloc` or nothing."""


@contextmanager
def explaining_memory(doing: str, remedy: str) -> Iterator[None]:
    """Within the block, a MemoryError says that it came while `doing`, and gives the `remedy`."""
    prepare_thread()
    try:
        if not _reserve:
            _reserve.append(bytes(_RESERVE_BYTES))
        yield
    except OutOfMemoryError:
        raise
    except MemoryError as error:
        _reserve.clear()
        limit = ""
        with suppress(MemoryError):  # another thread may take the room that the reserve left
            limit = f": this process may use {available_memory() / 1e9:.1f} GB"
        raise OutOfMemoryError(
            f"out of memory while {doing}{limit}. {remedy}, or allow the process more."
        ) from error
