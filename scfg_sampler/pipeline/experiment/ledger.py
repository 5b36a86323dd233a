"""experiment.json: which files of a folder are the experiment's, and what each was made from."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.versions import package_version
from scfg_sampler.pipeline.experiment.results import RESULTS
from scfg_sampler.storage.archives import damage_as_input_error, require_version
from scfg_sampler.storage.outputs import write_lines

RECORD = "experiment.json"
FORMAT_VERSION = 1
"""Of that file, and of the folder's layout."""

Facts = dict[str, Any]
"""Values that JSON can hold."""


@dataclass
class Stage:
    """What is recorded of a finished stage."""

    inputs: Facts
    """Settings, and digests of data."""
    outputs: dict[str, str]
    """The SHA-256 of each file."""
    facts: Facts
    seconds: float
    cpu_seconds: float


@dataclass
class Record:
    corpus: str
    """The digest of the corpus as it was given."""
    files: dict[str, str | None] = field(default_factory=dict)
    """The experiment's own files, each with its SHA-256, or None while it is being written."""
    stages: dict[str, Stage] = field(default_factory=dict)
    summary: Facts | None = None
    """None unless the files are those of one finished experiment."""


def reporting_damage(folder: Path) -> AbstractContextManager[None]:
    remedy = "Put back a good copy, or run the experiment in another folder."
    return damage_as_input_error(folder / RECORD, remedy)


def read_record(folder: Path) -> Record:
    path = folder / RECORD
    with reporting_damage(folder):
        stored = json.loads(path.read_bytes())
        require_version(stored["format_version"], FORMAT_VERSION, path)
        stages = {name: Stage(**stage) for name, stage in dict(stored["stages"]).items()}
        return Record(stored["corpus"], dict(stored["files"]), stages, stored["summary"])


class Permissions(NamedTuple):
    overwrite: bool
    """Whether to replace another corpus's experiment, and files that were changed since."""
    inputs: list[PathLike]
    """Files that are never replaced."""


class Ledger:
    """Runs the stages that are not yet done. The caller holds the folder's lock."""

    def __init__(
        self, folder: Path, corpus: str, permissions: Permissions, on_notice: Callable[[str], None]
    ) -> None:
        self.folder = folder
        self._permissions = permissions
        self._notice = on_notice
        self._found: dict[str, str] = {}
        self.record = read_record(folder) if (folder / RECORD).exists() else Record(corpus)
        if self.record.corpus != corpus and self.record.stages and not permissions.overwrite:
            raise InputError(
                f"{folder} holds an experiment on another corpus. Give another {option('out')}, "
                f"or replace it with {option('overwrite', True)}."
            )
        self.record.corpus = corpus
        self.claim([RESULTS])

    def claim(self, files: Iterable[str]) -> None:
        """Checks, before any long work, that stages may write these files."""
        for file in files:
            path = self.folder / file
            for parent in Path(file).parents[:-1]:
                if os.path.lexists(self.folder / parent) and not (self.folder / parent).is_dir():
                    raise _not_ours(self.folder / parent)
            if not os.path.lexists(path):
                continue
            if file not in self.record.files or not path.is_file():
                raise _not_ours(path)
            if any(path.samefile(given) for given in self._permissions.inputs):
                raise InputError(
                    f"{path} is both an input and a file that this experiment writes. "
                    f"Give a copy of it, or another {option('out')}."
                )
            self._found[file] = file_digest(path)
            is_changed = self.record.files[file] not in (None, self._found[file])
            if is_changed and not self._permissions.overwrite:
                raise InputError(
                    f"{path} was changed after the experiment wrote it. Move it away, "
                    f"or give {option('overwrite', True)}, and it will be made again."
                )

    def run(
        self, name: str, inputs: Facts, files: Iterable[str], make: Callable[[], Facts | None]
    ) -> Stage:
        """Calls `make`, unless the claimed `files` are there and came from the same `inputs`."""
        inputs = json.loads(json.dumps({**inputs, "package_version": package_version()}))
        found = {file: self._found.get(file) for file in files}
        stage = self.record.stages.get(name)
        if stage and stage.inputs == inputs and stage.outputs == found:
            self._notice(f"{name}: reused.")
            return stage
        self._notice(f"{name}: {_reason(stage, inputs)}")
        self.record.stages.pop(name, None)
        self._begin(found)
        start, cpu_start = time.perf_counter(), time.process_time()
        facts = make() or {}
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        outputs = {file: file_digest(self.folder / file) for file in found}
        stage = Stage(inputs, outputs, facts, round(seconds, 2), round(cpu_seconds, 2))
        self.record.stages[name] = stage
        self.record.files |= outputs
        self._save()
        self._notice(f"{name}: done in {seconds:.1f} s ({cpu_seconds:.1f} CPU s).")
        return stage

    def finish(self, summary: Facts, texts: Mapping[str, Iterable[str]]) -> None:
        """Writes claimed files that no stage reads, and marks the folder as a finished model."""
        self._begin(texts)
        for file, lines in texts.items():
            write_lines(self.folder / file, lines)
            self.record.files[file] = file_digest(self.folder / file)
        self.record.summary = summary
        self._save()

    def _begin(self, files: Iterable[str]) -> None:
        # The table would no longer describe the folder.
        (self.folder / RESULTS).unlink(missing_ok=True)
        self.record.files.pop(RESULTS, None)
        self.record.summary = None
        self.record.files |= dict.fromkeys(files)
        self._save()

    def _save(self) -> None:
        versions = {"format_version": FORMAT_VERSION, "package_version": package_version()}
        write_lines(self.folder / RECORD, [json.dumps(versions | asdict(self.record), indent=2)])


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _reason(stage: Stage | None, inputs: Facts) -> str:
    if stage is None:
        return "started."
    changes = [key for key in inputs | stage.inputs if inputs.get(key) != stage.inputs.get(key)]
    return f"started again, with other {', '.join(changes)}." if changes else "started again."


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"{path} is in the way, and no experiment wrote it. Move it, or give another "
        f"{option('out')}."
    )
