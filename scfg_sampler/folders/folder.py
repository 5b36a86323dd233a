"""The owner of every folder: its kind, its files, its format version, and who may write it when."""

import json
import pkgutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, Self

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.versions import package_version
from scfg_sampler.storage.archives import damage_as_input_error, require_version
from scfg_sampler.storage.locks import locked
from scfg_sampler.storage.outputs import remove_partials, write_lines
from scfg_sampler.storage.replacement import (
    DRAFT,
    begin_draft,
    commit_draft,
    discard_draft,
    finish_commit,
)

CHECKPOINT = "checkpoint.npz"
"""What a job resumes from, in the kinds that have one."""


class Folder:
    """A kind of folder is a subclass, in a module of this package, that sets these attributes."""

    noun: ClassVar[str]
    command: ClassVar[str]
    """The command that writes it."""
    numbered_in: ClassVar[str]
    """Where one is made if the user names none."""
    version: ClassVar[int]
    marks: ClassVar[tuple[str, ...]]
    """Files that no other kind has. The first is written first, and is the record if it is JSON."""
    results: ClassVar[tuple[str, ...]] = ()
    """Files that work when the job has ended, so that starting afresh would lose them."""
    other_files: ClassVar[tuple[str, ...]] = ()

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.record = self.path / self.marks[0]
        self.checkpoint = self.path / CHECKPOINT
        finish_commit(self.path)

    @classmethod
    def numbered(cls) -> Self:
        """Makes `numbered_in`/001, or the one after the highest number there."""
        parent = Path(cls.numbered_in)
        try:
            parent.mkdir(parents=True, exist_ok=True)
            taken = [int(path.name) for path in parent.iterdir() if path.name.isdecimal()]
            numbers = count(max(taken, default=0) + 1)
            while True:
                path = parent / f"{next(numbers):03}"
                with suppress(FileExistsError):
                    path.mkdir()
                    return cls(path)
        except OSError as error:
            raise InputError(
                f"cannot make a folder in {parent}: {error.strerror}. Name one with "
                f"{option('out')}."
            ) from None

    @classmethod
    def open(cls, path: PathLike) -> Self:
        """Refuses a folder of another kind."""
        require_kind(path, cls)
        return cls(path)

    def exists(self) -> bool:
        return any((self.path / name).is_file() for name in self.marks)

    @classmethod
    def names(cls) -> list[str]:
        """The files that every finished folder of this kind has."""
        return list(dict.fromkeys((*cls.marks, *cls.results, *cls.other_files)))

    def manifest(self) -> list[str]:
        """The files that are its own."""
        return self.names()

    def files(self) -> list[Path]:
        """Those of the manifest that exist. No other command's output may replace them."""
        return [path for name in self.manifest() if (path := self.path / name).exists()]

    @property
    def draft(self) -> Self:
        """Where its replacement is made."""
        return type(self)(self.path / DRAFT)

    @property
    def latest(self) -> Self:
        """What resuming goes on with: its unfinished replacement, or else itself."""
        return self.draft if self.draft.exists() else self

    @classmethod
    def remedy(cls) -> str:
        """For a file that is damaged."""
        return f"Put back a good copy, or start again with {option('overwrite', True)}."

    @contextmanager
    def reading_record(self) -> Iterator[Any]:
        """The record's JSON. A block that does not find in it what it expects reports damage."""
        with damage_as_input_error(self.record, self.remedy()):
            record = json.loads(self.record.read_bytes())
            require_version(record["format_version"], self.version, self.record)
            yield record

    def write_record(self, record: Mapping[str, object]) -> None:
        versions = {"format_version": self.version, "package_version": package_version()}
        write_lines(self.record, [json.dumps({**versions, **record}, indent=2)])

    def check_start(self, resume: bool, overwrite: bool) -> None:
        """Refuses a job that would lose something that the user has not given up."""
        or_replace = f"replace it with {option('overwrite', True)}"
        if resume and overwrite:
            raise InputError(
                f"{option('resume', True)} keeps what is there, and {option('overwrite', True)} "
                "replaces it: give only one"
            )
        self._check_kind()
        if overwrite:
            return
        if resume and (latest := self.latest).exists():
            lost = [name for name in self.results if (latest.path / name).exists()]
            if lost and not latest.checkpoint.exists():
                raise InputError(
                    f"cannot resume {self.path}: it has {lost[0]}, but its {CHECKPOINT} "
                    f"is gone. Put that back, give another {option('out')}, or {or_replace}."
                )
        elif files := self.files():
            go_on = f"continue it with {option('resume', True)}, or " if self.exists() else ""
            raise InputError(
                f"{self.path} already holds {self.noun} ({files[0].name}). Give another "
                f"{option('out')}, or {go_on}{or_replace}."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out, and clears away the half-written files of killed ones."""
        self._check_kind()
        with locked(self.path):
            finish_commit(self.path)
            for folder in (self, self.draft):
                for name in folder.manifest():
                    remove_partials(folder.path / name)
            yield

    @contextmanager
    def writing(self, resume: bool, overwrite: bool) -> Iterator[Self]:
        """The folder for a job to write in: this one, or a draft that replaces it at the end."""
        self.check_start(resume, overwrite)  # so that a refusal leaves no new folder behind
        with self.locked():
            self.check_start(resume, overwrite)
            if not (resume and self.draft.exists()):
                discard_draft(self.path)
                if not (overwrite and self.files()):
                    yield self
                    return
                begin_draft(self.path)
            try:
                yield self.draft
            except InputError:
                if overwrite:
                    discard_draft(self.path)
                raise
            commit_draft(self.path)

    def _check_kind(self) -> None:
        if not self.exists() and (other := find_folder(self.path)):
            raise InputError(f"{self.path} holds {other.noun}. Give another {option('out')}.")


def find_folder(path: PathLike) -> Folder | None:
    """The folder at `path`, as the kind that it is."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    folders = (kind(path) for kind in sorted(Folder.__subclasses__(), key=lambda k: k.__name__))
    return next(filter(Folder.exists, folders), None)


def require_kind(path: PathLike, *kinds: type[Folder]) -> None:
    if any(kind(path).exists() for kind in kinds):
        return
    if other := find_folder(path):
        found = f"holds {other.noun}, from {other.command}"
    elif Path(path).is_dir():
        found = "holds no " + " and no ".join(kind.marks[0] for kind in kinds)
    else:
        found = "is not a folder"
    commands = " or of ".join(kind.command for kind in kinds)
    raise InputError(f"{path} {found}. Give the output folder of {commands}.")


def find_owner(path: PathLike) -> Folder | None:
    """The nearest folder that `path` is, or whose manifest lists it."""
    given = Path(path).resolve()
    if given.is_dir():
        return find_folder(path)
    for parent in given.parents[:3]:
        with suppress(OSError, InputError):  # it may be someone else's
            if (folder := find_folder(parent)) and given in folder.files():
                return folder
    return None


def protected_files(path: PathLike) -> list[Path]:
    """An input, and all that belongs with it: the files that no output may replace."""
    owner = find_owner(path)
    return [Path(path), *(owner.files() if owner else ())]
