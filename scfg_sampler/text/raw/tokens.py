"""Tokens from which the text can be had again, in any script.

A token that touched a neighbour has a joiner on that side: `(￭ yes ￭)`. Punctuation takes it where
it can, so that a word is the same token everywhere. In a language that is written without spaces,
its letters touch unless told otherwise, and a space beside one is a token.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from scfg_sampler.text.letters import normalised
from scfg_sampler.text.raw.patterns import pattern
from scfg_sampler.text.raw.pieces import UNSPACED, Pieces
from scfg_sampler.text.raw.protected import (
    MASKS,
    PATTERN,
    SPACE,
    is_markup,
    items_with_spaces,
    mask_of,
)

if TYPE_CHECKING:
    from regex import Match

JOINER = "￭"

_RESERVED = pattern(rf"[{JOINER}{SPACE}␛\x00-\x08\x0e-\x1b\x7f\p{{Cs}}]")
_OTHER_SPACE = pattern(r"[\s\x1c-\x1f]")
_ESCAPED = pattern("␛([0-9A-F]{4})")
_INSIDE = r"\p{M}\u200c\u200d"
_LETTER = rf"[[\p{{L}}\p{{Nl}}\p{{No}}]--{UNSPACED}]"
_WORD = rf"[{_LETTER}\p{{M}}][{_LETTER}{_INSIDE}]*+"
_NO_WORD = (
    rf"(?P<run>{UNSPACED}[{UNSPACED}{_INSIDE}]*+)|\.++|-++|\p{{RI}}{{2}}"
    rf"|.(?:\u200d\p{{ExtPict}}|[{_INSIDE}\p{{EMod}}\U000e0020-\U000e007f])*+"
)
_TOKEN, _TOKEN_UP_TO_AN_APOSTROPHE = (
    pattern(rf"␛[0-9A-F]{{4}}|{PATTERN}|{_WORD}{rest}|{_NO_WORD}")
    for rest in (rf"(?:['’]{_WORD})*+", rf"(?:['’](?={_LETTER}))?")
)
_TOUCHES = pattern(rf"{UNSPACED}|[\u3001-\u303f\u30fb\uff01-\uff65]")
_IS_WORD = pattern(r"[\p{L}\p{M}\p{Nl}\p{No}]")
_FIRST_UNSPACED = "\u0e00"
_MOST_REMEMBERED = 1 << 19
_VALUE, _WORD_CLAIM, _ELIDED, _MARKUP, _PUNCTUATION = range(5)
"""Of two tokens that touch, the later in this list takes the joiner."""


def bare(token: str) -> str:
    return token.strip(JOINER)


def is_word(token: str) -> bool:
    return token.isalpha() or (bool(_IS_WORD.match(text := bare(token))) and not mask_of(text))


def unescaped(text: str) -> str:
    text = text.replace(SPACE, " ")
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text) if "␛" in text else text


class Splitter(dict[str, list[str]]):
    """Remembers the tokens of each stretch between spaces, since most come again."""

    def __init__(self, pieces: Pieces | None = None, is_source: bool = False) -> None:
        """A language has `pieces` if it is written without spaces.

        A source is cut after each apostrophe, so that l'eau teaches eau. A target is not, or a
        translation could be left with half a word.
        """
        self._token = _TOKEN_UP_TO_AN_APOSTROPHE if is_source else _TOKEN
        self._pieces = pieces

    def split(self, line: str) -> list[str]:
        if not (line.isascii() and line.isprintable()):
            line = _RESERVED.sub(_escaped, normalised(line))
        line = _with_items_whole(line)
        stretches = map(self.__getitem__, line.split())
        return list(
            chain.from_iterable(self._with_spaces(stretches) if self._pieces else stretches)
        )

    def join(self, tokens: Sequence[str]) -> str:
        text = " ".join(map(self.with_all_joiners, tokens) if self._pieces else tokens)
        text = text.replace(f"{JOINER} ", JOINER).replace(f" {JOINER}", "").replace(JOINER, "")
        return unescaped(text.strip(SPACE))

    def with_all_joiners(self, token: str) -> str:
        """Also with those that a language without spaces leaves unsaid."""
        return f"{JOINER}{token}{JOINER}" if self._pieces and _touch(token) else token

    def __missing__(self, stretch: str) -> list[str]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        is_plain = stretch.isalpha() and max(stretch) < _FIRST_UNSPACED
        tokens = self[stretch] = [stretch] if is_plain else self._joined(self._cut(stretch))
        return tokens

    def _cut(self, stretch: str) -> Iterator[str]:
        for found in self._token.finditer(stretch):
            if found["run"] and self._pieces:
                yield from self._pieces.cut(found[0])
            else:
                yield found[0]

    def _joined(self, cut: Iterable[str]) -> list[str]:
        if len(texts := list(cut)) == 1:
            return texts
        tokens, claims = texts.copy(), list(map(_claim_to_joiner, texts))
        is_leading = True
        for at, (before, after) in enumerate(pairwise(claims)):
            is_leading &= before == _PUNCTUATION
            if self._pieces and _touch(texts[at], texts[at + 1]):
                continue
            if is_leading or before > after:
                tokens[at] += JOINER
            else:
                tokens[at + 1] = JOINER + tokens[at + 1]
        return tokens

    @staticmethod
    def _with_spaces(stretches: Iterable[list[str]]) -> Iterator[list[str]]:
        last = None
        for tokens in stretches:
            if last is not None and _touch(last, tokens[0]):
                yield [SPACE]
            yield tokens
            last = tokens[-1]


def _claim_to_joiner(text: str) -> int:
    if mask := mask_of(text):
        return _MARKUP if is_markup(mask) else _VALUE
    if not is_word(text):
        return _PUNCTUATION
    return _ELIDED if text[-1] in "'’" else _WORD_CLAIM


def _touch(*tokens: str) -> bool:
    """Whether one of them touches its neighbours unasked, in a language without spaces."""
    return any(token == SPACE or _TOUCHES.match(bare(token)) for token in tokens)


def _escaped(found: Match[str]) -> str:
    return f"␛{ord(found[0]):04X}"


def _with_items_whole(line: str) -> str:
    """With no white space left inside protected text."""
    parts: list[str] = []
    done = 0
    for start, end in items_with_spaces(line):
        parts += line[done:start], _OTHER_SPACE.sub(_escaped, line[start:end].replace(" ", SPACE))
        done = end
    return "".join(parts) + line[done:] if parts else line


@lru_cache(1 << 16)
def letters(token: str) -> str:
    """Those of a model's token as it will be written. A mask stands for a short word."""
    return token[:3] if token in MASKS else bare(token).replace(SPACE, "")


def masked(token: str) -> str:
    return mask_of(bare(token)) or token


def is_literal(token: str) -> bool:
    """Whether it is protected text that stands unmasked."""
    return token not in MASKS and mask_of(bare(token)) is not None
