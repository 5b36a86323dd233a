"""Keeps large grammars in the binary store, so that each is parsed once.

An entry is named by a digest of the file's bytes and of all else that decides how they are read,
so it cannot be stale. Any failure here costs only the time to parse the file.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import open_input
from scfg_sampler.base.versions import package_version
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.reading import read_grammar
from scfg_sampler.grammar.store import STORE_VERSION, open_grammar, save_grammar
from scfg_sampler.storage.outputs import is_stream

LEAST_BYTES = 4 << 20
"""A smaller file is parsed in a fraction of a second."""
DEFAULT_MEGABYTES = 4096


def read_cached(path: Path, format: str | None) -> Grammar:
    budget = _budget()
    if not budget or is_stream(path) or not path.exists() or path.stat().st_size < LEAST_BYTES:
        return read_grammar(path, format)
    stamp = _stamp(path)
    entry = _folder() / f"{_key(path, format)}.npz"
    with suppress(InputError):
        grammar = open_grammar(entry)
        with suppress(OSError):
            os.utime(entry)  # the least recently used go first
        return grammar

    grammar = read_grammar(path, format)
    with suppress(OSError):
        # A file that changed meanwhile may not be the one that the key names.
        if _stamp(path) == stamp and grammar.n_bytes <= budget:
            save_grammar(grammar, entry)
            _prune(entry.parent, budget)
    return grammar


def _budget() -> int:
    megabytes = os.environ.get("SCFG_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise InputError(f"SCFG_CACHE_MB cannot be {megabytes!r}: give megabytes, or 0 for none")
    return int(megabytes) << 20


def _folder() -> Path:
    # Path.home raises for a user with no home, who should just go without a cache.
    base = os.environ.get("XDG_CACHE_HOME") or Path(os.environ.get("HOME") or os.devnull, ".cache")
    return Path(base, "scfg-sampler", "grammars")


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _key(path: Path, format: str | None) -> str:
    with open_input(path) as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(f"format={format} store={STORE_VERSION} package={package_version()}".encode())
    return digest.hexdigest()


def _prune(folder: Path, budget: int) -> None:
    files = [(path, path.stat()) for path in folder.glob("*.npz*")]  # with any left half written
    for path, status in sorted(files, key=lambda file: -file[1].st_mtime_ns):
        budget -= status.st_size
        if budget < 0:
            path.unlink(missing_ok=True)
