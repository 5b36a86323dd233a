"""A weighted synchronous grammar in flat arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.corpus.links import Link, unpack_links

Symbol = str | int
"""A word, or the number of a nonterminal. The source numbers them in order from 1."""


@dataclass(frozen=True)
class Rule:
    source: tuple[Symbol, ...]
    target: tuple[Symbol, ...]
    links: list[Link]
    """Between words. Positions count nonterminals too."""
    count: float
    """The expected number of uses in the corpus."""
    features: dict[str, float]
    head: str = "X"
    labels: tuple[str, ...] = ()
    """Of the nonterminals, in source order."""

    def __str__(self) -> str:
        return " → ".join(
            " ".join(f"{self.labels[s - 1]}{s}" if isinstance(s, int) else s for s in side)
            for side in (self.source, self.target)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Grammar:
    """Rules in order of source side, then target side; or, once loaded, in their file's order."""

    source_words: list[str]
    target_words: list[str]
    sources: Sequences
    targets: Sequences
    """Sides of rules, in which a word is its id. In a source, a nonterminal is the complement (~)
    of its label's id. In a target, the source's k-th nonterminal is −k."""
    links: Sequences
    entries: Ids
    """For each rule, its row in `sources`, in `targets` and in `links`."""
    counts: Floats
    """All 0 if the rules come from a file that gives none."""
    feature_names: tuple[str, ...]
    features: NDArray[np.float32]
    """A row for each name, a column for each rule."""
    labels: tuple[str, ...]
    heads: Ids
    """For each rule, the id of the label on its left-hand side."""

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> Rule:
        source, target, links = self.entries[index].tolist()
        numbers = count(1)
        return Rule(
            tuple(self.source_words[s] if s >= 0 else next(numbers) for s in self.sources[source]),
            tuple(self.target_words[s] if s >= 0 else -s for s in self.targets[target]),
            unpack_links(self.links[links]),
            float(self.counts[index]),
            dict(zip(self.feature_names, self.features[:, index].tolist(), strict=True)),
            self.labels[self.heads[index]],
            tuple(self.labels[~s] for s in self.sources[source] if s < 0),
        )

    def __iter__(self) -> Iterator[Rule]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Grammar of {len(self):,} rules>"

    @property
    def n_bytes(self) -> int:
        """Of its arrays."""
        sides = (self.sources, self.targets, self.links)
        arrays = (self.entries, self.counts, self.features, self.heads)
        n_side_bytes = sum(rows.values.nbytes + rows.offsets.nbytes for rows in sides)
        return n_side_bytes + sum(array.nbytes for array in arrays)

    def top(self, n: int = 10) -> list[Rule]:
        """The `n` most used rules."""
        return [self[index] for index in np.argsort(-self.counts, kind="stable")[:n]]


def renumber_words(sides: Sequences, new_ids: ArrayLike) -> Sequences:
    """The same sides, with `new_ids[i]` for word i."""
    values = sides.values.copy()
    is_word = values >= 0
    values[is_word] = np.asarray(new_ids)[values[is_word]]
    return Sequences(values, sides.offsets)
