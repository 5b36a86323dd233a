"""Language codes as files and users write them: `en`, `en-US`, `eng`, `pt_BR`, `sr@latin`."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations
from typing import TYPE_CHECKING

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.text.formats.entries import Languages, listed

if TYPE_CHECKING:
    from langcodes import Language

# How close two codes are. ANY_SCRIPT is `zh` to `zh-TW`: it names it, but they do not mix.
OTHER, ANY_SCRIPT, SAME_SCRIPT, IDENTICAL = range(4)

_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva"}


@cache
def _parsed(name: str) -> Language | None:
    import langcodes

    code, _, modifier = name.strip().partition("@")
    code = code.partition(".")[0]
    if not langcodes.tag_is_valid(code):
        found = code_of_name(name)
        return langcodes.get(found) if found else None
    language = langcodes.get(code)
    return (
        language.update_dict({"script": _SCRIPTS[modifier]}) if modifier in _SCRIPTS else language
    )


def is_code(code: str) -> bool:
    import langcodes

    return langcodes.tag_is_valid(code) and langcodes.get(code).language is not None


def code_of_name(name: str) -> str | None:
    """The code for a name such as "German" or "Deutsch"."""
    name = name.partition("(")[0].strip()
    found = _found(name)
    if found is None:
        return None
    # The search also finds a name that the text merely begins with: Rema in "Remarks".
    is_whole = _found(name[:-1]) != found or name.casefold() in (
        found.display_name().casefold(),
        found.autonym().casefold(),
    )
    return str(found) if is_whole else None


def _found(name: str) -> Language | None:
    import langcodes

    try:
        return langcodes.find(name)
    except LookupError, ValueError:
        return None


def named(code: str | None) -> str | None:
    """None for what files write when they do not know the language."""
    code = (code or "").strip()
    return None if code.lower() in ("", "und", "*all*", "language", "ll") else code


@cache
def closeness(one: str, other: str) -> int:
    first, second = _parsed(one), _parsed(other)
    if first is None or second is None:
        return IDENTICAL if one.casefold() == other.casefold() else OTHER
    if first == second:
        return IDENTICAL
    if first.prefer_macrolanguage().language != second.prefer_macrolanguage().language:
        return OTHER
    if first.maximize().script == second.maximize().script:
        return SAME_SCRIPT
    is_bare = any(not (each.script or each.territory) for each in (first, second))
    return ANY_SCRIPT if is_bare else OTHER


def agreement(one: Languages, other: Languages, least: int = ANY_SCRIPT) -> int:
    """How well the sides that both name agree: 0 if there are none, and -1 if any differ."""
    scores = [closeness(a, b) for a, b in zip(one, other, strict=True) if a and b]
    return -1 if any(score < least for score in scores) else sum(scores)


def is_reversed(own: Languages, wanted: Languages, least: int = ANY_SCRIPT) -> bool | None:
    """Whether `own` is `wanted` the other way round, or None if it is neither way."""
    straight, crossed = agreement(own, wanted, least), agreement(own[::-1], wanted, least)
    if crossed > max(straight, 0):
        return True
    return False if straight >= 0 else None


def pick(file: str, codes: Sequence[str], wanted: tuple[str, str] | None) -> tuple[int, int]:
    """The places among `codes` of the `wanted` languages, or of the only two."""
    if wanted is None:
        if len(codes) == 2:
            return 0, 1
        raise InputError(
            f"{file} has {len(codes)} languages: {listed(codes)}. Pick the source and the target "
            f"with {option('languages')}."
        )
    scores = {
        (i, j): agreement((codes[i], codes[j]), wanted)
        for i, j in permutations([i for i, code in enumerate(codes) if _is_among(code, wanted)], 2)
    }
    best = max(scores.values(), default=-1)
    if best < 0:
        raise not_its_languages(file, listed(codes), wanted)
    places = [pair for pair, score in scores.items() if score == best]
    if len(places) > 1:
        raise InputError(
            f"{file} has several languages that fit {' and '.join(wanted)}: {listed(codes)}. "
            f"Give {option('languages')} two of them in full."
        )
    return places[0]


def _is_among(code: str, wanted: tuple[str, str]) -> bool:
    return any(closeness(code, each) for each in wanted)


def described(languages: Languages) -> str:
    sides = zip(("from", "into"), languages, strict=True)
    return " ".join(f"{word} {code}" for word, code in sides if code)


def not_its_languages(file: str, own: str, wanted: tuple[str, str]) -> InputError:
    return InputError(
        f"{file} has no translations between {' and '.join(wanted)}, only: {own}. Correct "
        f"{option('languages')}, or leave out the file."
    )
