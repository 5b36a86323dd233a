"""The steps between text as people write it and a model's tokens. sacremoses does the work."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.text.columns import Column
from scfg_sampler.text.tokenizer import Tokenizer

# Moses's rules for contractions and quotations know only the straight marks. Its own normaliser
# does more than this, such as making 1.000 of a thousand that is written with a space.
_STRAIGHT_QUOTES = dict.fromkeys("‘’‚", "'") | dict.fromkeys("“”„", '"')


@dataclass(frozen=True)
class SideSteps:
    """The steps for one language. With none, text is only parted at white space."""

    language: str | None = None
    """To tokenise by."""
    lowercase: bool = False

    def __post_init__(self) -> None:
        if self.language is not None and not re.fullmatch("[a-z]{2,3}", self.language):
            raise InputError(
                f"{self.language!r} is not a language code. Give one such as en or de."
            )

    def apply(self, sentence: str) -> str:
        """The sentence's tokens, with a space between them."""
        if self.language is not None:
            for curly, straight in _STRAIGHT_QUOTES.items():  # faster than str.translate
                sentence = sentence.replace(curly, straight)
            sentence = self._tokenize(normalize("NFC", sentence))
        # Last, since the tokeniser tells a full stop from an abbreviation by case.
        return sentence.lower() if self.lowercase else sentence

    def apply_all(self, sentences: Iterable[str]) -> list[str]:
        if isinstance(sentences, str):
            raise InputError("apply_all takes a list of sentences. For one string, call apply.")
        return [self.apply(sentence) for sentence in sentences]

    def apply_to_column(self, text: Column) -> Column:
        if self.language is not None:
            tokenised = Column.from_sentences(text.file, map(self.apply, sentences_of(text)))
            return replace(tokenised, places=text.places)
        if not self.lowercase:
            return text
        ids: dict[str, int] = {}
        new_ids = np.array([ids.setdefault(self.apply(w), len(ids)) for w in text.tokens], np.int32)
        lines = Sequences(new_ids[text.lines.values], text.lines.offsets)
        return replace(text, lines=lines, tokens=list(ids))

    def detokenize(self, sentence: str) -> str:
        """Joins the tokens as the language is written. Case is not restored."""
        return sentence if self.language is None else self._detokenize(sentence)

    @cached_property
    def _tokenize(self) -> Callable[[str], str]:
        return Tokenizer(str(self.language))

    @cached_property
    def _detokenize(self) -> Callable[[str], str]:
        from sacremoses import MosesDetokenizer

        detokenizer = MosesDetokenizer(self.language)
        return lambda sentence: detokenizer.detokenize([sentence], unescape=False)


@dataclass(frozen=True)
class TextSteps:
    """What is done to a corpus, and so to all other text that its model meets."""

    tokenize: tuple[str, str] | None = None
    """The source's language and the target's."""
    lowercase: bool = False

    def __post_init__(self) -> None:
        if self.tokenize is not None:
            if isinstance(self.tokenize, str) or len(self.tokenize) != 2:
                raise InputError(
                    f"{option('tokenize')} takes two languages, the source's first: try de en"
                )
            object.__setattr__(self, "tokenize", tuple(self.tokenize))
            for language in self.tokenize:
                SideSteps(language)

    def __bool__(self) -> bool:
        return self.tokenize is not None or self.lowercase

    def __str__(self) -> str:
        done = ["tokenised"] * (self.tokenize is not None) + ["lowercased"] * self.lowercase
        return " and ".join(done) or "as given"

    @cached_property
    def source(self) -> SideSteps:
        return SideSteps(self.tokenize[0] if self.tokenize else None, self.lowercase)

    @cached_property
    def target(self) -> SideSteps:
        return SideSteps(self.tokenize[1] if self.tokenize else None, self.lowercase)


def rows_of(lines: Sequences, names: list[str]) -> Iterator[list[str]]:
    """Each line, as the name of each of its ids."""
    words = np.array(names, object)[lines.values]
    return (words[start:end].tolist() for start, end in pairwise(lines.offsets.tolist()))


def sentences_of(text: Column) -> Iterator[str]:
    return map(" ".join, rows_of(text.lines, text.tokens))
