"""Keeps words that a decoder would take for syntax as words. cdec has no escapes of its own."""

import re

_SYNTAX = re.compile(r"\[.+\]|.*\|\|\|.*|</?s>|<unk>|<UNK>", re.DOTALL)
_ENTITIES = {"&": "&amp;", "[": "&#91;", "]": "&#93;", "|": "&#124;", "<": "&lt;", ">": "&gt;"}
_TO_ENTITIES = str.maketrans(_ENTITIES)
_CHARACTERS = {entity: character for character, entity in _ENTITIES.items()}
_ENTITY = re.compile("|".join(_CHARACTERS))


def escape(word: str) -> str:
    """Other words stay as they are, so text that Moses's tokeniser escaped still matches."""
    return word.translate(_TO_ENTITIES) if _needs_escape(word) else word


def unescape(token: str) -> str:
    word = _expand(token)
    return word if _needs_escape(word) else token


def _needs_escape(word: str) -> bool:
    # A word that looks like an escaped one is escaped again, which keeps the two apart.
    while not _SYNTAX.fullmatch(word):
        if "&" not in word or word == (word := _expand(word)):
            return False
    return True


def _expand(token: str) -> str:
    return _ENTITY.sub(lambda match: _CHARACTERS[match[0]], token)
