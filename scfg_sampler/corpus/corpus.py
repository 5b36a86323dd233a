"""A word-aligned parallel corpus in flat arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids, Integers
from scfg_sampler.base.checks import check_type, check_values, check_words, checked_array
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.corpus._soundness import check_links
from scfg_sampler.corpus.links import Link, unpack_links
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.text.columns import Column
from scfg_sampler.text.inputs import InputFile
from scfg_sampler.text.moses import SideSteps
from scfg_sampler.text.options import MAX_WORDS
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.unaligned import UnalignedText, pairs_digest


class SentencePair(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[Link]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Sentence pairs, each with at least one link."""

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
    """The files that were read, by their role, such as source or alignment."""
    notes: list[str] = field(default_factory=list)
    """What a user should know of how they were read."""
    preparation: Preparation = field(default_factory=Preparation)
    """It goes into every run and experiment that is made from the corpus."""

    def __post_init__(self) -> None:
        lines = checked_array("line_numbers", self.line_numbers, np.int32, (len(self.source),))
        object.__setattr__(self, "line_numbers", lines)
        self.check()

    def check(self) -> None:
        """Raises ValueError unless the compiled core can safely read the arrays."""
        check_links(self.source, self.target, self.links)
        check_values("line_numbers", self.line_numbers, 1)
        for side, rows, words in (
            ("source", self.source, self.source_words),
            ("target", self.target, self.target_words),
        ):
            check_words(f"{side}_words", words)
            check_values(f"the word ids of the {side}", rows.values, 0, len(words) - 1)
            check_values(f"the lengths of the {side}", rows.lengths(), 1, MAX_WORDS)

    def __len__(self) -> int:
        return len(self.source)

    @overload
    def __getitem__(self, index: int) -> SentencePair: ...
    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> Corpus: ...
    def __getitem__(self, index: Any) -> SentencePair | Corpus:
        """One pair; or for a slice, a mask or indices, a corpus of those pairs."""
        if isinstance(index, slice | list | np.ndarray):
            return self.take(np.arange(len(self))[index])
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

    @property
    def steps(self) -> TextSteps:
        return self.preparation.steps

    def columns(self) -> tuple[Column, Column]:
        places = self.line_numbers.astype(np.int64) - 1
        return (
            Column("the sources", self.source, self.source_words, places),
            Column("the targets", self.target, self.target_words, places),
        )

    def with_columns(self, source: Column, target: Column, rows: Integers) -> Corpus:
        """These `rows`, with their words from other columns that have the same lengths."""
        source, target = source.compact(rows), target.compact(rows)
        return replace(
            self,
            source=source.lines,
            target=target.lines,
            links=self.links.take(rows),
            source_words=source.tokens,
            target_words=target.tokens,
            line_numbers=self.line_numbers[rows],
        )

    def take(self, rows: Integers) -> Corpus:
        """These pairs, with ids that number just their words."""
        return self.with_columns(*self.columns(), rows)

    def with_alignments(self, others: Sequence[Sequences]) -> Corpus:
        """Its pairs with their links, and then again with each of the `others`."""
        if not others:
            return self
        n = 1 + len(others)
        return replace(
            self,
            source=Sequences.joined([self.source] * n),
            target=Sequences.joined([self.target] * n),
            links=Sequences.joined([self.links, *others]),
            line_numbers=np.tile(self.line_numbers, n),
        )

    def index_of_line(self, line: int) -> int:
        """The place of the pair on that line of the input, counted from 1."""
        lines = self.line_numbers
        if len(found := np.flatnonzero(lines == line)):
            return int(found[0])
        if not lines.min() < line < lines.max():
            raise InputError(
                f"{option('line', as_flag='--sentence')} cannot be {line}: give a line from "
                f"{lines.min()} to {lines.max()}"
            )
        reasons = [why for why, skipped in self.skipped.items() if line in skipped]
        raise InputError(
            f"line {line} was left out of the sampling ({', '.join(reasons) or 'held out'}). The "
            "next that was not is "
            f"{option('line', int(lines[lines > line].min()), as_flag='--sentence')}."
        )

    def without_links(self) -> UnalignedText:
        source, target = self.columns()
        lines = source.file_lines() + 1
        return UnalignedText(source, target, self.steps, lines, self.skipped, self.inputs)

    def part(self, first: int, last: int) -> Corpus:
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
        return pairs_digest(*self.columns(), self.links)


def check_corpus(corpus: Corpus) -> None:
    """For a call that hands `corpus` to the core. Its lists may have changed since it was made."""
    check_type("corpus", corpus, Corpus)
    corpus.check()


def lowercase_corpus(corpus: Corpus) -> Corpus:
    """With the same links, and with lowercasing among its steps."""
    if corpus.steps.raw:
        raise InputError("raw text has its case learned, so it cannot be lowercased")
    steps = replace(corpus.steps, lowercase=True)
    lowering = SideSteps(lowercase=True, version=steps.version)
    source, target = map(lowering.apply_to_column, corpus.columns())
    preparation = replace(corpus.preparation, steps=steps)
    lowered = corpus.with_columns(source, target, np.arange(len(corpus)))
    return replace(lowered, preparation=preparation)
