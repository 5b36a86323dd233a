"""What the scripts that sample have in common: their options, and starting `scfg` on ranks."""

import argparse
import subprocess
import sys
from pathlib import Path

from scripts.corpora import ROOT, add_data_argument, corpus_options
from scripts.processes import MPIRUN, scfg

DOCS = ROOT / "docs"


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--runs", type=Path, required=True, help="keeps what is made; finished work is reused")
    add("--mpirun", default=MPIRUN)
    add_data_argument(parser)


def run_on_corpus(
    arguments: argparse.Namespace, n_ranks: int, command: str, corpus: str, *options: object
) -> None:
    """Runs a command of `scfg`, under mpirun if `n_ranks` is above 1, and exits if it fails."""
    launcher = [arguments.mpirun, "-n", str(n_ranks)] if n_ranks > 1 else []
    words = scfg(command, *corpus_options(arguments.data, corpus), *options)
    done = subprocess.run([*launcher, *words], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr or f"scfg {command} failed with status {done.returncode}")
