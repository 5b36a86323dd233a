"""An ordered map over threads, for work that releases the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough that one long item does not leave the other threads idle.
_AHEAD_PER_THREAD = 64


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
