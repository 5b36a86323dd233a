"""Putting off SIGINT and SIGTERM until work can be saved."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# A launcher may pass one signal on twice, so only a later one means that the user insists.
_REPEAT_SECONDS = 1


class Stopped(KeyboardInterrupt):
    """A signal ended a job, after its work was saved. The message says how to go on."""

    def __init__(self, message: str, signal_number: int) -> None:
        super().__init__(message)
        self.signal_number = signal_number


@contextmanager
def deferred_signals(enabled: bool = True) -> Iterator[list[int]]:
    """A list that gets the number of each signal. A second Ctrl-C interrupts as usual."""
    received: list[int] = []
    first_time = 0.0

    def note(number: int, _: object) -> None:
        nonlocal first_time
        if not received:
            first_time = time.monotonic()
        elif number == signal.SIGINT and time.monotonic() > first_time + _REPEAT_SECONDS:
            raise KeyboardInterrupt
        received.append(number)

    # Python lets only the main thread handle signals.
    enabled &= threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if enabled else ()
    before = {number: signal.signal(number, note) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
