"""Tokenised lines: a whole file, or one field of a bitext."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids, Integers
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import TextFile
from scfg_sampler.text._tokens import split_tokens


def line_error(file: str, line: int, message: str) -> InputError:
    """An error about `line`, which counts from 0."""
    return InputError(f"{file}, line {line + 1}: {message}")


@dataclass(frozen=True)
class Column:
    file: str
    lines: Sequences
    tokens: list[str]
    """The token for each id in `lines`."""
    places: Integers | None = None
    """Where each of `lines` is in the file, from 0, if the file has other lines too."""

    @classmethod
    def of(cls, text: TextFile) -> Column:
        return cls(text.name, *split_tokens(text.utf8))

    @classmethod
    def from_sentences(cls, name: str, sentences: Iterable[str]) -> Column:
        if isinstance(sentences, str):
            raise InputError(f"{name} must be a list of sentences, not one string")
        text = "".join(sentence.replace("\n", " ") + "\n" for sentence in sentences)
        return cls(name, *split_tokens(text.encode()))

    def error(self, line: int, message: str) -> InputError:
        """An error about `line`, which counts from 0."""
        return line_error(self.file, int(self.file_lines()[line]), message)

    def file_lines(self) -> Integers:
        return np.arange(len(self.lines)) if self.places is None else self.places

    def n_filled_lines(self) -> int:
        """The number of lines, less the blank ones at the end."""
        return int(np.searchsorted(self.lines.offsets, self.lines.offsets[-1]))

    def head(self, n_lines: int) -> Column:
        places = self.file_lines()[:n_lines]
        return replace(self, lines=self.lines.between(0, n_lines), places=places)

    def take(self, lines: Integers) -> Column:
        return replace(self, lines=self.lines.take(lines), places=self.file_lines()[lines])

    def respelt(self, spell: Callable[[str], str]) -> Column:
        """With another token for each. Several may become one."""
        ids: dict[str, int] = {}
        new_ids = np.array([ids.setdefault(spell(w), len(ids)) for w in self.tokens], np.int32)
        lines = Sequences(new_ids[self.lines.values], self.lines.offsets)
        return replace(self, lines=lines, tokens=list(ids))

    def used_ids(self) -> Integers:
        return np.flatnonzero(np.bincount(self.lines.values))

    def compact(self, lines: Integers) -> Column:
        """These lines, with ids that number just their words, in sorted order."""
        kept = self.take(lines)
        used = sorted(kept.used_ids().tolist(), key=self.tokens.__getitem__)
        new_ids: Ids = np.zeros(len(self.tokens), np.int32)
        new_ids[used] = np.arange(len(used))
        rows = Sequences(new_ids[kept.lines.values], kept.lines.offsets)
        return replace(kept, lines=rows, tokens=[self.tokens[token] for token in used])


def rows_of(lines: Sequences, names: list[str]) -> Iterator[list[str]]:
    """Each line, as the name of each of its ids."""
    words = np.array(names, object)[lines.values]
    return (words[start:end].tolist() for start, end in pairwise(lines.offsets.tolist()))


def sentences_of(text: Column) -> Iterator[str]:
    return map(" ".join, rows_of(text.lines, text.tokens))
