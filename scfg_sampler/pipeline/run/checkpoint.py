"""A run's checkpoint: each chain's state, its past states and its trace."""

from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.sampling.history import History, unpack
from scfg_sampler.sampling.prior import BaseMeasure
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.sampling.trace import TraceRow
from scfg_sampler.storage.archives import Arrays, Pieces, get_rows, open_arrays, saving_arrays


class Checkpoint(NamedTuple):
    """The first three have an item for each chain."""

    snapshots: list[Snapshot]
    histories: list[History]
    traces: list[list[TraceRow]]
    tables: list[CountTable]
    """The rule counts of the sweeps made under format version 1, which kept no past states."""
    prior: BaseMeasure | None
    """If a user gave one."""


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    snapshots, histories, traces, tables, prior = checkpoint
    with saving_arrays(path, RunFolder.version, is_packed=True) as save:

        def save_as(prefix: str, items: dict[str, Any]) -> None:
            save(**{prefix + name: item for name, item in items.items()})

        save(n_chains=len(snapshots), n_tables=len(tables))
        for chain, (snapshot, history, trace) in enumerate(
            zip(snapshots, histories, traces, strict=True)
        ):
            save_as(_prefix(chain), snapshot._asdict())
            columns = zip(TraceRow._fields, zip(*trace, strict=True), strict=True)
            save_as(f"{_prefix(chain)}trace.", dict(columns))
            past = {
                "iterations": np.array(list(history), np.int64),
                "offsets": np.cumsum([0, *map(len, history.values())]),
                "states": Pieces(history.values()),
            }
            save_as(f"{_prefix(chain)}history.", past)
        for number, table in enumerate(tables):
            save_as(f"{number}.", table._asdict())
        if prior:
            save_as("prior.", prior._asdict())


def load_checkpoint(path: Path, with_tables: bool = True) -> Checkpoint:
    with open_arrays(path, RunFolder.version, RunFolder.remedy()) as arrays:
        is_first_version = arrays["format_version"] == 1
        prefixes = [""] if is_first_version else list(map(_prefix, range(arrays["n_chains"])))
        snapshots = [_snapshot(arrays, prefix) for prefix in prefixes]
        return Checkpoint(
            snapshots,
            [{} if is_first_version else _history(arrays, each, snapshots[0]) for each in prefixes],
            [_trace(arrays, prefix, snapshots[0].iteration) for prefix in prefixes],
            [_table(arrays, f"{i}.") for i in range(int(arrays["n_tables"]) * with_tables)],
            _prior(arrays) if "prior.power" in arrays else None,
        )


def _prefix(chain: int) -> str:
    return f"chain{chain}." if chain else ""


def _snapshot(arrays: Arrays, prefix: str) -> Snapshot:
    iteration, alpha, discount, *rest = (arrays[prefix + name] for name in Snapshot._fields)
    return Snapshot(int(iteration), float(alpha), float(discount), *rest)


def _history(arrays: Arrays, prefix: str, present: Snapshot) -> History:
    iterations, offsets, states = (
        arrays[f"{prefix}history.{name}"] for name in ("iterations", "offsets", "states")
    )
    packed = (states[start:end].tobytes() for start, end in pairwise(offsets.tolist()))
    history = dict(zip(iterations.tolist(), packed, strict=True))
    if not (np.diff(iterations, prepend=-1, append=present.iteration + 1) > 0).all():
        raise ValueError("its past states do not lead to its iteration")
    for state in set(history.values()):
        unpack(state, len(present.cuts))
    return history


def _trace(arrays: Arrays, prefix: str, iteration: int) -> list[TraceRow]:
    columns = [arrays[f"{prefix}trace.{name}"].tolist() for name in TraceRow._fields]
    if len(columns[0]) != iteration + 1 or columns[0] != list(range(iteration + 1)):
        raise ValueError("its trace does not lead to its iteration")
    return [TraceRow(*row) for row in zip(*columns, strict=True)]


def _table(arrays: Arrays, prefix: str) -> CountTable:
    sources, targets, links = (get_rows(arrays, prefix + name) for name in CountTable._fields[:3])
    return CountTable(
        sources, targets, links, arrays[f"{prefix}entries"], arrays[f"{prefix}counts"]
    )


def _prior(arrays: Arrays) -> BaseMeasure:
    source, target, lengths, longest, power = (arrays[f"prior.{n}"] for n in BaseMeasure._fields)
    return BaseMeasure(source, target, lengths, int(longest), float(power))
