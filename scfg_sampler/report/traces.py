"""A run's trace, with what its run.json says of the chain."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike, read_text
from scfg_sampler.folders.experiment import ExperimentFolder
from scfg_sampler.folders.folder import require_kind
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.trace import TraceRow
from scfg_sampler.text.inputs import InputFile

Columns = dict[str, NDArray[np.float64]]

COLUMNS = ("iteration", "log_likelihood", "rule_tokens", "rule_types", "seconds")
_COUNTS = ("iteration", "rule_tokens", "rule_types")
# These change where a chain stops or what is averaged from it, but none of its states.
_NOT_OF_THE_CHAIN = ("iters", "average_every", "max_scope", "rules", "chains", "burn_in")


class NoTraceYet(InputError):
    """The run has begun, but has not written its first row."""


class CorpusIdentity(NamedTuple):
    sha256: str
    n_pairs: int
    file: str
    """The first input as the user named it; empty for the demo or a corpus made in Python."""

    @classmethod
    def of(cls, sha256: str, n_pairs: int, inputs: Mapping[str, InputFile]) -> Self:
        return cls(sha256, n_pairs, next((each.path for each in inputs.values()), ""))


@dataclass(frozen=True, eq=False)
class Trace:
    name: str
    columns: Columns = field(repr=False)
    settings: dict[str, Any] = field(default_factory=dict)
    """Those that shape the chain, and `ranks`. A bare trace has none, and no corpus."""
    corpus: CorpusIdentity | None = None
    files: tuple[Path, ...] = ()

    @property
    def last_iteration(self) -> int:
        return int(self.columns["iteration"][-1])


@runtime_checkable
class Traced(Protocol):
    """What `sample` gives."""

    @property
    def traces(self) -> list[Trace]: ...


RunLike = PathLike | Trace | Traced


def columns_of(rows: Sequence[TraceRow]) -> Columns:
    return dict(zip(COLUMNS, np.array(rows, float).T, strict=False))


def run_traces(
    name: str,
    tables: Sequence[Columns],
    settings: Settings,
    n_ranks: int,
    prior_digest: str | None,
    corpus: CorpusIdentity,
    files: tuple[Path, ...] = (),
) -> list[Trace]:
    """One for each of a run's chains."""
    unused = (*_NOT_OF_THE_CHAIN, "exchanges") if n_ranks == 1 else _NOT_OF_THE_CHAIN
    more = {"ranks": n_ranks} | ({"prior": prior_digest[:8]} if prior_digest else {})
    return [
        Trace(
            _name_of(name, chain, len(tables)),
            columns,
            {k: v for k, v in asdict(settings.of_chain(chain)).items() if k not in unused} | more,
            corpus,
            files,
        )
        for chain, columns in enumerate(tables)
    ]


def _name_of(run: str, chain: int, n_chains: int) -> str:
    return f"{run} (chain {chain})" if n_chains > 1 else run


def read_chains(run: PathLike) -> list[Trace]:
    """Reads a run folder, finished or not, or a trace file."""
    name, given = os.fspath(run), Path(run)
    folder = RunFolder(given if given.is_dir() else given.parent)
    table = folder.trace if given.is_dir() else given
    is_of_run = table == folder.trace and folder.exists()
    if is_of_run and not table.exists():
        raise NoTraceYet(f"{name} has no trace yet. Try again once the run is sampling.")
    if given.is_dir() and not table.exists():
        require_kind(given, RunFolder)
    tables = _read_columns(table)
    if not is_of_run:
        return [
            Trace(_name_of(name, chain, len(tables)), columns, files=(table,))
            for chain, columns in enumerate(tables)
        ]
    record = folder.read_record()
    corpus = CorpusIdentity.of(record.corpus_digest, record.n_pairs, record.inputs)
    facts = record.settings, record.n_ranks, record.prior_digest
    return run_traces(name, tables, *facts, corpus, tuple(folder.files()))


def read_trace(run: PathLike) -> Trace:
    """That of the first chain."""
    return read_chains(run)[0]


def find_traces(path: PathLike) -> list[Trace]:
    """As `read_chains`, and an experiment's folder gives those of each system that was sampled."""
    if not (experiment := ExperimentFolder(path)).exists():
        return read_chains(path)
    # From the manifest, which also has the systems that are not yet finished.
    runs = [file.parent for file in experiment.files() if file.name in RunFolder.marks]
    if not runs:
        raise InputError(f"{path} has no sampled system, so there is no trace to plot")
    return [trace for run in runs for trace in read_chains(run)]


def read_traces(runs: Sequence[RunLike]) -> list[Trace]:
    """Reads those that are paths."""
    traces: list[Trace] = []
    for run in [runs] if isinstance(runs, str | os.PathLike | Trace | Traced) else runs:
        if isinstance(run, Traced):
            traces += run.traces
        else:
            traces += [run] if isinstance(run, Trace) else find_traces(run)
    return traces


def _read_columns(path: Path) -> list[Columns]:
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
    places = [names.index(name) for name in (*COLUMNS, "chain") if name in names]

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
    is_new_chain = np.diff(table[:, len(COLUMNS) :], axis=0).any(axis=1)
    if len(backward := np.flatnonzero((np.diff(table[:, 0]) <= 0) & ~is_new_chain)):
        raise mistake(int(backward[0]) + 2, "the iteration is not above the one before it")
    chains = np.split(table, np.flatnonzero(is_new_chain) + 1)
    return [dict(zip(COLUMNS, own.T, strict=False)) for own in chains]
