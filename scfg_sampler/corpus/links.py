"""Word links: as a file writes them, and packed as cython_src/corpus/_links.pxd defines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Ids, Integers
from scfg_sampler.corpus.formats._link_formats import parse_pharaoh

Link = tuple[int, int]


@dataclass(frozen=True)
class WrittenLinks:
    """A file's links before they are checked against the text. Each array has an item a link."""

    file: str
    format: Literal["Pharaoh", "NAACL", "A3"]
    n_pairs: int
    pairs: Ids
    lines: Ids
    """The link's sentence pair and its line in the file, both from 0."""
    first: Ids
    second: Ids
    """Its two positions, as they are written."""
    is_possible: Flags

    @classmethod
    def from_pharaoh(cls, file: str, text: bytes, lines_per_pair: int = 1) -> WrittenLinks:
        lines, first, second, is_possible = parse_pharaoh(text, file)
        n_lines = text.count(b"\n") + (text[-1:] not in b"\n")
        pairs = lines if lines_per_pair == 1 else lines // lines_per_pair
        n_pairs = n_lines // lines_per_pair
        return cls(file, "Pharaoh", n_pairs, pairs, lines, first, second, is_possible)

    def where(self, is_kept: Flags) -> WrittenLinks:
        if is_kept.all():
            return self
        names = ("pairs", "lines", "first", "second", "is_possible")
        return replace(self, **{name: getattr(self, name)[is_kept] for name in names})

    def transposed(self) -> WrittenLinks:
        return replace(self, first=self.second, second=self.first)


def pack_links(pairs: Ids, sources: Ids, targets: Ids, n_pairs: int) -> Sequences:
    """Each pair's links, packed, sorted and distinct, from positions that are in range."""
    keys = pairs.astype(np.int64) << 32 | (sources << 16 | targets)
    keys.sort(kind="stable")
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return Sequences(keys.astype(np.int32), np.searchsorted(keys, np.arange(n_pairs + 1) << 32))


def transpose_links(links: Sequences) -> Sequences:
    sources, targets = link_positions(links)
    return pack_links(links.row_numbers(), targets, sources, len(links))


def link_positions(links: Sequences) -> tuple[Ids, Ids]:
    """Of every link: in the source, and in the target."""
    return links.values >> 16, links.values & 0xFFFF


def n_linked_words(links: Sequences) -> Iterator[Integers]:
    """For the source and then the target: how many of each row's words have a link."""
    rows = links.row_numbers().astype(np.int64)
    for positions in link_positions(links):
        keys = np.sort(rows << 16 | positions)
        yield np.bincount(rows[np.diff(keys, prepend=-1) != 0], minlength=len(links))


def unpack_links(packed: Iterable[int]) -> list[Link]:
    return [(link >> 16, link & 0xFFFF) for link in packed]
