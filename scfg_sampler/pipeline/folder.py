"""The run folder: its files, and who may write them."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.versions import package_version
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.pipeline.archive import FORMAT_VERSION, check_version, reporting_damage
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.storage.outputs import write_lines


class Record(NamedTuple):
    """What run.json says that a run is."""

    settings: Settings
    corpus_digest: str
    file_digests: dict[str, str]
    n_ranks: int
    """The most that any part of the run has used."""
    preparation: Preparation
    is_finished: bool


class RunFolder:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.record = self.path / "run.json"
        self.corpus = self.path / "corpus.npz"
        self.checkpoint = self.path / "checkpoint.npz"
        self.trace = self.path / "trace.tsv"
        self.grammar = self.path / "grammar.gz"
        self.exact_grammar = self.path / "grammar.npz"
        self.plot = self.path / "convergence.png"

    def paths(self) -> list[Path]:
        """run.json is last, so a half-cleared folder is still known as a run."""
        results = [self.exact_grammar, self.grammar, self.plot, self.trace]
        return [self.checkpoint, *results, self.corpus, self.record]

    def files(self) -> list[Path]:
        """Those that exist."""
        return [path for path in self.paths() if path.exists()]

    def write_record(self, corpus: Corpus, settings: Settings, n_ranks: int) -> None:
        record = {
            "format_version": FORMAT_VERSION,
            "package_version": package_version(),
            "settings": asdict(settings),
            "approximations": settings.approximations(n_ranks),
            "ranks": n_ranks,
            "inputs": {option: file._asdict() for option, file in corpus.inputs.items()},
            **corpus.preparation.to_record(),
            "corpus": {"pairs": len(corpus), "words": corpus.n_words, "sha256": corpus.digest()},
            "skipped": {
                why: {"count": len(lines), "lines": lines} for why, lines in corpus.skipped.items()
            },
            "finished": False,
            "rules": None,
        }
        self._store(record)

    def mark_finished(self, n_rules: int) -> None:
        self._store(json.loads(self.record.read_bytes()) | {"finished": True, "rules": n_rules})

    def _store(self, record: dict[str, object]) -> None:
        write_lines(self.record, [json.dumps(record, indent=2)])

    def read_record(self) -> Record:
        with reporting_damage(self.record):
            record = json.loads(self.record.read_bytes())
            check_version(record["format_version"], self.record)
            return Record(
                Settings(**record["settings"]),
                record["corpus"]["sha256"],
                {option: record["inputs"][option]["sha256"] for option in record["inputs"]},
                int(record["ranks"]),
                Preparation.from_record(record),
                bool(record["finished"]),
            )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs out of it. The lock ends with the process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".lock").open("ab")
    except OSError as error:
        raise InputError(
            f"cannot write a run in {folder}: {error.strerror}. Give another {option('out')} "
            "folder."
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"another run is writing {folder}. Wait for it, or give another {option('out')}."
            ) from None
        yield


def new_numbered_folder(parent: PathLike = "runs") -> Path:
    """Makes `parent`/001, or the one after the highest number there."""
    try:
        Path(parent).mkdir(parents=True, exist_ok=True)
        taken = [int(path.name) for path in Path(parent).iterdir() if path.name.isdecimal()]
        numbers = count(max(taken, default=0) + 1)
        while True:
            path = Path(parent, f"{next(numbers):03}")
            with suppress(FileExistsError):
                path.mkdir()
                return path
    except OSError as error:
        raise InputError(
            f"cannot make a run folder in {parent}: {error.strerror}. Name one with "
            f"{option('out')}."
        ) from None
