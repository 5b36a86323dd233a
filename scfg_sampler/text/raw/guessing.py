"""The known word that an unknown one is most likely a form of."""

from bisect import bisect_left
from collections.abc import Iterable
from math import log2

from scfg_sampler.text.letters import folded

_LEAST_SHARED = 4


class Guesser:
    def __init__(self, words: Iterable[str]) -> None:
        """The `words` come in order of frequency."""
        self._known = sorted((folded(word), rank, word) for rank, word in enumerate(words, 1))

    def guess(self, word: str) -> str:
        """One that differs only in its accents, or else shares the longest start, of half the
        word or more. A word with a capital may be a name, so it has only the first chance."""
        key = folded(word)
        if same := self._between(key, key + "\0"):
            return same[0][2]
        least = max(_LEAST_SHARED, len(key) // 2)
        for n in range(len(key), least - 1, -1) if word.islower() else ():
            if alike := self._between(key[:n], key[:n] + "\U0010ffff"):
                # A letter more counts as much as being four times as rare.
                return min(alike, key=lambda each: len(each[0]) + log2(each[1]) / 2)[2]
        return word

    def _between(self, first: str, end: str) -> list[tuple[str, int, str]]:
        return self._known[bisect_left(self._known, (first,)) : bisect_left(self._known, (end,))]
