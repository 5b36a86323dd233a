"""The fitted steps of one language."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import ClassVar, Self

from scfg_sampler.text.raw.boundaries import find_abbreviations, later_sentences
from scfg_sampler.text.raw.casing import (
    Casing,
    begins_in_lower_case,
    first_word,
    is_heading,
    looks_turkic,
    rank_forms,
)
from scfg_sampler.text.raw.guessing import Guesser
from scfg_sampler.text.raw.patterns import pattern
from scfg_sampler.text.raw.pieces import Pieces, learn_pieces
from scfg_sampler.text.raw.tokens import JOINER, Splitter, is_word, masked, unescaped
from scfg_sampler.text.side import TOUCH, Side

_NUMBERING = pattern(r"\s*+(\d++(?:[.:]\d++)?)(\s?[-–.):]\s?|\s)\s*+(?=\D)")


def numbering_of(line: str) -> tuple[str, str, str]:
    """The number that begins a line, its shape, and the rest. The first two may be empty."""
    if not (found := _NUMBERING.match(line)):
        return "", "", line
    return found[1], re.sub(r"\d+", "0", found[1] + found[2]), line[found.end() :]


@dataclass(frozen=True, repr=False)
class RawSide(Side):
    """`tokenize` can be undone. `apply` goes on to what the model sees, which cannot."""

    is_reversible: ClassVar[bool] = True
    is_source: bool
    numbering: tuple[str, ...] = ()
    """The shapes of the numbers that begin lines and that translations leave out."""
    has_capitals: bool = True
    """Whether its sentences begin with one."""
    is_turkic: bool = False
    abbreviations: str = ""
    forms: str = ""
    """Its words, the usual form of each first. Like the abbreviations, parted by spaces."""
    pieces: str | None = None

    @classmethod
    def fit(
        cls, lines: Sequence[str], is_source: bool, numbering: Sequence[str] = ()
    ) -> tuple[Self, list[list[str]]]:
        """Also gives the tokens of each line, without its numbering."""
        side = cls(is_source, tuple(numbering), pieces=learn_pieces(lines))
        rows = [side.splitter.split(side.unnumbered(line)) for line in lines]
        counts = Counter(chain.from_iterable(rows))
        firsts = [row[at][0] for row in rows if (at := first_word(row)) is not None]
        side = replace(
            side,
            has_capitals=sum(map(str.isupper, firsts)) >= sum(map(str.islower, firsts)),
            is_turkic=(is_turkic := looks_turkic(counts)),
            abbreviations=" ".join(find_abbreviations(rows, counts)),
            forms=" ".join(rank_forms(rows, counts, is_turkic)),
        )
        rows = [side.truecased(row, side.sentence_starts(row)) for row in rows]
        # Forms that only a place explained are gone, and must count as unseen.
        left = set(map(side.casing.usual, counts)).union(*rows)
        return replace(side, forms=" ".join(filter(left.__contains__, side.casing.seen))), rows

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(None if self.pieces is None else Pieces(self.pieces), self.is_source)

    @cached_property
    def casing(self) -> Casing:
        return Casing(self.forms, self.is_turkic)

    def tokenize(self, sentence: str) -> str:
        tokens = self.splitter.split(sentence)
        return " ".join(self.truecased(tokens, self.sentence_starts(tokens)))

    def detokenize(self, sentence: str) -> str:
        tokens = sentence.split()
        return self.splitter.join(self.capitalised(tokens, self.has_capitals))

    def apply(self, sentence: str) -> str:
        return " ".join(map(self.seen_as, self.tokenize(self.unnumbered(sentence)).split()))

    def split(self, phrase: str) -> list[str]:
        return self.splitter.split(phrase)

    @property
    def is_unspaced(self) -> bool:
        return self.pieces is not None

    def with_words(self, rows: Iterable[Sequence[str]]) -> Self:
        """It knows the words of these `rows` too. Those that it knew keep their usual forms."""
        new = filter(is_word, dict.fromkeys(chain.from_iterable(rows)))
        return replace(self, forms=" ".join(self.casing.seen | dict.fromkeys(new)))

    def written(self, tokens: Sequence[str]) -> str:
        return self.splitter.join(tokens)

    def shown(self, token: str) -> str:
        marked = self.splitter.with_all_joiners(token).replace(JOINER, TOUCH)
        return re.sub(rf"[^\S{TOUCH}]", "\u00a0", unescaped(marked))

    def query(self, phrase: str) -> str:
        return " ".join(map(masked, self.splitter.split(phrase)))

    def unnumbered(self, line: str) -> str:
        if not self.numbering:
            return line
        _, shape, rest = numbering_of(line)
        return rest if shape in self.numbering else line

    def sentence_starts(self, tokens: Sequence[str]) -> list[int]:
        """Of tokens that still have their case."""
        later = later_sentences(tokens, self._abbreviations)
        if later and self.has_capitals:
            later = [start for start in later if not begins_in_lower_case(tokens, start)]
        return [0, *later]

    def truecased(self, tokens: list[str], starts: Sequence[int]) -> list[str]:
        if is_heading(tokens):
            return list(map(self.casing.recased, tokens))
        tokens = tokens.copy()
        for start in starts:
            if (at := first_word(tokens, start)) is not None:
                tokens[at] = self.casing.recased(tokens[at])
        return tokens

    def capitalised(self, tokens: list[str], at_first: bool) -> list[str]:
        """With a capital for each later sentence, if the language has them."""
        later = later_sentences(tokens, self._abbreviations) if self.has_capitals else []
        tokens = tokens.copy()
        for start in [0] * at_first + later:
            if (at := first_word(tokens, start)) is not None:
                tokens[at] = self.casing.capitalised(tokens[at])
        return tokens

    @cached_property
    def seen_as(self) -> Callable[[str], str]:
        """From a token to the model's: a mask, or a form that the corpus has."""
        return lru_cache(1 << 18)(lambda token: masked(self.known(token)))

    def known(self, token: str) -> str:
        """A form of it that the corpus has, if there is one."""
        return token if token in self.casing.seen else self.casing.usual(token)

    def guessed(self, word: str) -> str:
        """For one of the model's tokens: itself, or the corpus's word that it may be a form of."""
        return word if word in self.casing.seen or not is_word(word) else self._guesser.guess(word)

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self.casing.seen)

    @cached_property
    def _abbreviations(self) -> frozenset[str]:
        return frozenset(self.abbreviations.split())
