"""A glossary's terms: where a sentence has them, and whether a translation obeys them."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from scfg_sampler.text.letters import lower, normalised
from scfg_sampler.text.raw.patterns import pattern
from scfg_sampler.text.raw.pieces import UNSPACED
from scfg_sampler.text.raw.tokens import bare
from scfg_sampler.text.side import Side
from scfg_sampler.text.steps import TextSteps

_STAND_IN = "term␣"
"""Begins the one token that a term becomes. Raw text has no such word."""
_LETTER = pattern(rf"{UNSPACED}\p{{M}}*+")


class Match(NamedTuple):
    start: int
    end: int
    term: int


def stand_in(term: int) -> str:
    return f"{_STAND_IN}{term}"


def term_of(token: str) -> int | None:
    """The term that the token stands in for."""
    number = token[len(_STAND_IN) :]
    return int(number) if number.isdecimal() and token.lower().startswith(_STAND_IN) else None


class Terms:
    """A source is found in any case, and the longest first. A target must be as it is given, or
    have more capitals."""

    def __init__(self, entries: Iterable[tuple[str, str]], steps: TextSteps) -> None:
        """Of entries with the same source, the last counts."""
        self.entries, self._steps = list(dict(entries).items()), steps
        self.targets = [steps.target.split(target) for _, target in self.entries]
        """For each term, the tokens that it must give."""
        self._exact = {
            units_of(steps.source, steps.source.split(source)): term
            for term, (source, _) in enumerate(self.entries)
        }
        self._caseless = {tuple(map(_key, units)): term for units, term in self._exact.items()}
        self._lengths = sorted(set(map(len, self._exact)) - {0}, reverse=True)

    def __len__(self) -> int:
        return len(self.entries)

    def broken(self, source: str, translation: str) -> set[int]:
        """The terms that the `translation` has less often than its `source`."""
        side, other = self._steps.source, self._steps.target
        wanted = Counter(each.term for each in self._matches(units_of(side, side.split(source))))
        found = units_of(other, other.split(translation)) if wanted else ()
        return {
            term
            for term, n in wanted.items()
            if _count(units_of(other, self.targets[term]), found) < n
        }

    def collapsed(self, tokens: list[str], terms: Container[int]) -> list[str]:
        """With a stand-in for each use of these `terms`, in the case of the words it replaces."""
        pieces = [(at, u) for at, t in enumerate(tokens) for u in units_of(self._steps.source, [t])]
        for start, end, term in reversed(self._matches(tuple(unit for _, unit in pieces))):
            if term in terms:
                text, token = "".join(unit for _, unit in pieces[start:end]), stand_in(term)
                token = token.upper() if text.isupper() else token
                pieces[start:end] = [
                    (~start, token.title() if text[0].isupper() and token.islower() else token)
                ]
        result = []
        for at, group in groupby(pieces, lambda piece: piece[0]):
            units = tuple(unit for _, unit in group)
            is_whole = at >= 0 and units == units_of(self._steps.source, [tokens[at]])
            result.append(tokens[at] if is_whole else "".join(units))
        return result

    def _matches(self, units: tuple[str, ...]) -> list[Match]:
        keys, is_free, matches = tuple(map(_key, units)), [True] * len(units), []
        for n in self._lengths:
            for start in range(len(units) - n + 1):
                term = self._caseless.get(keys[start : start + n])
                if term is not None and all(is_free[start : start + n]):
                    is_free[start : start + n] = [False] * n
                    term = self._exact.get(units[start : start + n], term)
                    matches.append(Match(start, start + n, term))
        return sorted(matches)


def units_of(side: Side, tokens: Sequence[str]) -> tuple[str, ...]:
    """Tokens without joiners. Where spaces do not part words, a term may end at any letter."""
    units: list[str] = []
    for token in tokens:
        text = bare(token) or token
        units += (side.is_unspaced and _LETTER.match(text) and list(text)) or [text]
    return tuple(units)


def _key(unit: str) -> str:
    text = lower(normalised(unit)).casefold().replace("ı", "i").replace("’", "'")
    return text.rstrip("'") or text


def _count(term: tuple[str, ...], text: tuple[str, ...]) -> int:
    def fits(wanted: str, found: str) -> bool:
        return found in (wanted, wanted.upper(), wanted[:1].title() + wanted[1:])

    starts = range(len(text) - len(term) + 1)
    return sum(
        all(map(fits, term, text[start : start + len(term)], strict=True)) for start in starts
    )
