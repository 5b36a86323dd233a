"""Word links: parsing, checking and the packed form that cython_src/corpus/_links.pxd defines."""

import re
from collections.abc import Iterable

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Ids
from scfg_sampler.corpus.columns import Column

Link = tuple[int, int]

_PHARAOH = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def unpack_links(packed: Iterable[int]) -> list[Link]:
    return [(link >> 16, link & 0xFFFF) for link in packed]


def parse_links(links: Column, source: Column, target: Column) -> Sequences:
    """Each line's links, packed, sorted and distinct. The columns have the same number of lines."""
    i, j = _positions(links)
    rows = links.lines.row_numbers()
    n_source = source.lines.lengths().astype(np.int32)[rows]
    n_target = target.lines.lengths().astype(np.int32)[rows]

    def outside(i: Ids, j: Ids) -> Flags:
        return (i < 0) | (j < 0) | (i >= n_source) | (j >= n_target)

    if (is_outside := outside(i, j)).any():
        at = int(is_outside.argmax())
        if not outside(i - 1, j - 1).any():
            remedy = "All links would fit if they counted from 1: make them count from 0."
        elif not outside(j, i).any():
            remedy = "All links would fit as target-source: swap the source and the target."
        else:
            remedy = "Check that the links were made for this text, with these tokens and lines."
        line, token = links.locate(at)
        raise links.error(
            line,
            f"link {token} is out of range: the source has {n_source[at]} words and the target "
            f"{n_target[at]}, counted from 0. {remedy}",
        )

    keys = rows.astype(np.int64) << 32 | (i << 16 | j)
    keys.sort(kind="stable")
    keys = keys[np.diff(keys, prepend=-1) != 0]
    offsets = np.searchsorted(keys, np.arange(len(links.lines) + 1) << 32)
    return Sequences(keys.astype(np.int32), offsets)


def _positions(links: Column) -> tuple[Ids, Ids]:
    # A corpus has few distinct links, so each is parsed once.
    table: Ids = np.full((2, len(links.tokens)), -1, np.int32)
    for token in links.used_ids().tolist():
        if match := _PHARAOH.fullmatch(links.tokens[token]):
            table[:, token] = int(match[1]), int(match[2])
    i, j = table[0][links.lines.values], table[1][links.lines.values]
    if (i < 0).any():
        line, text = links.locate(int((i < 0).argmax()))
        raise links.error(
            line,
            f"malformed link {text[:40]!r}. Write each link as i-j, the source word first, "
            "counting from 0, with spaces between links.",
        )
    return i, j
