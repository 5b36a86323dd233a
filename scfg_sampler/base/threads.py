"""An ordered map over threads, for work that releases the GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from operator import index
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import TypeVar

from scfg_sampler.base.errors import check_range, option
from scfg_sampler.base.resources import available_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough that one long item does not leave the other threads idle.
_AHEAD_PER_THREAD = 64


def n_threads(threads: int | None) -> int:
    """The value of a `threads` option, checked. None means all the cores that may be used."""
    if threads is None:
        return available_cores()
    check_range(option("threads"), index(threads), 1, 1024)
    return index(threads)


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Gives each result as soon as it is ready, even while `items` waits for more input.

    Executor.map would read all of `items` first, which stalls a dialogue over a pipe.
    """
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads)
    futures: SimpleQueue[Future[Result] | BaseException | None] = SimpleQueue()
    room = Semaphore(threads * _AHEAD_PER_THREAD)

    def feed() -> None:
        try:
            for item in items:
                room.acquire()
                futures.put(pool.submit(function, item))
            futures.put(None)
        except BaseException as error:
            futures.put(error)

    Thread(target=feed, daemon=True).start()
    try:
        while future := futures.get():
            if isinstance(future, BaseException):
                raise future
            yield future.result()
            room.release()
    finally:
        pool.shutdown(cancel_futures=True)
        room.release()
