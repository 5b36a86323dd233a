"""Whether links count from 0 or from 1, and which side comes first, as the whole corpus shows.

A wrong reading is refused, never mended: the message names the option that gives the right one.
"""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base.arrays import Flags, Floats, Ids
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.links import WrittenLinks
from scfg_sampler.corpus.options import LINK_ORDERS
from scfg_sampler.text.columns import line_error

# Under 2% of real pairs leave both first words unlinked, but up to 7 were seen in a row.
_PAIRS_WITHOUT_ZERO = 10
# In standard deviations of a sign test: what earns a note, and what stops the command.
_DOUBTFUL_LEAD, _DECISIVE_LEAD = 2.0, 3.5


class _Reading(NamedTuple):
    first_position: int
    is_reversed: bool


@dataclass(frozen=True)
class Numbering:
    """What the user said of one file's links. None leaves the question to the corpus."""

    links_from: int | None
    order: str | None
    order_keyword: str
    """The option that gives `order`."""


def settle_numbering(
    links: WrittenLinks, text: ParallelText, said: Numbering
) -> tuple[WrittenLinks, list[str]]:
    """The links in range, from 0 and source first, and any doubt that is too weak to stop at."""
    is_fixed = links.format == "A3"
    if is_fixed and (said.links_from == 0 or said.order):
        unwanted = option(said.order_keyword if said.order else "links_from")
        raise InputError(
            f"{links.file} is an A3 file, which shows the word of each link, so leave out "
            f"{unwanted}. To learn the other direction, give {option('swap_sides', True)}."
        )
    customary = 0 if links.format == "Pharaoh" else 1
    first_position = customary if said.links_from is None else said.links_from
    reading = _Reading(first_position, said.order == LINK_ORDERS[1])
    read = _read(links, reading)
    if _is_outside(read, text).any():
        raise _range_error(links, text, reading, said)
    doubts = []
    if said.links_from is None and first_position == 0:
        doubts.append(_doubt_first_position(read, text))
    if said.order is None and not is_fixed:
        doubts.append(_doubt_order(read, text, said.order_keyword))
    return read, [doubt for doubt in doubts if doubt]


def _read(links: WrittenLinks, reading: _Reading) -> WrittenLinks:
    if reading.first_position:
        if links.format == "NAACL":
            # Position 0 is the NULL word. It is never on both sides, unless the file counts from 0.
            links = links.where((links.first == 0) == (links.second == 0))
        links = replace(links, first=links.first - 1, second=links.second - 1)
    return links.transposed() if reading.is_reversed else links


def _is_outside(links: WrittenLinks, text: ParallelText) -> Flags:
    n_source, n_target = (s.lines.lengths().astype(np.int32) for s in (text.source, text.target))
    i, j = links.first, links.second
    return (i < 0) | (j < 0) | (i >= n_source[links.pairs]) | (j >= n_target[links.pairs])


def _range_error(
    links: WrittenLinks, text: ParallelText, reading: _Reading, said: Numbering
) -> InputError:
    read = _read(links, reading)
    at = int(_is_outside(read, text).argmax())
    written = read.transposed() if reading.is_reversed else read
    i, j = (int(side[at]) + reading.first_position for side in (written.first, written.second))
    n_source, n_target = (len(s.lines[read.pairs[at]]) for s in (text.source, text.target))
    if links.format == "A3":
        remedy = "Copy the file again."
    else:
        remedy = _remedy(links, text, reading, said, int(read.pairs[at]))
    return line_error(
        links.file,
        read.lines[at],
        f"link {i}-{j} is out of range: the source has {n_source} words and the target "
        f"{n_target}, counted from {reading.first_position}. {remedy}",
    )


def _remedy(
    links: WrittenLinks, text: ParallelText, reading: _Reading, said: Numbering, pair: int
) -> str:
    # Of readings that fit equally well, the first wins: from 1 only fits if no position is 0.
    readings = [_Reading(first, turned) for turned, first in product((False, True), (1, 0))]
    n_outside = {other: int(_is_outside(_read(links, other), text).sum()) for other in readings}
    best = min(readings, key=n_outside.__getitem__)
    if 10 * n_outside[best] > n_outside[reading]:
        words = (
            side.tokens[id_] for side in (text.source, text.target) for id_ in side.lines[pair]
        )
        spaces = [f"U+{ord(char):04X}" for char in "".join(words) if char.isspace()]
        return (
            f"In all, {n_outside[reading]:,} of {len(links.pairs):,} links do not fit. Check that "
            "they were made for this text, with these tokens and lines."
            + (f" The pair holds {spaces[0]}, which does not part words." if spaces else "")
        )
    options = []
    if best.first_position != reading.first_position:
        options.append(option("links_from", best.first_position))
    if best.is_reversed != reading.is_reversed:
        options.append(option(said.order_keyword, LINK_ORDERS[best.is_reversed]))
    but = f"but {n_outside[best]:,} " if n_outside[best] else ""
    return f"All {but}of the file's links would fit with {' '.join(options)}."


def _doubt_first_position(links: WrittenLinks, text: ParallelText) -> str | None:
    if not len(links.pairs) or not (links.first.all() and links.second.all()):
        return None
    n_pairs = len(np.unique(_of_distinct_pairs(links, text).pairs))
    doubt = (
        f"{links.file}: no link has position 0, so they may count from 1. If they do, give "
        f"{option('links_from', 1)}. If no sentence's first word is linked, give "
        f"{option('links_from', 0)}."
    )
    if n_pairs >= _PAIRS_WITHOUT_ZERO:
        raise InputError(doubt)
    return doubt


def _doubt_order(links: WrittenLinks, text: ParallelText, keyword: str) -> str | None:
    # Beyond a few pairs, real links fit both ways only if the sides have the same lengths.
    if _is_outside(links.transposed(), text).any() or (links.first == links.second).all():
        return None
    links = _of_distinct_pairs(links, text)
    gains = _consistency(links.transposed(), text) - _consistency(links, text)
    n_for, n_against = int((gains > 1e-9).sum()), int((gains < -1e-9).sum())
    lead = (n_for - n_against) / np.sqrt(max(n_for + n_against, 1))
    doubt = (
        f"{links.file}: the links may be reversed. Read target first, they join words that are "
        f"joined elsewhere more often in {n_for:,} pairs, and less often in {n_against:,}. Give "
        f"{option(keyword, 'target-source')}, or {option(keyword, 'source-target')} to read them "
        "as they are."
    )
    if lead > _DECISIVE_LEAD:
        raise InputError(doubt)
    return doubt if lead > _DOUBTFUL_LEAD else None


def _of_distinct_pairs(links: WrittenLinks, text: ParallelText) -> WrittenLinks:
    """A repeated pair is no new evidence."""
    sources, targets = (Interner().intern_rows(s.lines) for s in (text.source, text.target))
    _, firsts = np.unique(sources.astype(np.int64) << 32 | targets, return_index=True)
    return links.where(np.isin(links.pairs, firsts))


def _consistency(links: WrittenLinks, text: ParallelText) -> Floats:
    """For each pair, the sum over its links of the words' Dice score among all other links."""
    source, target = text.source.lines, text.target.lines
    f: Ids = source.values[source.offsets[links.pairs] + links.first]
    e: Ids = target.values[target.offsets[links.pairs] + links.second]
    _, kinds, counts = np.unique(
        f.astype(np.int64) << 32 | e, return_inverse=True, return_counts=True
    )
    dice = 2 * (counts[kinds] - 1) / (np.bincount(f)[f] + np.bincount(e)[e])
    return np.bincount(links.pairs, dice, minlength=len(source)).astype(np.float64)
