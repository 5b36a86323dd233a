"""Parallel text without links, made ready for the aligner."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.lookalikes import twin_notes
from scfg_sampler.storage.digests import digest
from scfg_sampler.text.columns import Column
from scfg_sampler.text.inputs import InputFile
from scfg_sampler.text.options import MAX_ALIGNED_WORDS, TextOptions
from scfg_sampler.text.steps import TextSteps

_UNSPLIT_END = re.compile(r"\w[.!?]$")


@dataclass(frozen=True, eq=False, repr=False)
class UnalignedText:
    """Sentence pairs after their `steps`, none with a side that is empty or too long to align."""

    source: Column
    target: Column
    """Each has just the words that it uses, in sorted order."""
    steps: TextSteps
    all_lines: Integers
    """The line number of every pair that was read, from 1."""
    skipped: dict[str, list[int]] = field(default_factory=dict)
    inputs: dict[str, InputFile] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    anchors: Sequences | None = None
    """Links that are known, each as a source position and a target position."""

    def __len__(self) -> int:
        return len(self.source.lines)

    def __repr__(self) -> str:
        return f"<Unaligned text of {len(self):,} pairs, {self.n_words:,} words>"

    @property
    def n_words(self) -> int:
        """Tokens on both sides."""
        return len(self.source.lines.values) + len(self.target.lines.values)

    def columns(self) -> tuple[Column, Column]:
        return self.source, self.target

    def take(self, rows: Integers) -> Self:
        source, target = self.source.compact(rows), self.target.compact(rows)
        anchors = None if self.anchors is None else self.anchors.take(rows)
        return replace(self, source=source, target=target, anchors=anchors)

    def digest(self) -> str:
        """A SHA-256 of the pairs, whatever files they came from."""
        # As folders store it: that of a corpus in which every pair has the one link 0-0.
        links = Sequences(np.zeros(len(self), np.int32), np.arange(len(self) + 1))
        return pairs_digest(self.source, self.target, links)


def pairs_digest(source: Column, target: Column, links: Sequences) -> str:
    words = "\n".join([*source.tokens, "", *target.tokens])
    return digest(source.lines, target.lines, links, words)


def prepare_text(
    source: Column, target: Column, steps: TextSteps, options: TextOptions
) -> UnalignedText:
    """From two sides with as many lines."""
    sides = (target, source) if options.swap_sides else (source, target)
    notes = list(_doubts(sides, steps))
    source, target = steps.source.apply_to_column(sides[0]), steps.target.apply_to_column(sides[1])
    notes += (note for side in (source, target) for note in twin_notes(side.file, side.tokens))
    shorter, longer = np.sort([source.lines.lengths(), target.lines.lengths()], axis=0)
    is_long = longer > MAX_ALIGNED_WORDS
    if is_long.any() and not options.skip_long:
        line = int(is_long.argmax())
        raise max(source, target, key=lambda side: len(side.lines[line])).error(
            line,
            f"the sentence has {longer[line]:,} words, and the aligner's limit is "
            f"{MAX_ALIGNED_WORDS:,}. Split the pair, or give {option('skip_long', True)} to leave "
            f"out every such pair ({is_long.sum():,} of {len(is_long):,}).",
        )
    is_kept = ~is_long & (shorter > 0)
    if not is_kept.any():
        raise InputError(
            f"{source.file}: there is nothing to align. Give pairs with 1 to "
            f"{MAX_ALIGNED_WORDS:,} words on each side, a pair a line."
        )
    all_lines = source.file_lines() + 1
    reasons = {"empty": ~is_kept & ~is_long, "long": is_long}
    skipped = {why: all_lines[is_so].tolist() for why, is_so in reasons.items() if is_so.any()}
    text = UnalignedText(source, target, steps, all_lines, skipped, notes=notes)
    return text.take(np.flatnonzero(is_kept))


def _doubts(sides: Iterable[Column], steps: TextSteps) -> Iterator[str]:
    """Judges by how most lines end whether the text wants tokenising."""
    for side in sides:
        ends = side.lines.offsets[1:][side.lines.lengths() > 0]
        last, counts = np.unique(side.lines.values[ends - 1], return_counts=True)
        words = [side.tokens[token] for token in last.tolist()]
        if steps.tokenize is None:
            signs = [bool(_UNSPLIT_END.search(word)) for word in words]
            remedy = f"For raw text, give {option('tokenize')} or {option('raw')}."
            doubt = f"has its punctuation joined to words. {remedy}"
        else:
            signs = [word == "." for word in words]
            doubt = f"looks tokenised already. If it is, leave out {option('tokenize')}."
        if 2 * counts[np.array(signs, bool)].sum() > len(ends):
            yield f"{side.file} {doubt}"
            return
