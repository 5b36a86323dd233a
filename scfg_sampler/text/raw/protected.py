"""Text that is copied and never translated. A model sees only a mask that names its kind."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import decimal

from scfg_sampler.text.raw.patterns import pattern

SPACE = "␣"
"""Stands for a space inside a token, and the patterns here are matched after it is put in."""
NUMBER, PLACEHOLDER, OPENING, CLOSING = "⟨number⟩", "⟨placeholder⟩", "⟨tag⟩", "⟨/tag⟩"
AMOUNT, ADDRESS, NAME = "⟨amount⟩", "⟨address⟩", "⟨name⟩"
CHOICE, ESCAPE = "⟨choice⟩", "⟨escape⟩"
_MARKS = "%&#{}<>\\"
"""Alone they are harmless, but one that a translation added could break a format or a page."""

_S = r"(?:[\s␣]|␛[0-9A-F]{4})"
_TAG = r"[A-Za-z][\w:.-]{0,40}+"
_QUOTATION = r"(?<=<)<[^<>]{0,9999}+>>"
"""Guillemets as they are typed where a keyboard has none."""
_ATTRIBUTES = rf"""{_S}(?:"[^"<]*+"|'[^'<]*+'|[^<>"']){{0,999}}+"""
_OPENING = rf"(?!{_QUOTATION})<(?:{_TAG}|\d{{1,2}})(?:{_ATTRIBUTES})?/?>"
_CASE = rf"(?:=\d++|\w++){_S}*+\{{"
_FIRST_CASE = (
    rf"\{{{_S}*+\w++{_S}*+,{_S}*+(?:plural|select|selectordinal){_S}*+,{_S}*+"
    rf"(?:offset:{_S}*+\d++{_S}*+)?{_CASE}"
)
_NEXT_CASE, _LAST_CASE = rf"\}}{_S}*+{_CASE}", rf"\}}{_S}*+\}}"
_BRACES = (
    rf"\{{\{{[^{{}}]{{1,99}}+\}}\}}|\{{%[^{{}}]{{1,99}}\}}|[$%#]?\{{(?:[\w.\[\]]++|{_S}++\$\w++{_S}*+)?"
    rf"(?:![rsa])?(?::(?:[^{{}}]|\{{\w*+\}}){{0,40}}+"
    rf"|,{_S}*+(?:number|date|time|-?\d++)[^{{}}]{{0,40}}+)?\}}"
)
_CONVERSION = r"[-+#0']*+(?:\d++|\*)?(?:\.(?:\d++|\*))?(?:hh|ll|[hlLjzt])?[A-Za-z@]"
_PRINTF = rf"%(?:\([^()\s␣]{{1,60}}\)|\d++\$)?{_CONVERSION}|%%|%\d++|\$[A-Za-z_][A-Za-z0-9_]*+"
_URL_CHARACTER = r"""[^\s␣<>"“”«»()\[\]，。、；：！？（）]"""
_URL = (
    rf"(?:[A-Za-z][A-Za-z0-9+]{{1,15}}://|mailto:|[Ww]{{3}}\.|(?:[A-Za-z0-9-]{{1,63}}+\.){{1,5}}"
    r"(?:(?:com|org|net|edu|gov|info)(?!\w)|[a-z]{2}(?=/\w)))"
    rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}*+\)|\[\w*+\])*(?<![.,;:!?'’…])"
)
_SPACED_WORD = r"[\w--[\p{lb=ID}\p{lb=CJ}\p{lb=SA}]]"
_MAIL = (
    rf"{_SPACED_WORD}[{_SPACED_WORD}.+'%-]{{0,63}}+@[{_SPACED_WORD}-]++(?:\.[{_SPACED_WORD}-]++)++"
)
_HANDLE = rf"(?<!\w)[@#](?=\w*\p{{L}}){_SPACED_WORD}{{1,99}}+"
_CODE = r"(?=[A-Za-z]++\d|_*+[A-Za-z0-9]++_[A-Za-z0-9_])[A-Za-z_][A-Za-z0-9_]*+(?![\p{Latin}\p{M}])"
_THOUSANDS = rf"\d{{1,3}}(?:{_S}\d{{3}})+(?!\d)"
_NUMBER = rf"(?:{_THOUSANDS}|\d++)(?:[.,:/٫٬–-]\d++)*+"

_PATTERNS = {
    CHOICE: f"{_FIRST_CASE}|{_NEXT_CASE}|{_LAST_CASE}",
    CLOSING: rf"</(?:{_TAG}|\d{{1,2}}){_S}*+>",
    OPENING: _OPENING,
    PLACEHOLDER: rf"{_BRACES}|(?!(?<=\d)%\p{{L}}{{2}})(?:{_PRINTF})",
    ADDRESS: f"{_MAIL}|{_URL}",
    "⟨entity⟩": r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});",
    NAME: f"{_HANDLE}|{_CODE}",
    ESCAPE: r"""\\(?:[nrt"'\\]|u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2})""",
    NUMBER: _NUMBER,
    AMOUNT: rf"\p{{Sc}}{_NUMBER}",
    **{f"⟨{mark}⟩": re.escape(mark) for mark in _MARKS},
}
MASKS = frozenset(_PATTERNS)
PATTERN = "|".join(_PATTERNS.values())
_KINDS = pattern("|".join(f"({each})" for each in _PATTERNS.values()))
_BY_GROUP = [None, *_PATTERNS]
_MAY_HOLD_SPACES = pattern(r"[<{]|\d\s\d{3}")
_WITH_SPACES = rf"(?P<first>{_FIRST_CASE})|{_OPENING}|{_BRACES}|(?<![\w.,:/%–-]){_THOUSANDS}"
_OUTSIDE_CHOICES = pattern(_WITH_SPACES)
_INSIDE_A_CHOICE = pattern(f"{_WITH_SPACES}|{_NEXT_CASE}|(?P<last>{_LAST_CASE})")
_UNNUMBERED = pattern(rf"%{_CONVERSION}|\{{(?:[!:].*)?\}}")
_TAG_NAME = pattern(r"</?([\w:.-]+)")
_BLOCKS = pattern("br|hr|p|div|li|[uod]l|d[td]|table|t[rdh]|h[1-6]")


def items_with_spaces(line: str) -> Iterator[tuple[int, int]]:
    """The spans of the protected text that may hold white space."""
    if not _MAY_HOLD_SPACES.search(line):
        return
    at = depth = 0
    while found := (_INSIDE_A_CHOICE if depth else _OUTSIDE_CHOICES).search(line, at):
        depth += (found.lastgroup == "first") - (found.lastgroup == "last")
        at = found.end()
        yield found.span()


@lru_cache(1 << 17)
def mask_of(text: str) -> str | None:
    """For a token without its joiners. None if it is not protected."""
    found = None if text.isalpha() else _KINDS.fullmatch(text)
    return _BY_GROUP[found.lastindex or 0] if found else None


def is_markup(mask: str | None) -> bool:
    """Whether it touches its neighbours as it did in the source, whichever they are."""
    return mask is not None and mask not in (NUMBER, AMOUNT, PLACEHOLDER, ADDRESS, NAME)


def is_wall(text: str) -> bool:
    """Whether no word may cross it: a line break, a block's tag, or a part of an ICU choice."""
    mask = mask_of(text)
    if mask in (OPENING, CLOSING):
        return bool(_BLOCKS.fullmatch(tag_name(text)))
    return mask == CHOICE or (mask == ESCAPE and text[1] in "nrt")


def order_group(text: str) -> str | None:
    """Items of one group mean what they do only in the source's order."""
    mask = mask_of(text)
    if mask in (OPENING, CLOSING, CHOICE, "⟨{⟩", "⟨}⟩", "⟨<⟩", "⟨>⟩"):
        return OPENING
    return PLACEHOLDER if mask == PLACEHOLDER and _UNNUMBERED.fullmatch(text) else None


def tag_name(text: str) -> str:
    return "".join(_TAG_NAME.findall(text)[:1]).lower()


def identity(text: str) -> tuple[str | None, str]:
    """Equal for an item and its counterpart in a translation, such as 1,000 and 1 000."""
    mask = mask_of(text)
    if mask in (NUMBER, AMOUNT):
        plain = re.sub("␛....", "", text)
        return mask, "".join(str(decimal(each)) for each in plain if each.isdecimal())
    return mask, tag_name(text) if mask in (OPENING, CLOSING) else text
