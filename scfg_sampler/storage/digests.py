"""SHA-256 digests, which folders store to recognise their inputs and their own files."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences


def digest(*parts: Sequences | NDArray[Any] | str) -> str:
    """Of the parts' bytes, end to end. It is the same on any machine."""
    result = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            result.update(part.encode())
            continue
        for array in (part.offsets, part.values) if isinstance(part, Sequences) else (part,):
            result.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).data)
    return result.hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
