"""Versioned .npz files of plain arrays: the stored corpus and the checkpoint."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import replacing
from scfg_sampler.corpus.corpus import Corpus, InputFile
from scfg_sampler.grammar._rule_counts import CountTable
from scfg_sampler.sampling.chain import Snapshot
from scfg_sampler.sampling.trace import TraceRow

FORMAT_VERSION = 1
"""Of run.json and of these files."""

Arrays = Mapping[str, NDArray[Any]]


class Checkpoint(NamedTuple):
    snapshot: Snapshot
    table: CountTable
    trace: list[TraceRow]


def check_version(version: object, path: Path) -> None:
    if version != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this scfg-sampler reads {FORMAT_VERSION}. "
            "Upgrade scfg-sampler."
        )


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            f"{path} is damaged or missing ({error}). Put back a good copy, or start the run "
            "again with --overwrite."
        ) from None


def save_corpus(corpus: Corpus, path: Path) -> None:
    names = ("source_words", "target_words", "skipped", "inputs")
    notes = json.dumps({name: getattr(corpus, name) for name in names})
    _save(
        path,
        source=corpus.source,
        target=corpus.target,
        links=corpus.links,
        line_numbers=corpus.line_numbers,
        notes=np.frombuffer(notes.encode(), np.uint8),
    )


def load_corpus(path: Path) -> Corpus:
    with _opened(path) as arrays:
        notes = json.loads(arrays["notes"].tobytes())
        return Corpus(
            _rows(arrays, "source"),
            _rows(arrays, "target"),
            _rows(arrays, "links"),
            notes["source_words"],
            notes["target_words"],
            arrays["line_numbers"],
            notes["skipped"],
            {option: InputFile(*file) for option, file in notes["inputs"].items()},
        )


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    columns = zip(TraceRow._fields, zip(*checkpoint.trace, strict=True), strict=True)
    trace = {f"trace.{name}": column for name, column in columns}
    _save(path, **checkpoint.snapshot._asdict(), **checkpoint.table._asdict(), **trace)


def load_checkpoint(path: Path) -> Checkpoint:
    with _opened(path) as arrays:
        columns = [arrays[f"trace.{name}"].tolist() for name in TraceRow._fields]
        return Checkpoint(
            Snapshot(int(arrays["iteration"]), arrays["splits"], arrays["cuts"]),
            CountTable(
                _rows(arrays, "sources"),
                _rows(arrays, "targets"),
                _rows(arrays, "links"),
                arrays["entries"],
                arrays["counts"],
            ),
            [TraceRow(*row) for row in zip(*columns, strict=True)],
        )


def _save(path: Path, **items: Any) -> None:
    arrays: dict[str, Any] = {"format_version": FORMAT_VERSION}
    for name, item in items.items():
        if isinstance(item, Sequences):
            arrays |= {f"{name}.values": item.values, f"{name}.offsets": item.offsets}
        else:
            arrays[name] = item
    with replacing(path) as stream:
        np.savez(stream, **arrays)


@contextmanager
def _opened(path: Path) -> Iterator[Arrays]:
    # Reading a member checks its CRC.
    with reporting_damage(path), path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as arrays:
        check_version(int(arrays["format_version"]), path)
        yield arrays


def _rows(arrays: Arrays, name: str) -> Sequences:
    return Sequences(arrays[f"{name}.values"], arrays[f"{name}.offsets"])
