"""Ranks over MPI. Importing this module starts MPI, so only `launcher` does."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from mpi4py import MPI
from mpi4py.util import pkl5

from scfg_sampler.base.arrays import Bytes
from scfg_sampler.sampling.ranks import Ranks

# What a rank receives at once. MPI's counts and displacements are 32-bit integers.
MAX_PIECE_BYTES = 1 << 26


def _wait(is_done: Callable[[], object]) -> None:
    # MPI's own waits spin, and with more ranks than cores that starves the rank being waited for.
    start = time.perf_counter()
    while not is_done():
        time.sleep(min((time.perf_counter() - start) / 16, 0.005))


class MpiRanks(Ranks):
    """The processes of an MPI communicator."""

    def __init__(self, comm: MPI.Intracomm) -> None:
        self.comm = comm
        self.rank, self.size = comm.rank, comm.size
        self.is_mid_job = False
        """Whether other ranks wait for this one in a job, so that leaving it would hang them."""
        # pkl5 sends arrays without copying them, and at any size.
        self._objects = pkl5.Intracomm(comm)

    @contextmanager
    def team(self, most: int, assist: Callable[[Ranks], object]) -> Iterator[Ranks]:
        self.is_mid_job = True
        self.all_gather((most, assist))
        comm = self._split(most)
        yield MpiRanks(comm)
        comm.Free()
        self.is_mid_job = False

    def serve(self) -> None:
        """On a rank other than 0: takes part in each run that rank 0 starts, until `dismiss`."""
        no_order: Any = None
        while order := self.all_gather(no_order)[0]:
            most, assist = order
            comm = self._split(most)
            if self.rank < most:
                assist(MpiRanks(comm))
            comm.Free()

    def dismiss(self) -> None:
        """On rank 0: tells the other ranks that no more runs will come."""
        self.all_gather(None)

    def abort(self, status: int) -> None:
        self.comm.Abort(status)

    def scatter[T](self, make: Callable[[int], T] | None) -> T:
        if make is None:
            return cast("T", self._receive(0))
        for rank in range(1, self.size):
            self._send(make(rank), rank)
        return make(0)

    def broadcast[T](self, item: T | None) -> T:
        _wait(self.comm.Ibarrier().Test)
        return cast("T", self._objects.bcast(item))

    def all_to_all[T](self, make: Callable[[int], T]) -> Iterator[tuple[int, T]]:
        yield self.rank, make(self.rank)
        for shift in range(1, self.size):
            to, origin = (self.rank + shift) % self.size, (self.rank - shift) % self.size
            item = make(to)
            _wait(self.comm.Ibarrier().Test)
            item = self._objects.sendrecv(item, to, source=origin)
            yield origin, item
            del item

    def gather[T](self, make: Callable[[], T]) -> Iterator[T]:
        if self.rank:
            self._send(make(), 0)
            return
        yield make()
        for rank in range(1, self.size):
            yield self._receive(rank)

    def all_gather[T](self, item: T) -> list[T]:
        parts = self._all_gather_bytes(np.frombuffer(MPI.pickle.dumps(item), np.uint8), 1)
        joined = [b"".join(pieces) for pieces in zip(*parts, strict=True)]
        return [MPI.pickle.loads(data) for data in joined]

    def exchange(self, buffer: Bytes, unit: int) -> Iterator[Bytes]:
        for pieces in self._all_gather_bytes(buffer, unit):
            yield from (piece for rank, piece in enumerate(pieces) if rank != self.rank)

    def _all_gather_bytes(self, buffer: Bytes, unit: int) -> Iterator[list[Any]]:
        """In each round, the next piece of every rank's buffer."""
        own_size, sizes = np.array([len(buffer)], np.int64), np.empty(self.size, np.int64)
        _wait(self.comm.Iallgather(own_size, sizes).Test)
        step = max(MAX_PIECE_BYTES // self.size // unit, 1) * unit
        for start in range(0, sizes.max(), step):
            counts = np.clip(sizes - start, 0, step)
            piece, received = buffer[start : start + step], np.empty(counts.sum(), np.uint8)
            _wait(self.comm.Iallgatherv(piece, (received, counts.tolist())).Test)
            yield np.split(received, np.cumsum(counts[:-1]))

    def _split(self, most: int) -> MPI.Intracomm:
        return cast("MPI.Intracomm", self.comm.Split(int(self.rank < most), self.rank))

    def _send(self, item: object, rank: int) -> None:
        # The receiver says when it is ready, so that neither side spins in the transfer.
        _wait(lambda: self.comm.iprobe(rank))
        self.comm.recv(source=rank)
        self._objects.send(item, rank)

    def _receive(self, rank: int) -> Any:
        self.comm.send(None, rank)
        _wait(lambda: self.comm.iprobe(rank))
        return self._objects.recv(source=rank)
