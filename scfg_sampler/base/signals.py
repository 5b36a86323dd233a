"""Putting off the signals that stop a job until its work can be saved."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# SIGUSR1 is for Open MPI's mpirun, which passes it on, but follows the others with SIGKILL.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)

# A launcher may pass one signal on twice, so only a later one means that the user insists.
_REPEAT_SECONDS = 1


class Stopped(KeyboardInterrupt):
    """A signal ended a job, after its work was saved. The message says how to go on."""

    def __init__(self, message: str, signal_number: int) -> None:
        super().__init__(message)
        self.signal_number = signal_number


@contextmanager
def deferred_signals(enabled: bool = True) -> Iterator[list[int]]:
    """Within the block, each of `STOP_SIGNALS` only adds its number to the list that is yielded.

    A second Ctrl-C interrupts as usual.
    """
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
    numbers = STOP_SIGNALS if enabled else ()
    before = {number: signal.signal(number, note) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
