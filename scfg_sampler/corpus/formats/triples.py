"""Files with three lines for each sentence pair: NLTK's comtrans, and GIZA++'s A3."""

import re

import numpy as np

from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import TextFile
from scfg_sampler.corpus.formats._link_formats import parse_giza
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.links import WrittenLinks
from scfg_sampler.text._tokens import split_tokens
from scfg_sampler.text.columns import Column, line_error

_A3_START = re.compile(rb"\s*#\s+Sentence\s+pair\s+\(")
_A3_HEADER = re.compile(
    _A3_START.pattern
    + rb"(\d{1,18})\)\s+source\s+length\s+(\d{1,9})\s+target\s+length\s+(\d{1,9})\b"
)


def is_a3(text: TextFile) -> bool:
    return _A3_START.match(text.utf8) is not None


def parse_comtrans(text: TextFile) -> ParallelText:
    """Source, target and Pharaoh links, on a line each."""
    lines = _lines(text)
    links = WrittenLinks.from_pharaoh(text.name, _only(lines, 2), lines_per_pair=3)
    _check_whole(text, lines)
    source, target = (_column(text, _only(lines, place), place) for place in (0, 1))
    return ParallelText(source, target, links)


def parse_a3(text: TextFile) -> ParallelText:
    """A header, GIZA++'s target, and its source with the links, on a line each."""
    lines = _lines(text)
    numbers, *stated_lengths = _headers(text, lines[::3]).T
    _check_whole(text, lines)
    parsed, words = parse_giza(_only(lines, 2), text.name)
    source, target = _column(text, words, 2), _column(text, _only(lines, 1), 1)
    for side, stated in zip((source, target), stated_lengths, strict=True):
        for pair in np.flatnonzero(side.lines.lengths() != stated)[:1].tolist():
            raise side.error(
                pair,
                f"the sentence has {len(side.lines[pair]):,} words, and its header says "
                f"{stated[pair]:,}. Copy the file again.",
            )
    # MGIZA's threads each write a part. Joined runs, whose numbers repeat, keep the file's order.
    is_one_run = len(np.unique(numbers)) == len(numbers)
    order = np.argsort(numbers) if is_one_run else np.arange(len(numbers))
    pairs = np.argsort(order).astype(np.int32)[parsed[0] // 3]
    links = WrittenLinks(text.name, "A3", len(order), pairs, *parsed)
    return ParallelText(source.take(order), target.take(order), links)


def a3_links(a3: ParallelText, text: ParallelText, is_reverse: bool) -> WrittenLinks:
    """The links of an A3 file of either direction, with the source of `text` first."""
    assert a3.links is not None
    n_pairs = a3.links.n_pairs
    remedy = (
        "GIZA++ cuts or leaves out some pairs: to use its text, give this file alone, as "
        f"{option('path', as_flag='--bitext')}."
    )
    for side in (text.source, text.target):
        if not side.n_filled_lines() <= n_pairs <= len(side.lines):
            raise InputError(
                f"{a3.links.file} has {n_pairs:,} sentence pairs, and {side.file} has "
                f"{len(side.lines):,}. {remedy}"
            )
    sides = (text.source.head(n_pairs), text.target.head(n_pairs))
    ways = [(a3.source, a3.target, a3.links), (a3.target, a3.source, a3.links.transposed())]
    if is_reverse:
        ways.reverse()

    # Only the lengths must agree, since aligners are often given stems or lower case.
    def misfits(way: tuple[Column, Column, WrittenLinks]) -> Integers:
        lengths = [side.lines.lengths() for side in (*way[:2], *sides)]
        return np.flatnonzero((lengths[0] != lengths[2]) | (lengths[1] != lengths[3]))

    def n_same_words(way: tuple[Column, Column, WrittenLinks]) -> int:
        return sum(map(_n_same_words, way[:2], sides, strict=False))

    fitting = [way for way in ways if not len(misfits(way))]
    if not fitting:
        way = min(ways, key=lambda way: len(misfits(way)))
        pair = int(misfits(way)[0])
        found, wanted = ([len(side.lines[pair]) for side in two] for two in (way[:2], sides))
        raise a3.source.error(
            pair,
            f"the pair has {found[0]} and {found[1]} words, and pair {pair + 1} of "
            f"{text.source.file} has {wanted[0]} and {wanted[1]}. {remedy}",
        )
    return (max(fitting, key=n_same_words) if len(fitting) > 1 else fitting[0])[2]


def _n_same_words(one: Column, other: Column) -> int:
    ids = {word.casefold(): number for number, word in enumerate(other.tokens)}
    one_ids, other_ids = (
        np.array([ids.get(word.casefold(), -1) for word in side.tokens], int)[side.lines.values]
        for side in (one, other)
    )
    return int((one_ids == other_ids).sum())


def _lines(text: TextFile) -> list[bytes]:
    """Without the blank lines at the end, but for those that complete the last pair."""
    lines = text.utf8.split(b"\n")
    n_filled = text.utf8.rstrip().count(b"\n") + 1
    return lines[: n_filled + -n_filled % 3]


def _check_whole(text: TextFile, lines: list[bytes]) -> None:
    if len(lines) % 3:
        message = "the file ends inside a sentence pair, which takes three lines. Copy it again."
        raise line_error(text.name, len(lines) - 1, message)


def _only(lines: list[bytes], place: int) -> bytes:
    """The text with blanks for all but one line of each three, which keeps their numbers."""
    return b"\n" * place + b"\n\n\n".join(lines[place::3]) + b"\n" * (3 - place)


def _column(text: TextFile, only: bytes, place: int) -> Column:
    column = Column(text.name, *split_tokens(only))
    return column.take(np.arange(place, len(column.lines), 3))


def _headers(text: TextFile, lines: list[bytes]) -> Integers:
    """Each pair's number, source length and target length."""
    headers: list[int] = []
    for pair, line in enumerate(lines):
        if not (header := _A3_HEADER.match(line)):
            raise line_error(
                text.name,
                3 * pair,
                "expected '# Sentence pair (N) source length N target length N'. An A3 file has "
                "three lines for each pair, and no others.",
            )
        headers += map(int, header.groups())
    return np.reshape(headers, (-1, 3))
