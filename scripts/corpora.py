"""What the scripts share: where the corpora lie, and how a command is timed."""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Usage(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    megabytes: float


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        default=DEFAULT_DATA,
        help="holds a folder NAME-SRC-TGT for each corpus, with train.{SRC,TGT,align}.gz",
    )


def training_files(data: Path, name: str) -> list[Path]:
    _, source, target = name.split("-")
    return [data / name / f"train.{part}.gz" for part in (source, target, "align")]


def corpus_options(data: Path, name: str) -> list[str]:
    source, target, alignment = training_files(data, name)
    return [f"--source={source}", f"--target={target}", f"--alignment={alignment}"]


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
