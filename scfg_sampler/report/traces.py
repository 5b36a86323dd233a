"""A run's trace, with what its run.json says of the chain."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, read_text
from scfg_sampler.folders.experiment import ExperimentFolder
from scfg_sampler.folders.folder import require_kind
from scfg_sampler.folders.run import RunFolder

COLUMNS = ("iteration", "log_likelihood", "rule_tokens", "rule_types", "seconds")
_COUNTS = ("iteration", "rule_tokens", "rule_types")
# These change where a chain stops or what is averaged from it, but none of its states.
_NOT_OF_THE_CHAIN = ("iters", "average_every", "max_scope", "rules")


class NoTraceYet(InputError):
    """The run has begun, but has not written its first row."""


class CorpusIdentity(NamedTuple):
    sha256: str
    n_pairs: int
    file: str
    """The first input as the user named it; empty for the demo or a corpus made in Python."""


@dataclass(frozen=True, eq=False)
class Trace:
    name: str
    columns: dict[str, NDArray[np.float64]] = field(repr=False)
    settings: dict[str, Any] = field(default_factory=dict)
    """Those that shape the chain, and `ranks`. A bare trace has none, and no corpus."""
    corpus: CorpusIdentity | None = None
    files: tuple[Path, ...] = ()

    @property
    def last_iteration(self) -> int:
        return int(self.columns["iteration"][-1])


def read_trace(run: PathLike) -> Trace:
    """Reads a run folder, finished or not, or a trace file."""
    name, given = os.fspath(run), Path(run)
    folder = RunFolder(given if given.is_dir() else given.parent)
    table = folder.trace if given.is_dir() else given
    is_of_run = table == folder.trace and folder.exists()
    if is_of_run and not table.exists():
        raise NoTraceYet(f"{name} has no trace yet. Try again once the run is sampling.")
    if given.is_dir() and not table.exists():
        require_kind(given, RunFolder)
    columns = _read_columns(table)
    if not is_of_run:
        return Trace(name, columns, files=(table,))
    record = folder.read_record()
    unused = (*_NOT_OF_THE_CHAIN, "exchanges") if record.n_ranks == 1 else _NOT_OF_THE_CHAIN
    settings = {key: value for key, value in asdict(record.settings).items() if key not in unused}
    file = next((each.path for each in record.inputs.values()), "")
    corpus = CorpusIdentity(record.corpus_digest, record.n_pairs, file)
    return Trace(name, columns, settings | {"ranks": record.n_ranks}, corpus, tuple(folder.files()))


def find_traces(path: PathLike) -> list[Trace]:
    """As `read_trace`, and an experiment's folder gives one for each system that was sampled."""
    if not (experiment := ExperimentFolder(path)).exists():
        return [read_trace(path)]
    # From the manifest, which also has the systems that are not yet finished.
    runs = [file.parent for file in experiment.files() if file.name in RunFolder.marks]
    if not runs:
        raise InputError(f"{path} has no sampled system, so there is no trace to plot")
    return [read_trace(run) for run in runs]


def read_traces(runs: Sequence[PathLike | Trace]) -> list[Trace]:
    """Reads those that are paths."""
    if isinstance(runs, str | os.PathLike | Trace):
        runs = [runs]
    return [t for run in runs for t in ([run] if isinstance(run, Trace) else find_traces(run))]


def _read_columns(path: Path) -> dict[str, NDArray[np.float64]]:
    lines = read_text(path).utf8.decode().split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if line.strip()] or [1]
    header, *rows = (lines[number - 1] for number in numbers)

    def mistake(index: int, cause: str) -> InputError:
        return InputError(
            f"{path}, line {numbers[index]}: {cause}. Give trace.tsv as scfg-sample wrote it."
        )

    names = [name.strip().strip('"').lower() for name in header.split("\t")]
    for name in COLUMNS:
        if name not in names:
            raise mistake(0, f"the header, split at tabs, has no column {name}")
    if not rows:
        raise mistake(0, "no rows follow the header")
    places = [names.index(name) for name in COLUMNS]

    def parse(some: list[str]) -> NDArray[np.float64] | None:
        try:
            table = np.loadtxt(
                some, delimiter="\t", usecols=places, ndmin=2, comments=None, quotechar='"'
            )
        except ValueError:
            return None
        counts = table[:, [COLUMNS.index(name) for name in _COUNTS]]
        return table if np.isfinite(table).all() and (counts == counts.round()).all() else None

    if (table := parse(rows)) is None:
        index = next(index for index, row in enumerate(rows, 1) if parse([row]) is None)
        raise mistake(index, f"a number is missing or malformed in {rows[index - 1][:80]!r}")
    columns = dict(zip(COLUMNS, table.T, strict=True))
    if len(backward := np.flatnonzero(np.diff(columns["iteration"]) <= 0)):
        raise mistake(int(backward[0]) + 2, "the iteration is not above the one before it")
    return columns
