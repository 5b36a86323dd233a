"""A run's checkpoint: the chain's state, the sums of rule counts and the trace."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.sampling.trace import TraceRow
from scfg_sampler.storage.archives import (
    Arrays,
    get_rows,
    open_arrays,
    saving_arrays,
)


class Checkpoint(NamedTuple):
    snapshot: Snapshot
    tables: list[CountTable]
    """The sums of rule counts so far, one for each rank."""
    trace: list[TraceRow]


def save_checkpoint(
    snapshot: Snapshot, counts: Iterable[Iterable[object]], trace: list[TraceRow], path: Path
) -> None:
    """`counts` are by field of a `CountTable` and then by rank. Only one is held at a time."""
    with saving_arrays(path, RunFolder.version) as save:
        columns = zip(TraceRow._fields, zip(*trace, strict=True), strict=True)
        save(**snapshot._asdict(), **{f"trace.{name}": column for name, column in columns})
        for name, parts in zip(CountTable._fields, counts, strict=True):
            n_tables = 0
            for part in parts:
                save(**{f"{n_tables}.{name}": part})
                n_tables += 1
                del part
        save(n_tables=n_tables)


def load_snapshot(path: Path) -> Snapshot:
    """Without the counts, which are most of a checkpoint."""
    with open_arrays(path, RunFolder.version, RunFolder.remedy()) as arrays:
        return _snapshot(arrays)


def _snapshot(arrays: Arrays) -> Snapshot:
    return Snapshot(
        int(arrays["iteration"]),
        float(arrays["alpha"]),
        float(arrays["discount"]),
        arrays["n_nodes"],
        arrays["splits"],
        arrays["cuts"],
    )


def load_checkpoint(path: Path) -> Checkpoint:
    with open_arrays(path, RunFolder.version, RunFolder.remedy()) as arrays:
        columns = [arrays[f"trace.{name}"].tolist() for name in TraceRow._fields]
        snapshot = _snapshot(arrays)
        if columns[0] != list(range(len(columns[0]))) or len(columns[0]) != snapshot.iteration + 1:
            raise ValueError("its trace does not lead to its iteration")
        return Checkpoint(
            snapshot,
            [
                CountTable(
                    get_rows(arrays, f"{i}.sources"),
                    get_rows(arrays, f"{i}.targets"),
                    get_rows(arrays, f"{i}.links"),
                    arrays[f"{i}.entries"],
                    arrays[f"{i}.counts"],
                )
                for i in range(int(arrays["n_tables"]))
            ],
            [TraceRow(*row) for row in zip(*columns, strict=True)],
        )
