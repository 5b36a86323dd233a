"""The pairs that a model was given, as translations to be used again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from scfg_sampler.base.arrays import Bytes, Flags, Integers
from scfg_sampler.storage.archives import Arrays, open_arrays, save_arrays
from scfg_sampler.text.columns import sentences_of
from scfg_sampler.text.raw.steps import RawSteps, mask_pair
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.raw.tokens import bare, is_literal, masked

_VERSION = 1
_BETWEEN = b"\xff"
"""No text in UTF-8 has it."""


class StoredPair(NamedTuple):
    source: str
    target: str
    line: int
    is_correction: bool


@dataclass(frozen=True, eq=False)
class Memory:
    """Later pairs come later. Each array has an item for each pair, but for the text's."""

    keys: Integers
    """Hashes of the sources with their protected text masked, so that opening parses no pair."""
    lines: Integers
    is_correction: Flags
    text: Bytes
    """Each source and its target, in UTF-8."""
    ends: Integers

    @classmethod
    def of(cls, pairs: Iterable[StoredPair], steps: RawSteps) -> Self:
        pairs = list(pairs)
        texts = [pair.source.encode() + _BETWEEN + pair.target.encode() for pair in pairs]
        return cls(
            np.array([_key(_tokens(pair.source, steps)) for pair in pairs], np.int64),
            np.array([pair.line for pair in pairs], np.int64),
            np.array([pair.is_correction for pair in pairs], bool),
            np.frombuffer(b"".join(texts), np.uint8),
            np.cumsum(list(map(len, texts)), dtype=np.int64),
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(**{name: arrays[f"memory.{name}"] for name in cls.__dataclass_fields__})

    def to_arrays(self) -> dict[str, Any]:
        return {f"memory.{name}": array for name, array in vars(self).items()}

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, row: int) -> StoredPair:
        text = self.text[self.ends[row - 1] if row else 0 : self.ends[row]].tobytes()
        source, target = map(bytes.decode, text.split(_BETWEEN))
        return StoredPair(source, target, int(self.lines[row]), bool(self.is_correction[row]))

    def followed_by(self, other: Memory) -> Memory:
        later = vars(other) | {"ends": other.ends + len(self.text)}
        return Memory(**{name: np.append(own, later[name]) for name, own in vars(self).items()})

    def corrections(self, steps: RawSteps) -> Memory:
        return Memory.of(map(self.__getitem__, np.flatnonzero(self.is_correction).tolist()), steps)

    def find(self, sentence: str, steps: RawSteps) -> StoredPair | None:
        """With the sentence's own numbers and placeholders in its target.

        A correction goes first, then the very same source, and of training pairs the most usual
        translation. Then the latest.
        """
        tokens, n_breaks = _tokens(sentence, steps), sentence.strip().count("\n")
        found = []
        for row in np.flatnonzero(self.keys == _key(tokens)).tolist():
            pair = self[row]
            stored, target = _tokens(pair.source, steps), None
            if stored == tokens:
                target = pair.target
            elif not n_breaks:
                target = _adapted(stored, tokens, pair.target, steps)
            if target and pair.source.count("\n") == n_breaks:
                # One line must give one line.
                target = target if n_breaks else " ".join(target.splitlines())
                found.append((pair._replace(target=target), stored == tokens, row))
        counts = Counter(pair.target for pair, _, _ in found)

        def priority(each: tuple[StoredPair, bool, int]) -> tuple[int, ...]:
            pair, is_same, row = each
            return (
                pair.is_correction,
                is_same,
                0 if pair.is_correction else counts[pair.target],
                row,
            )

        return max(found, key=priority)[0] if found else None


def stored_pairs(text: RawText) -> list[StoredPair]:
    rows = zip(
        *map(sentences_of, text.columns()), (text.source.file_lines() + 1).tolist(), strict=True
    )
    given = ((text.spaced.get(line, (f, e)), line) for f, e, line in rows)
    return [StoredPair(source, target, line, False) for (source, target), line in given]


def save_memory(memory: Memory, path: Path) -> None:
    save_arrays(path, _VERSION, True, **memory.to_arrays())


def load_memory(path: Path) -> Memory:
    with open_arrays(path, _VERSION, "Put back a good copy, or train again.") as arrays:
        return Memory.from_arrays(arrays)


def _tokens(sentence: str, steps: RawSteps) -> list[str]:
    return steps.source.splitter.split(steps.source.unnumbered(sentence))


def _key(tokens: Sequence[str]) -> int:
    text = " ".join(map(masked, tokens)).encode(errors="replace")
    return int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)


def _adapted(stored: list[str], tokens: list[str], target: str, steps: RawSteps) -> str | None:
    """None unless the target has each item in which the two sources differ."""
    splitter = steps.target.splitter
    words = splitter.split(steps.target.unnumbered(target))
    anchors = mask_pair(
        stored.copy(), words.copy(), set(filter(is_literal, stored + words))
    ).anchors
    places = dict(zip(anchors[::2], anchors[1::2], strict=True))
    for at, (old, new) in enumerate(zip(stored, tokens, strict=True)):
        if bare(old) != bare(new):
            if at not in places:
                return None
            words[places[at]] = words[places[at]].replace(bare(words[places[at]]), bare(new))
    return splitter.join(words)
