"""Running a command, and measuring its time and memory."""

import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

MPIRUN = shutil.which("mpirun", path=Path(sys.executable).parent) or "mpirun"


class Usage(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    megabytes: float


def scfg(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "scfg_sampler", *map(str, arguments)]


def measure(command: list[str], **options) -> Usage:
    """Runs a command. The options go to `subprocess.Popen`."""
    start = time.perf_counter()
    process = subprocess.Popen(command, **{"stderr": subprocess.DEVNULL, **options})
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Usage(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes(usage))


def megabytes(usage: resource.struct_rusage) -> float:
    """The peak memory."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
