"""Raw pairs that can be learned from, and the others by file and line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError
from scfg_sampler.storage.digests import digest
from scfg_sampler.text.columns import Column, sentences_of
from scfg_sampler.text.inputs import InputFile
from scfg_sampler.text.options import MAX_ALIGNED_WORDS
from scfg_sampler.text.raw.cleaning import REASONS, find_bad_pairs
from scfg_sampler.text.raw.steps import RawSteps
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.unaligned import UnalignedText

_MOST_NAMED = 8


class GivenPairs(NamedTuple):
    """What one file holds, or a file for each side."""

    file: str
    sources: Sequence[str]
    targets: Sequence[str]
    lines: Sequence[int]
    """From 1."""


class LeftOut(NamedTuple):
    file: str
    line: int
    reason: str
    source: str = ""
    target: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class RawText:
    """Pairs as people wrote them. No step is fitted yet, so some can still be held out."""

    source: Column
    target: Column
    """Parted only at spaces."""
    all_lines: Integers
    """The number of every pair that was read: its line, or if lines repeat, its place."""
    skipped: dict[str, list[int]] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)
    inputs: dict[str, InputFile] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    spaced: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By number, the pairs whose white space is more than single spaces, as they were given."""

    def __len__(self) -> int:
        return len(self.source.lines)

    def __repr__(self) -> str:
        return f"<Raw text of {len(self):,} pairs, {self.n_words:,} words>"

    @property
    def n_words(self) -> int:
        """On both sides, by their spaces."""
        return len(self.source.lines.values) + len(self.target.lines.values)

    def columns(self) -> tuple[Column, Column]:
        return self.source, self.target

    def take(self, rows: Integers) -> Self:
        return replace(self, source=self.source.take(rows), target=self.target.take(rows))

    def digest(self) -> str:
        """A SHA-256 of the pairs, whatever files they came from."""
        return digest(*("\n".join(sentences_of(side)) for side in self.columns()))

    def prepared(self, known: RawSteps | None = None) -> UnalignedText:
        """After steps that are fitted on these pairs, or after those that are `known`."""
        fit = known.extended if known else RawSteps.fit
        steps, pairs = fit(*(list(sentences_of(side)) for side in self.columns()))
        sources, targets, anchors = zip(*pairs, strict=True)
        source, target = (
            replace(Column.from_sentences(side.file, map(" ".join, rows)), places=side.places)
            for side, rows in zip(self.columns(), (sources, targets), strict=True)
        )
        text = UnalignedText(
            source,
            target,
            TextSteps(raw=steps),
            self.all_lines,
            self.skipped,
            self.inputs,
            anchors=Sequences.from_rows(anchors),
        )
        # Cleaning has left no long pair, unless spaces are tokens in it.
        lengths = np.maximum(source.lines.lengths(), target.lines.lengths())
        return text.take(np.flatnonzero(lengths <= MAX_ALIGNED_WORDS))

    def describe_left_out(self) -> Iterator[str]:
        by_place = attrgetter("file", "reason")
        for (file, why), group in groupby(sorted(self.left_out, key=by_place), by_place):
            lines = [each.line for each in group]
            pairs = "pair" if len(lines) == 1 else "pairs"
            cause = f" ({REASONS[why]})" if REASONS.get(why) else ""
            yield f"Skipped {len(lines):,} {why} {pairs}{cause} of {file}: {_named(lines)}."


def clean_text(
    given: Sequence[GivenPairs], unread: Sequence[LeftOut] = (), may_be_empty: bool = False
) -> RawText:
    """`unread` are the entries that the files' readers have passed over."""
    left_out, reasons = list(unread), []
    sides: tuple[list[str], list[str]] = [], []
    for file, *texts, lines in given:
        sources, targets = ([" ".join(line.split()) for line in text] for text in texts)
        found = np.full(len(lines), "", object)
        for why, is_so in find_bad_pairs(sources, targets).items() if lines else ():
            found[is_so] = why
        left_out += (
            LeftOut(file, lines[row], found[row], sources[row], targets[row])
            for row in np.flatnonzero(found).tolist()
        )
        reasons += found.tolist()
        sides[0].extend(sources)
        sides[1].extend(targets)
    numbers = np.fromiter(chain.from_iterable(each.lines for each in given), np.int64)
    if (np.diff(numbers) <= 0).any():
        numbers = np.arange(1, len(numbers) + 1)
    why_not = np.array(reasons, object)
    source, target = (
        replace(Column.from_sentences(given[0].file, side), places=numbers - 1) for side in sides
    )
    skipped = {why: numbers[why_not == why].tolist() for why in sorted(set(reasons) - {""})}
    as_given = (
        (f.strip(), e.strip())
        for each in given
        for f, e in zip(each.sources, each.targets, strict=True)
    )
    rows = zip(numbers.tolist(), as_given, zip(*sides, strict=True), strict=True)
    spaced = {number: pair for number, pair, plain in rows if pair != plain}
    text = RawText(source, target, numbers, skipped, left_out, spaced=spaced)
    text = text.take(np.flatnonzero(why_not == ""))
    if not len(text) and not may_be_empty:
        causes = " ".join([*text.describe_left_out(), ""])
        raise InputError(
            f"{given[0].file} has no pair to learn from. {causes}Give sentences with their "
            "translations."
        )
    return text


def _named(lines: Sequence[int]) -> str:
    distinct = np.unique(lines)
    runs = np.split(distinct, np.flatnonzero(np.diff(distinct) > 1) + 1)
    names = [f"{run[0]}" if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs]
    more = " and more" if len(names) > _MOST_NAMED else ""
    return f"{'line' if len(distinct) == 1 else 'lines'} {', '.join(names[:_MOST_NAMED])}{more}"
