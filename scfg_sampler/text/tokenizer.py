"""Moses's tokeniser, asked only about the parts of a sentence that it may change."""

import re
from functools import lru_cache

import numpy as np

from scfg_sampler.text.letters import normalised

_STAND_INS = "Ʒɮ"
"""A capital and a small letter that Moses knows."""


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

        self.letters = letters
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


class WholeWordTokenizer:
    """As `Tokenizer`, but it cuts no word at a mark, a joiner or a letter that Moses lacks.

    Nor at an apostrophe, in a language for which Moses has no rules. It hides these from Moses as
    letters, and puts them back.
    """

    def __init__(self, language: str) -> None:
        import regex
        from sacremoses.corpus import NonbreakingPrefixes

        self._tokenize = Tokenizer(language)
        inside = "·" if language in NonbreakingPrefixes().available_langs.values() else "·'"
        new = rf"[\p{{L}}--[{self._tokenize.letters}\p{{Han}}\p{{Hiragana}}\p{{Katakana}}]]"
        self._hidden = regex.compile(
            rf"[{_STAND_INS}]|{new}|(?<=[\p{{L}}\p{{M}}])(?:[\p{{M}}\u200c\u200d]|[{inside}](?=\p{{L}}))",
            regex.V1,
        )
        self._hide = lru_cache(1 << 17)(self._hide_in_word)

    def __call__(self, sentence: str) -> str:
        if sentence.isascii() and "'" not in sentence:
            return self._tokenize(sentence)
        words = [self._hide(word) for word in normalised(sentence).split()]
        hidden = iter("".join(letters for _, letters in words))
        tokens = self._tokenize(" ".join(word for word, _ in words))
        return re.sub(f"[{_STAND_INS}]", lambda _: next(hidden), tokens)

    def _hide_in_word(self, word: str) -> tuple[str, str]:
        hidden = self._hidden.sub(lambda found: _STAND_INS[found[0].islower()], word)
        return hidden, "".join(self._hidden.findall(word))


def _ranges(characters: str) -> str:
    """The characters, as the inside of a pattern's brackets."""
    codes = np.array(sorted(set(map(ord, characters))))
    runs = np.split(codes, np.flatnonzero(np.diff(codes) > 1) + 1)
    return "".join(f"\\U{run[0]:08x}-\\U{run[-1]:08x}" for run in runs)
