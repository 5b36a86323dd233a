"""Keeps words that a decoder would take for syntax as words."""

import re


class Escapes:
    """Writes the words that match `syntax` with entities, and can undo that.

    Other words stay as they are, so text that Moses's tokeniser escaped still matches.
    """

    def __init__(self, syntax: str, entities: dict[str, str]) -> None:
        self._syntax = re.compile(syntax, re.DOTALL)
        self._to_entities = str.maketrans(entities)
        self._characters = {entity: character for character, entity in entities.items()}
        self._entity = re.compile("|".join(self._characters))

    def escape(self, word: str) -> str:
        return word.translate(self._to_entities) if self._needs_escape(word) else word

    def unescape(self, token: str) -> str:
        if "&" not in token:
            return token
        word = self._expand(token)
        return word if self._needs_escape(word) else token

    def _needs_escape(self, word: str) -> bool:
        # A word that looks like an escaped one is escaped again, which keeps the two apart.
        while not self._syntax.fullmatch(word):
            if "&" not in word or word == (word := self._expand(word)):
                return False
        return True

    def _expand(self, token: str) -> str:
        return self._entity.sub(lambda match: self._characters[match[0]], token)


class JoshuaEscapes(Escapes):
    """Joshua renames every bracket and bar in its input, so its grammars must too."""

    _NAMES = str.maketrans({"[": "-lsb-", "]": "-rsb-", "|": "-pipe-"})
    _NAME = re.compile("-lsb-|-rsb-|-pipe-")

    def __init__(self) -> None:
        # A word that holds such a name, or could complete one, has its hyphens hidden first.
        super().__init__(
            r".*[-\[\]|](lsb|rsb|pipe)[-\[\]|].*|</?s>|<unk>|<UNK>",
            {"&": "&amp;", "-": "&#45;", "<": "&lt;", ">": "&gt;"},
        )
        self._marks = {name: chr(mark) for mark, name in self._NAMES.items()}

    def escape(self, word: str) -> str:
        return super().escape(word).translate(self._NAMES)

    def unescape(self, token: str) -> str:
        return super().unescape(self._NAME.sub(lambda match: self._marks[match[0]], token))


_ENTITIES = {"&": "&amp;", "[": "&#91;", "]": "&#93;", "|": "&#124;", "<": "&lt;", ">": "&gt;"}

ESCAPES = {
    # cdec has no escapes of its own, and takes Moses's.
    "cdec": Escapes(r"\[.+\]|.*\|\|\|.*|</?s>|<unk>|<UNK>", _ENTITIES),
    # One bar parts a word's factors.
    "moses": Escapes(r"\[.*\]|.*\|.*|</?s>|<unk>|<UNK>", _ENTITIES),
    "joshua": JoshuaEscapes(),
}
escape = ESCAPES["cdec"].escape
unescape = ESCAPES["cdec"].unescape
