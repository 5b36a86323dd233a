"""A sentence with its constituents, and its form as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

Span = tuple[int, int]
"""From the first word to after the last."""

PIECE_MARK = "@@"
"""Ends each piece of a word but the last."""

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile("|".join(_ESCAPES))
# nltk's own pattern would also part a word at a no-break space, which the corpus readers do not.
_TOKEN = r"[^ \t\n\r\f\v()]+"


@dataclass(frozen=True)
class Bracketing:
    words: Sequence[str]
    spans: Sequence[Span]
    """No two cross. One may be there twice, as in a unary chain."""
    labels: Sequence[str] | None = None
    """Of each span."""
    tags: Sequence[str] | None = None
    """Of each word."""
    place: str | None = field(default=None, compare=False, repr=False)
    """The file and line that it was read from."""

    def __str__(self) -> str:
        """On one line, in Penn's brackets, with X for every label and tag."""
        if not self.words:
            return "(X)"
        text = " ".join(self.words).replace("(", "-LRB-").replace(")", "-RRB-")
        leaves = [f"(X {word})" for word in text.split(" ")]
        for start, end in {span for span in self.spans if span[1] - span[0] > 1} | {
            (0, len(leaves))
        }:
            leaves[start] = "(X " + leaves[start]
            leaves[end - 1] += ")"
        return " ".join(leaves)

    def to_nltk(self) -> Any:
        """The `nltk.Tree` of its text."""
        return parse_brackets(str(self))


def parse_brackets(text: str, bare: bool = False) -> Any:
    from nltk import Tree

    return Tree.fromstring(text, node_pattern="(?!)" if bare else _TOKEN, leaf_pattern=_TOKEN)


@lru_cache(1 << 16)
def unescape(word: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], word)
