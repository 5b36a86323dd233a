"""One call in another process, for work that holds the GIL.

multiprocessing would run a user's script again, or fork a process that has MPI or threads.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import cast

# Standard input is a file that holds the call. The result goes after it.
_CHILD = """
import pickle
with open(0, "r+b") as file:
    pickle.dump(pickle.load(file)(), file)
"""


@contextmanager
def in_subprocess[Result](call: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Starts the call, and gives a function that waits for its result. The block's end ends it."""
    command = [sys.executable, "-P", "-c", _CHILD]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with TemporaryFile() as file, TemporaryFile() as log:
        n_bytes = file.write(pickle.dumps(call))
        file.seek(0)
        child = subprocess.Popen(command, stdin=file, stdout=log, stderr=log, env=environment)

        def result() -> Result:
            if status := child.wait():
                log.seek(0)
                lines = log.read().decode(errors="replace").splitlines() or [f"status {status}"]
                raise ChildProcessError(f"a second process failed: {lines[-1]}")
            file.seek(n_bytes)
            return cast(Result, pickle.load(file))

        try:
            yield result
        finally:
            child.kill()
            child.wait()
