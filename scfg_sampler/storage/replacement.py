"""Replacing several files of a folder at once.

The new files are made in a hidden subfolder. Renaming that subfolder is the commit: from then on,
whoever opens the folder first moves the files into place, so a kill at any moment leaves all the
old files or all the new.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from scfg_sampler.storage.outputs import copy_access

DRAFT = ".next"
_COMMITTED = ".committed"


def begin_draft(folder: Path) -> None:
    # Private, since the files get the modes of those that they replace only at the end.
    (folder / DRAFT).mkdir(mode=0o700, exist_ok=True)


def discard_draft(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder / DRAFT)


def commit_draft(folder: Path) -> None:
    (folder / DRAFT).rename(folder / _COMMITTED)
    finish_commit(folder)


def finish_commit(folder: Path) -> None:
    """Several processes may do this at once: each file is moved by one of them."""
    committed = folder / _COMMITTED
    if not committed.is_dir():
        return
    with suppress(FileNotFoundError):  # another process has moved the last file
        for new in sorted(path for path in committed.rglob("*") if path.is_file()):
            old = folder / new.relative_to(committed)
            old.parent.mkdir(parents=True, exist_ok=True)
            copy_access(old, new)
            with suppress(FileNotFoundError):
                shutil.move(new, old)
    shutil.rmtree(committed, ignore_errors=True)
