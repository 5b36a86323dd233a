"""A word-aligned parallel corpus in flat arrays."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids
from scfg_sampler.corpus.links import Link, unpack_links
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.text.columns import Column
from scfg_sampler.text.steps import SideSteps


class SentencePair(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[Link]


class InputFile(NamedTuple):
    path: str
    sha256: str


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Sentence pairs, each with at least one link. Made by the readers, which check them."""

    source: Sequences
    target: Sequences
    links: Sequences
    """Each pair's links, packed, sorted and distinct."""
    source_words: list[str]
    target_words: list[str]
    """The word for each id. Ids follow the words' order."""
    line_numbers: Ids
    """Each pair's line in the input, from 1: the line of its source sentence."""
    skipped: dict[str, list[int]] = field(default_factory=dict)
    """The lines that were left out, by reason."""
    inputs: dict[str, InputFile] = field(default_factory=dict)
    """The files that were read, by option."""
    notes: list[str] = field(default_factory=list)
    """What a user should know of how they were read."""
    preparation: Preparation = field(default_factory=Preparation)
    """It goes into every run and experiment that is made from the corpus."""

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, index: int) -> SentencePair:
        return SentencePair(
            [self.source_words[word] for word in self.source[index]],
            [self.target_words[word] for word in self.target[index]],
            unpack_links(self.links[index]),
        )

    def __iter__(self) -> Iterator[SentencePair]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} pairs, {self.n_words:,} words>"

    @property
    def n_words(self) -> int:
        """Tokens on both sides."""
        return len(self.source.values) + len(self.target.values)

    def columns(self) -> tuple[Column, Column]:
        return (
            Column("the sources", self.source, self.source_words),
            Column("the targets", self.target, self.target_words),
        )

    def part(self, first: int, last: int) -> "Corpus":
        """The pairs from `first` up to `last`, with the word ids of the whole."""
        return Corpus(
            self.source.between(first, last),
            self.target.between(first, last),
            self.links.between(first, last),
            self.source_words,
            self.target_words,
            self.line_numbers[first:last],
        )

    def digest(self) -> str:
        """A SHA-256 of the pairs, whatever files they came from."""
        digest = hashlib.sha256()
        for rows in (self.source, self.target, self.links):
            digest.update(rows.offsets.astype("<i8", copy=False).data)
            digest.update(rows.values.astype("<i4", copy=False).data)
        digest.update("\n".join([*self.source_words, "", *self.target_words]).encode())
        return digest.hexdigest()


def lowercase_corpus(corpus: Corpus) -> Corpus:
    """With the same links, and with lowercasing among its steps."""
    before, lower = corpus.preparation, SideSteps(lowercase=True)
    (source, source_words), (target, target_words) = (
        lower.apply_to_column(side).select(np.arange(len(corpus))) for side in corpus.columns()
    )
    return replace(
        corpus,
        source=source,
        target=target,
        source_words=source_words,
        target_words=target_words,
        preparation=replace(before, steps=replace(before.steps, lowercase=True)),
    )
