"""Moses's tokenising, and lowercasing, as the literature has them. sacremoses does the work."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

from scfg_sampler.base.errors import InputError
from scfg_sampler.text.columns import Column
from scfg_sampler.text.letters import lower
from scfg_sampler.text.side import Side
from scfg_sampler.text.tokenizer import Tokenizer, WholeWordTokenizer

# Moses's rules for contractions and quotations know only the straight marks. Its own normaliser
# does more than this, such as making 1.000 of a thousand that is written with a space.
_STRAIGHT_QUOTES = dict.fromkeys("‘’‚", "'") | dict.fromkeys("“”„", '"')
_TURKIC = ("tr", "az", "crh", "gag")
_TURKIC_WORD = re.compile(r"(?<!\S)\S*?[ıİ]\S*")


@dataclass(frozen=True)
class SideSteps(Side):
    """The steps for one language. With none, text is only parted at white space."""

    language: str | None = None
    """To tokenise by."""
    lowercase: bool = False
    version: int = 2
    """1 cuts words at marks, takes a language's code as it is given, and knows no dotless i."""

    def __post_init__(self) -> None:
        if self.language is not None and not re.fullmatch("[a-z]{2,3}", self.language):
            raise InputError(
                f"{self.language!r} is not a language code. Give one such as en or de."
            )

    def apply(self, sentence: str) -> str:
        if self.language is not None:
            for curly, straight in _STRAIGHT_QUOTES.items():  # faster than str.translate
                sentence = sentence.replace(curly, straight)
            sentence = self._tokenize(normalize("NFC", sentence))
        # Last, since the tokeniser tells a full stop from an abbreviation by case.
        return self._lower(sentence) if self.lowercase else sentence

    def apply_to_column(self, text: Column) -> Column:
        if self.language is not None:
            return super().apply_to_column(text)
        return text.respelt(self.apply) if self.lowercase else text

    def detokenize(self, sentence: str) -> str:
        """Case is not restored."""
        return sentence if self.language is None else self._detokenize(sentence)

    def _lower(self, sentence: str) -> str:
        if self.version == 1:
            return sentence.lower()
        if self.language is not None:
            return lower(sentence, self._code in _TURKIC)
        if "ı" in sentence or "İ" in sentence:  # with no language, a word must speak for itself
            sentence = _TURKIC_WORD.sub(lambda word: lower(word[0], True), sentence)
        return sentence.lower()

    @cached_property
    def _code(self) -> str:
        """Moses knows a language by its shortest code."""
        if self.version == 1 or len(str(self.language)) == 2:
            return str(self.language)
        from langcodes import standardize_tag

        return standardize_tag(str(self.language), macro=True).partition("-")[0]

    @cached_property
    def _tokenize(self) -> Callable[[str], str]:
        return (Tokenizer if self.version == 1 else WholeWordTokenizer)(self._code)

    @cached_property
    def _detokenize(self) -> Callable[[str], str]:
        from sacremoses import MosesDetokenizer

        detokenizer = MosesDetokenizer(self._code)
        return lambda sentence: detokenizer.detokenize([sentence], unescape=False)
