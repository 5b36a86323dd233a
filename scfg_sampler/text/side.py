"""What is done to the text of one language before a model sees it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, ClassVar

from scfg_sampler.base.errors import InputError
from scfg_sampler.text.columns import Column, sentences_of

TOUCH = "\v"
"""No token holds white space, so this can be no text."""


@dataclass(frozen=True, repr=False)
class Side(ABC):
    is_reversible: ClassVar[bool] = False
    """Whether its tokens remember how they were spaced."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), astuple(self)  # without what it has remembered

    @abstractmethod
    def apply(self, sentence: str) -> str:
        """The tokens that the model sees, with a space between them."""

    @abstractmethod
    def detokenize(self, sentence: str) -> str:
        """Joins tokens as the language is written."""

    def tokenize(self, sentence: str) -> str:
        """The tokens that `detokenize` takes."""
        return self.apply(sentence)

    def split(self, phrase: str) -> list[str]:
        """The tokens of a part of a sentence, with nothing masked."""
        return [token.decode() for token in self.apply(phrase).encode().split()]

    @property
    def is_unspaced(self) -> bool:
        return False

    def written(self, tokens: Sequence[str]) -> str:
        """Some of the model's tokens, for a reader."""
        return " ".join(tokens)

    def shown(self, token: str) -> str:
        """One of them, with `TOUCH` on each side that has no space."""
        return token

    def query(self, phrase: str) -> str:
        """The tokens to look for, when a reader asks for a phrase."""
        return phrase

    def apply_all(self, sentences: Iterable[str]) -> list[str]:
        if isinstance(sentences, str):
            raise InputError("apply_all takes a list of sentences. For one string, call apply.")
        return [self.apply(sentence) for sentence in sentences]

    def apply_to_column(self, text: Column) -> Column:
        applied = Column.from_sentences(text.file, map(self.apply, sentences_of(text)))
        return replace(applied, places=text.places)
