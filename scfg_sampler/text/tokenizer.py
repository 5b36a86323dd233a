"""Moses's tokeniser, asked only about the parts of a sentence that it may change."""

import re
from functools import lru_cache

import numpy as np


class Tokenizer:
    """Gives what sacremoses gives for the whole sentence.

    Its rules leave a word of letters and digits alone, and do not look through one. So each run of
    other words is tokenised by itself, and remembered: most are a common word and a mark.
    """

    def __init__(self, language: str) -> None:
        from sacremoses import MosesTokenizer

        moses = self._moses = MosesTokenizer(language)
        # sacremoses would build these sets at each full stop, and try the 50,000 rare Han
        # characters one by one at each space. These attributes are not promised to last, so
        # pyproject.toml bounds its version.
        moses.islower = frozenset(moses.IsLower).issuperset
        alphabet, letters = frozenset(moses.IsAlpha), _ranges(moses.IsAlnum)
        moses.isanyalpha = lambda text: not alphabet.isdisjoint(text)
        others, padded = moses.PAD_NOT_ISALNUM
        moses.PAD_NOT_ISALNUM = re.compile(others.pattern.replace(moses.IsAlnum, letters)), padded

        word = f"[{letters}]*+[^ ]++"
        self._runs = re.compile(f"(?<![^ ]){word}(?: {word})*")
        self._remembered = lru_cache(1 << 17)(self._between)

    def __call__(self, sentence: str) -> str:
        return " ".join(self._runs.sub(self._run, " ".join(sentence.split())).split())

    def _run(self, found: re.Match[str]) -> str:
        after = found.string[found.end() : found.end() + 2]
        # The next word's first character tells a full stop from an abbreviation's.
        if after and "." not in found[0]:
            after = " a"
        return self._remembered("a " if found.start() else "", found[0], after)

    def _between(self, before: str, run: str, after: str) -> str:
        # Each file format escapes for itself, so no token is escaped here.
        text: str = self._moses.tokenize(before + run + after, escape=False, return_str=True)
        return text[bool(before) : len(text) - bool(after)]


def _ranges(characters: str) -> str:
    """The characters, as the inside of a pattern's brackets."""
    codes = np.array(sorted(set(map(ord, characters))))
    runs = np.split(codes, np.flatnonzero(np.diff(codes) > 1) + 1)
    return "".join(f"\\U{run[0]:08x}-\\U{run[-1]:08x}" for run in runs)
