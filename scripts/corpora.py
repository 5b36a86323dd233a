"""What the scripts share: where the corpora lie, how a run is kept, and how a command is timed."""

import argparse
import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
DOCS = Path(__file__).resolve().parents[1] / "docs"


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


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    """Those that `finished_run` reads."""
    add = parser.add_argument
    add("--runs", type=Path, required=True, help="keeps what is made; finished runs are reused")
    add("--mpirun", default=shutil.which("mpirun", path=Path(sys.executable).parent) or "mpirun")
    add_data_argument(parser)


def finished_run(
    arguments: argparse.Namespace,
    corpus: str,
    schedule: str,
    n_ranks: int,
    iters: int,
    seed: int = 0,
) -> Path:
    """The folder of a sampling run, which is made or finished if need be."""
    folder = arguments.runs / f"{corpus}-{schedule}-{n_ranks}ranks-{iters}iters-seed{seed}"
    record = folder / "run.json"
    if not (record.exists() and json.loads(record.read_bytes())["finished"]):
        print(f"sampling {folder}", file=sys.stderr)
        launcher = [arguments.mpirun, "-n", str(n_ranks)] if n_ranks > 1 else []
        options = [f"--schedule={schedule}", f"--iters={iters}", f"--seed={seed}", "--resume"]
        command = scfg("sample", *corpus_options(arguments.data, corpus), *options, "--out", folder)
        done = subprocess.run([*launcher, *command], stderr=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(done.stderr or f"{folder} failed with status {done.returncode}")
    return folder


def training_files(data: Path, name: str) -> list[Path]:
    _, source, target = name.split("-")
    return [data / name / f"train.{part}.gz" for part in (source, target, "align")]


def first_pairs(data: Path, name: str, n_pairs: int, folder: Path) -> list[Path]:
    """Plain files of them, for a peer."""
    files = [folder / part for part in ("source", "target", "alignment")]
    for packed, file in zip(training_files(data, name), files, strict=True):
        with gzip.open(packed) as lines:
            file.write_bytes(b"".join(islice(lines, n_pairs)))
    return files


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


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    print(f"## {title}\n", *lines, "", sep="\n", flush=True)


def megabytes(usage: resource.struct_rusage) -> float:
    """The peak memory."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
