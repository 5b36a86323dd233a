"""Which stages of an experiment must run, and where they write.

A stage whose files the folder's table rests on writes into the folder's draft, which replaces
them only when there is a new table. Any other stage writes in place.
"""

import json
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.versions import package_version
from scfg_sampler.folders.experiment import (
    RESULTS,
    ExperimentFolder,
    ExperimentRecord,
    Facts,
    Stage,
)
from scfg_sampler.pipeline.experiment.progress import Progress
from scfg_sampler.storage.digests import file_digest
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.storage.replacement import begin_draft, commit_draft

# What a message calls those inputs of a stage that are not options.
_DATA = {
    "corpus": "the corpus",
    "preparation": "the corpus's preparation",
    "text": "the text",
    "links": "the other alignments",
    "stored": "the stored pairs",
    "network": "the network",
    "language_model": "the language model",
    "grammar": "the grammar",
    "dictionary": "the dictionary",
    "weights": "the weights",
    "dev": "the dev set",
    "test": "the test set",
    "ranks": "the number of ranks",
}


class Permissions(NamedTuple):
    overwrite: bool
    """Whether to replace another corpus's experiment, and files that were changed since."""
    inputs: list[PathLike]
    """Files that are never replaced."""


class _Place(NamedTuple):
    """The folder or its draft, with the record of the stages that were run there."""

    folder: ExperimentFolder
    record: ExperimentRecord

    @classmethod
    def of(cls, folder: ExperimentFolder, corpus: str) -> _Place:
        return cls(folder, folder.read_record() if folder.exists() else ExperimentRecord(corpus))

    def save(self) -> None:
        self.folder.save_record(self.record)


class Ledger:
    """Runs the stages that are not yet done. The caller holds the folder's lock."""

    def __init__(
        self,
        folder: ExperimentFolder,
        corpus: str,
        permissions: Permissions,
        on_notice: Callable[[str], None],
        progress: Progress,
    ) -> None:
        self.progress = progress
        self.folder, self._corpus = folder, corpus
        self._permissions, self._notice = permissions, on_notice
        self._main, self._draft = _Place.of(folder, corpus), _Place.of(folder.draft, corpus)
        self.published = list(folder.read_summary().results) if self._main.record.summary else []
        """The systems in the folder's table."""
        self._drafted: dict[str, Stage] = {}
        """The stages of this experiment whose files are in the draft."""
        self._paths: dict[str, Path] = {}
        self._digests: dict[Path, str] = {}
        record = self._main.record
        if record.corpus != corpus and record.stages and not permissions.overwrite:
            raise InputError(
                f"{folder.path} holds an experiment on another corpus. Give another "
                f"{option('out')}, or replace it with {option('overwrite', True)}."
            )
        if not self.published:
            record.corpus = corpus
        self.claim([RESULTS])

    def path(self, file: str) -> Path:
        """Where a file of a stage that has begun is now."""
        return self._paths.get(file, self.folder.path / file)

    def claim(self, files: Iterable[str]) -> None:
        """Checks, before any long work, that stages may write these files."""
        own, root = self._main.record.files, self.folder.path
        for file in files:
            path = root / file
            for parent in Path(file).parents[:-1]:
                if os.path.lexists(root / parent) and not (root / parent).is_dir():
                    raise _not_ours(root / parent)
            if not os.path.lexists(path):
                continue
            if file not in own or not path.is_file():
                raise _not_ours(path)
            if any(path.samefile(given) for given in self._permissions.inputs):
                raise InputError(
                    f"{path} is both an input and a file that this experiment writes. "
                    f"Give a copy of it, or another {option('out')}."
                )
            self._digests[path] = file_digest(path)
            if own[file] not in (None, self._digests[path]) and not self._permissions.overwrite:
                raise InputError(
                    f"{path} was changed after the experiment wrote it. Move it away, or give "
                    f"{option('overwrite', True)}, and it will be made again."
                )

    def run(
        self, name: str, inputs: Facts, files: Sequence[str], make: Callable[[], Facts | None]
    ) -> Stage:
        """Calls `make`, unless the claimed `files` are there and came from the same `inputs`."""
        inputs = json.loads(json.dumps({**inputs, "package_version": package_version()}))
        system, _, _ = name.rpartition("/")
        is_in_use = system in self.published if system else bool(self.published)
        for place in (self._main, self._draft) if is_in_use else (self._main,):
            paths = {file: place.folder.path / file for file in files}
            self._paths |= paths
            stage = place.record.stages.get(name)
            if stage and stage.inputs == inputs and stage.outputs == self._found(paths):
                self._notice(f"{name}: reused.")
                self.progress.end(name, was_reused=True)
                break
        else:
            self._notice(f"{name}: {_reason(self._main.record.stages.get(name), inputs)}")
            if is_in_use:
                begin_draft(self.folder.path)
            self.progress.begin(name)
            stage = self._make(place, name, inputs, paths, make)
            self.progress.end(name, was_reused=False)
        if place is self._draft:
            self._drafted[name] = stage
        return stage

    def publish(self, summary: Facts, texts: Mapping[str, Iterable[str]]) -> None:
        """Puts the drafted stages, the claimed `texts` and the `summary` in place, all at once."""
        record, draft = self._main.record, self._draft.folder
        begin_draft(self.folder.path)
        outputs: dict[str, str] = {}
        for stage in self._drafted.values():
            outputs |= stage.outputs
        for file, lines in texts.items():
            write_lines(draft.path / file, lines)
            outputs[file] = file_digest(draft.path / file)
        for path in list(draft.path.rglob("*")):
            if path.is_file() and path.relative_to(draft.path).as_posix() not in outputs:
                path.unlink()  # of a replacement that was given up
        record.corpus, record.summary = self._corpus, summary
        record.stages |= self._drafted
        record.files |= outputs
        draft.save_record(record)
        commit_draft(self.folder.path)
        self._draft, self._drafted, self._paths = _Place.of(draft, self._corpus), {}, {}
        self.published = [row["system"] for row in summary["results"]]

    def _found(self, paths: Mapping[str, Path]) -> dict[str, str]:
        existing = {file: path for file, path in paths.items() if path.is_file()}
        return {file: self._digests.get(p) or file_digest(p) for file, p in existing.items()}

    def _make(
        self,
        place: _Place,
        name: str,
        inputs: Facts,
        paths: Mapping[str, Path],
        make: Callable[[], Facts | None],
    ) -> Stage:
        place.record.stages.pop(name, None)
        place.record.files.update(dict.fromkeys(paths))
        place.save()
        start, cpu_start = time.perf_counter(), time.process_time()
        facts = make() or {}
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        outputs = {file: file_digest(path) for file, path in paths.items()}
        stage = Stage(inputs, outputs, facts, round(seconds, 2), round(cpu_seconds, 2))
        place.record.stages[name] = stage
        place.record.files.update(outputs)
        place.save()
        self._notice(f"{name}: done in {seconds:.1f} s ({cpu_seconds:.1f} CPU s).")
        return stage


def _reason(stage: Stage | None, inputs: Facts) -> str:
    if stage is None:
        return "started."
    changes = [key for key in inputs | stage.inputs if inputs.get(key) != stage.inputs.get(key)]
    if "package_version" in changes:
        return "redone, since another version of scfg-sampler made it."
    if not changes:
        return "redone, since one of its files is gone or was edited."
    return (
        f"redone, since {' and '.join(_DATA.get(key) or option(key) for key in changes)} changed."
    )


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"{path} is in the way, and no experiment wrote it. Move it, or give another "
        f"{option('out')}."
    )
