"""Chooses BLEU's tokeniser from the look of the texts."""

import re
from collections.abc import Sequence

from scfg_sampler.text.references import Text

# sacrebleu's other tokenisers need a further package or a download.
TOKENIZERS = ("none", "13a", "intl", "char", "zh")

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u30ff\uff66-\uff9f"
_THAI_AND_LIKE = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Lao, Tibetan, Burmese and Khmer too
# For scripts that put no space between words: a mean length that words fall well short of.
_LONGER_THAN_WORDS = {_HAN + _KANA: 4, _THAI_AND_LIKE: 9}

# Within a line, a full stop may be an abbreviation's, which a tokeniser leaves on its word.
_JOINED_MARK = re.compile(r"(?<=[^\s.,?!])(?:[,?!،؟।።](?!\S)|[，。、？！]|\.[\"'”’»)]*$)", re.M)
# French puts a space before ? and ! even in raw text, so they are no sign of tokens.
_LONE_MARK = re.compile(r"(?<!\S)[.,،؟।።，。、？！](?!\S)")


def choose_tokenizer(systems: Sequence[Text], references: Sequence[Text]) -> str:
    """`none` if all the texts are tokenised, or else the usual one for the references' script."""
    text = "\n".join(line for reference in references for line in reference)
    if all(map(_is_tokenised, [text, *map("\n".join, systems)])):
        return "none"
    if not _is_written_in(_HAN + _KANA + _THAI_AND_LIKE, text):
        return "13a"
    is_chinese = _count(_HAN, text) > 10 * _count(_KANA + _THAI_AND_LIKE, text)
    return "zh" if is_chinese else "char"


def _is_tokenised(text: str) -> bool:
    """Whether spaces part the words from each other, and from most of the punctuation."""
    for script, length in _LONGER_THAN_WORDS.items():
        runs = re.findall(f"[{script}]+", text)
        if sum(map(len, runs)) > length * len(runs) and _is_written_in(script, text):
            return False
    return len(_JOINED_MARK.findall(text)) <= len(_LONE_MARK.findall(text))


def _is_written_in(script: str, text: str) -> bool:
    """A tenth of the characters is enough, since Latin names and code take many for a word."""
    return 10 * _count(script, text) > len(text)


def _count(script: str, text: str) -> int:
    return sum(map(len, re.findall(f"[{script}]+", text)))
