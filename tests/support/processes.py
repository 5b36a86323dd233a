"""The commands as real processes, alone or under mpirun."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

SAMPLE = [sys.executable, "-m", "scfg_sampler", "sample"]


def mpirun(n_ranks):
    """What to put before a command. For 0 ranks, nothing."""
    if n_ranks == 0:
        return []
    launcher = shutil.which("mpirun", path=Path(sys.executable).parent)
    if launcher is None:
        pytest.skip("the mpich package is not installed")
    return [launcher, "-n", str(n_ranks)]


def run(*command, **options):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=120, **options
    )


def start(*command):
    return subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True)


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.0005)


def write_bitext(corpus, path):
    lines = (
        f"{' '.join(f)} ||| {' '.join(e)} ||| {' '.join(f'{i}-{j}' for i, j in links)}\n"
        for f, e, links in corpus
    )
    path.write_text("".join(lines), "utf-8")
    return path
