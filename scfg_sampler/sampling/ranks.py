"""The processes that share a run. A serial run is the case of one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scfg_sampler.base.arrays import Bytes


class Ranks:
    """One process alone. All ranks make the same calls in the same order; rank 0 is the root."""

    rank = 0
    size = 1

    @contextmanager
    def team(self, most: int, assist: Callable[[Ranks], object]) -> Iterator[Ranks]:
        """The first `most` ranks, for one run. The root calls this, and the others run `assist`."""
        yield self

    def scatter[T](self, make: Callable[[int], T] | None) -> T:
        """Gives each rank the result of `make(rank)`. Ranks other than the root pass None.

        The root makes and sends them one at a time, to save memory.
        """
        assert make is not None
        return make(0)

    def broadcast[T](self, item: T | None) -> T:
        """Gives every rank the root's item, which may be large. The others pass None."""
        assert item is not None
        return item

    def all_to_all[T](self, make: Callable[[int], T]) -> Iterator[tuple[int, T]]:
        """Each rank's number, with its `make(rank)` for this one. Must be used up."""
        yield 0, make(0)

    def gather[T](self, make: Callable[[], T]) -> Iterator[T]:
        """On the root, each rank's `make()` in turn, and elsewhere nothing. Must be used up."""
        yield make()

    def all_gather[T](self, item: T) -> list[T]:
        """Gives every rank the items of all, in order of rank. They should be small."""
        return [item]

    def exchange(self, buffer: Bytes, unit: int) -> Iterator[Bytes]:
        """The other ranks' buffers, in pieces that are multiples of `unit` bytes."""
        yield from ()


ALONE = Ranks()
