"""What the name of a column or a JSON key says of it: `source`, `text_de`, `German`, `id`."""

import re
from typing import Literal, NamedTuple

from scfg_sampler.text.formats.languages import code_of_name, is_code

Role = Literal["source", "target", "text", "other"]

_SOURCE = "source src original orig input msgid"
_TARGET = "target tgt trg translation translated output reference ref msgstr"
_TEXT = "text sentence sent segment string phrase term word content column col field"
_OTHER = (
    "id key index idx number num line row comment note context msgctxt location description "
    "lang language locale domain url date time created score author licence license credit "
    "attribution status state fuzzy split file link alignment unnamed"
)
_LONGEST = 40
_WORD = re.compile(r"[^\s_.:()\[\]/-]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_SENTENCE_MARKS = re.compile(r"[!?,;¿¡%{<\n]|\.$")


class Heading(NamedTuple):
    role: Role | None = None
    """None if the name is no usual heading, and so may be a sentence."""
    language: str | None = None


def heading(name: str) -> Heading:
    name = name.strip()
    if len(name) > _LONGEST or _SENTENCE_MARKS.search(name):
        return Heading()
    roles: set[Role] = set()
    rest: list[str] = []
    for word in _WORD.findall(_CAMEL_HUMP.sub(" ", name)):
        if role := _role(word):
            roles.add(role)
        elif not word.isdecimal() or (rest and len(word) == 3):  # es-419
            rest.append(word)
    language = _language(rest, name) if rest else None
    if "other" in roles and (language or not rest or " " not in name):
        return Heading("other")
    if (rest and not language) or not (roles or language):
        return Heading()
    sides: tuple[Role, Role] = ("source", "target")
    return Heading(next((side for side in sides if side in roles), "text"), language)


def _role(word: str) -> Role | None:
    stem = word.casefold().rstrip("0123456789")
    roles: dict[Role, str] = {"source": _SOURCE, "target": _TARGET, "text": _TEXT, "other": _OTHER}
    forms = {stem, stem.removesuffix("s")}
    return next((role for role, words in roles.items() if forms & {*words.split()}), None)


def _language(words: list[str], name: str) -> str | None:
    # "Hi" and "No" are words, "the cat" is no `the-CAT`, and `en-US` has no space.
    code = "-".join(words)
    is_phrase = len(words) > 1 and " ".join(words[:2]) in name
    if not (words[0].istitle() or is_phrase) and len(words[0]) <= 3 and is_code(code):
        return code
    return code_of_name(" ".join(words)) or (code_of_name(name) if "(" in name else None)
