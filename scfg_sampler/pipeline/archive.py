"""Versioned .npz files of plain arrays: the stored corpus and the checkpoint."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.base.errors import option
from scfg_sampler.corpus.corpus import Corpus, InputFile
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.grammar._rule_counts import CountTable
from scfg_sampler.sampling.chain import Snapshot
from scfg_sampler.sampling.trace import TraceRow
from scfg_sampler.storage.archives import (
    Arrays,
    damage_as_input_error,
    get_json,
    get_rows,
    open_arrays,
    require_version,
    save_arrays,
    saving_arrays,
)

FORMAT_VERSION = 1
"""Of run.json and of these files."""

_REMEDY = f"Put back a good copy, or start the run again with {option('overwrite', True)}."


class Checkpoint(NamedTuple):
    snapshot: Snapshot
    tables: list[CountTable]
    """The sums of rule counts so far, one for each rank."""
    trace: list[TraceRow]


def check_version(version: object, path: Path) -> None:
    require_version(version, FORMAT_VERSION, path)


def reporting_damage(path: Path) -> AbstractContextManager[None]:
    return damage_as_input_error(path, _REMEDY)


def save_corpus(corpus: Corpus, path: Path) -> None:
    names = ("source_words", "target_words", "skipped", "inputs")
    save_arrays(
        path,
        FORMAT_VERSION,
        source=corpus.source,
        target=corpus.target,
        links=corpus.links,
        line_numbers=corpus.line_numbers,
        notes={name: getattr(corpus, name) for name in names} | corpus.preparation.to_record(),
    )


def load_corpus(path: Path) -> Corpus:
    with open_arrays(path, FORMAT_VERSION, _REMEDY) as arrays:
        notes = get_json(arrays, "notes")
        return Corpus(
            get_rows(arrays, "source"),
            get_rows(arrays, "target"),
            get_rows(arrays, "links"),
            notes["source_words"],
            notes["target_words"],
            arrays["line_numbers"],
            notes["skipped"],
            {option: InputFile(*file) for option, file in notes["inputs"].items()},
            preparation=Preparation.from_record(notes),
        )


def save_checkpoint(
    snapshot: Snapshot, counts: Iterable[Iterable[object]], trace: list[TraceRow], path: Path
) -> None:
    """`counts` are by field of a `CountTable` and then by rank. Only one is held at a time."""
    with saving_arrays(path, FORMAT_VERSION) as save:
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
    with open_arrays(path, FORMAT_VERSION, _REMEDY) as arrays:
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
    with open_arrays(path, FORMAT_VERSION, _REMEDY) as arrays:
        columns = [arrays[f"trace.{name}"].tolist() for name in TraceRow._fields]
        return Checkpoint(
            _snapshot(arrays),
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
