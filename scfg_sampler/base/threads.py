"""An ordered map over threads, for work that releases the GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from operator import index
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import Any

from scfg_sampler.base._machine import prepare_thread
from scfg_sampler.base.errors import check_range, option
from scfg_sampler.base.memory import OutOfMemoryError
from scfg_sampler.base.resources import available_cores

# Enough that one long item does not leave the other threads idle.
_AHEAD_PER_THREAD = 64


def n_threads(threads: int | None) -> int:
    """The value of a `threads` option, checked. None means all the cores that may be used."""
    if threads is None:
        return available_cores()
    check_range(option("threads"), index(threads), 1, 1024)
    return index(threads)


def map_in_order[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    abandon: Callable[[], None] = lambda: None,
) -> Iterator[Result]:
    """Gives each result as soon as it is ready, even while `items` waits for more input.

    Executor.map would read all of `items` first, which stalls a dialogue over a pipe.
    When no more results are wanted, `abandon` is called to end the work that is under way.
    """
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads, initializer=prepare_thread)
    futures: SimpleQueue[Future[Result] | BaseException | None] = SimpleQueue()
    room = Semaphore(threads * _AHEAD_PER_THREAD)

    def feed() -> None:
        try:
            for item in items:
                room.acquire()
                with _starting_threads():
                    futures.put(pool.submit(function, item))
            futures.put(None)
        except BaseException as error:
            futures.put(error)

    with _starting_threads():
        Thread(target=feed, daemon=True).start()
    try:
        while future := futures.get():
            if isinstance(future, BaseException):
                raise future
            yield future.result()
            room.release()
    finally:
        abandon()
        pool.shutdown(cancel_futures=True)
        room.release()


@contextmanager
def thread_map(
    threads: int,
) -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]]:
    """A map for many short rounds of work, whose threads last from one round to the next."""
    with ThreadPoolExecutor(threads, initializer=prepare_thread) as pool:

        def each(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
            with _starting_threads():
                results = (map if threads == 1 else pool.map)(function, items)
            return list(results)

        yield each


@contextmanager
def _starting_threads() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "start new thread" not in str(error):
            raise
        raise OutOfMemoryError(
            "the limit on this process's memory or threads leaves no room for another thread. "
            "Use fewer threads, or raise the limit."
        ) from error
