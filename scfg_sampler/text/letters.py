"""What Python's own string methods do not know about letters."""

import re
from collections.abc import Sequence
from unicodedata import combining, normalize

import numpy as np

from scfg_sampler.base.arrays import Ids

_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_TURKIC_LOWER = str.maketrans("Iİ", "ıi")


def normalised(text: str) -> str:
    """With accents composed, and without soft hyphens and marks of direction or of line breaks."""
    return text if text.isascii() else normalize("NFC", _INVISIBLE.sub("", text))


def lower(text: str, is_turkic: bool = False) -> str:
    """In a Turkic language, I is the capital of ı. In any, İ is that of i."""
    return (text.translate(_TURKIC_LOWER) if is_turkic else text.replace("İ", "i")).lower()


def folded(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    return normalize("NFC", "".join(c for c in normalize("NFD", lower(text)) if not combining(c)))


def stem_ids(words: Sequence[str], length: int | None) -> Ids:
    """Equal for the words that begin alike, whatever their case and accents."""
    ids: dict[str, int] = {}
    return np.array([ids.setdefault(folded(word)[:length], len(ids)) for word in words], np.int32)
