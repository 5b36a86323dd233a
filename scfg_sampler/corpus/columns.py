"""Tokenised lines: a whole file, or one field of a bitext."""

from dataclasses import dataclass, replace

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids, Integers
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import TextFile
from scfg_sampler.corpus._tokens import split_tokens

SEPARATOR = "|||"


@dataclass(frozen=True)
class Column:
    file: str
    lines: Sequences
    tokens: list[str]
    """The token for each id in `lines`."""

    @classmethod
    def of(cls, text: TextFile) -> "Column":
        return cls(text.name, *split_tokens(text.utf8))

    def error(self, line: int, message: str) -> InputError:
        """An error about `line`, which counts from 0."""
        return InputError(f"{self.file}, line {line + 1}: {message}")

    def locate(self, position: int) -> tuple[int, str]:
        """The line and the text of the token at `position` among all of the column's."""
        line = int(np.searchsorted(self.lines.offsets, position, side="right")) - 1
        return line, self.tokens[self.lines.values[position]]

    def n_filled_lines(self) -> int:
        """The number of lines, less the blank ones at the end."""
        return int(np.searchsorted(self.lines.offsets, self.lines.offsets[-1]))

    def head(self, n_lines: int) -> "Column":
        return replace(self, lines=self.lines.between(0, n_lines))

    def used_ids(self) -> Integers:
        return np.flatnonzero(np.bincount(self.lines.values))

    def select(self, lines: Integers) -> tuple[Sequences, list[str]]:
        """These lines, with ids that number just their words, in sorted order."""
        kept = replace(self, lines=self.lines.take(lines))
        used = sorted(kept.used_ids().tolist(), key=self.tokens.__getitem__)
        new_ids: Ids = np.zeros(len(self.tokens), np.int32)
        new_ids[used] = np.arange(len(used))
        words = [self.tokens[token] for token in used]
        return Sequences(new_ids[kept.lines.values], kept.lines.offsets), words


def split_bitext(whole: Column) -> list[Column]:
    """The three fields of lines `source ||| target ||| links`."""
    lines = whole.head(whole.n_filled_lines()).lines
    separator = whole.tokens.index(SEPARATOR) if SEPARATOR in whole.tokens else -1
    is_separator = lines.values == separator
    rows = lines.row_numbers()
    n_separators = np.bincount(rows[is_separator], minlength=len(lines))
    for line in np.flatnonzero((n_separators != 2) & (lines.lengths() > 0))[:1].tolist():
        n_fields = n_separators[line] + 1
        remedy = (
            "If ||| is a word there, use --source, --target and --alignment."
            if n_fields > 3
            else "Write all three, with a space on each side of |||."
        )
        raise whole.error(
            line, f"expected 3 fields, 'source ||| target ||| links', not {n_fields}. {remedy}"
        )
    seen = np.cumsum(is_separator, dtype=np.int64)
    fields = seen - np.repeat(np.cumsum(n_separators) - n_separators, lines.lengths())
    columns = []
    for number in range(3):
        inside = (fields == number) & ~is_separator
        lengths = np.bincount(rows[inside], minlength=len(lines))
        columns.append(replace(whole, lines=Sequences.from_lengths(lines.values[inside], lengths)))
    return columns
