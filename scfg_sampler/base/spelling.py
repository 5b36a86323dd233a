"""Lines of text from arrays of ids, with no Python loop over their words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers


class Field(NamedTuple):
    """For each line, a row of ids. Each is written as its name."""

    rows: Sequences
    names: Sequence[bytes]
    separator: bytes = b""


class Lines:
    """Each is its row of every field in turn. A part that is `bytes` is the same in all."""

    def __init__(self, *parts: Field | bytes) -> None:
        n_lines = next(len(part.rows) for part in parts if isinstance(part, Field))
        same = Sequences(np.zeros(n_lines, np.int32), np.arange(n_lines + 1))
        names: list[bytes] = []
        ids, lengths = [], []
        for part in parts:
            rows, own, separator = part if isinstance(part, Field) else Field(same, [part])
            # Each name is there twice: to begin a row, and after the separator.
            numbers = rows.values + (len(names) + len(own))
            numbers[rows.offsets[:-1][rows.lengths() > 0]] -= len(own)
            names += [*own, *(separator + name for name in own)]
            ids.append(numbers)
            lengths.append(rows.lengths())
        by_part = Sequences.from_lengths(np.concatenate(ids), np.concatenate(lengths))
        by_line = by_part.take(np.arange(len(by_part)).reshape(len(parts), -1).T.ravel())
        self._ids = Sequences(by_line.values, by_line.offsets[:: len(parts)])
        joined = np.frombuffer(b"".join(names), np.uint8)
        self._names = Sequences.from_lengths(joined, list(map(len, names)))

    def sizes(self) -> Integers:
        """In bytes."""
        ends = np.cumsum(self._names.lengths()[self._ids.values])
        sizes: Integers = np.diff(np.append(0, ends)[self._ids.offsets])
        return sizes

    def text(self, lines: ArrayLike) -> bytes:
        """Of these lines, end to end."""
        return self._names.take(self._ids.take(lines).values).values.astype(np.uint8).tobytes()
