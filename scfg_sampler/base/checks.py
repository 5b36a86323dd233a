"""Checks of what enters the compiled core, which reads its arrays without checking bounds.

Those of arrays raise ValueError, so that the reader of a stored file can say which file is damaged.
"""

import re
from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from scfg_sampler.base.errors import InputError

_SPACE = re.compile(r"\s", re.ASCII)


def check_type(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be of type {kind.__name__}, not {type(value).__name__}")


def check_many(name: str, sentences: object) -> None:
    """Refuses one string or path for a list of sentences: each letter would be a sentence."""
    if isinstance(sentences, str | bytes | PathLike):
        raise InputError(
            f"{name} must be a list of sentences, not one string or path. "
            "Put a sentence in a list, or read a file with read_sentences."
        )


def checked_array(
    name: str, value: ArrayLike, dtype: DTypeLike, shape: tuple[int | None, ...]
) -> NDArray[Any]:
    """`value` as a contiguous array of `dtype`, which must hold it. None in `shape` is any size."""
    array, wanted = np.asarray(value), np.dtype(dtype)
    if array.ndim != len(shape) or any(
        size not in (None, found) for size, found in zip(shape, array.shape, strict=True)
    ):
        shown = " × ".join("n" if size is None else str(size) for size in shape)
        raise ValueError(f"{name} must have the shape {shown}, not {array.shape}")
    if array.size and array.dtype != wanted:
        if array.dtype.kind not in ("biuf" if wanted.kind == "f" else "biu"):
            raise ValueError(f"{name} must hold {wanted}, not {array.dtype}")
        limits: Any = np.finfo(wanted) if wanted.kind == "f" else np.iinfo(wanted)
        check_values(name, array, limits.min, limits.max)
    return np.require(array, wanted, ["C", "A"])


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def check_values(
    name: str, array: NDArray[Any], least: float = -np.inf, most: float = np.inf
) -> None:
    """Each must be finite, and from `least` to `most`."""
    for value in (array.min().item(), array.max().item()) if array.size else ():
        if not -np.inf < value < np.inf:
            raise ValueError(f"{name} must be finite numbers, and one is {value}")
        if not least <= value <= most:
            raise ValueError(f"{name} must be from {least} to {most}, and one is {value}")


def check_words(name: str, words: Sequence[str]) -> None:
    """Each must be a token, and there once."""
    if not isinstance(words, list | tuple) or not set(map(type, words)) <= {str, np.str_}:
        raise ValueError(f"{name} must be a list of strings")
    distinct = set(words)
    if len(distinct) < len(words):
        raise ValueError(f"{name} must be distinct, and one is there twice")
    if "" in distinct or _SPACE.search("".join(words)):
        word = next(word for word in words if not word or _SPACE.search(word))
        raise ValueError(f"{name} must be single tokens, and one is {word!r}")
