"""Why a sentence got its translation."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

_ORIGINS = {
    "stored": "stored with the training pairs, line {}",
    "correction": "a correction, {}",
    "network": "the network's own translation",
}


class SourceWord(NamedTuple):
    text: str
    mark: str
    """Empty, or unknown (and so copied), guessed, dropped or glossary."""
    read_as: str
    """The known word that a guessed one was taken for."""


class TargetWord(NamedTuple):
    text: str
    mark: str
    """Empty, or inserted."""
    origin: int
    """The source word that it translates, or −1."""


class UsedRule(NamedTuple):
    rule: str
    kind: str
    """Learned, copied, glossary or edit."""
    start: int
    end: int
    depth: int
    translation: str
    """Of all the words from `start` up to `end`."""
    alternatives: list[str]
    """The best other rules with its source."""
    lines: list[str]
    """Of training pairs that it can come from."""


@dataclass(frozen=True)
class Explanation:
    source: str
    text: str
    confidence: float | None
    """The chrF to expect, from 0 to 1. None for a model that has no fit of it."""
    origin: str
    """Rules, stored, correction or network."""
    line: str | None = None
    """That of a stored translation."""
    words: list[SourceWord] = field(default_factory=list)
    output: list[TargetWord] = field(default_factory=list)
    rules: list[UsedRule] = field(default_factory=list)
    """Top-down, and from left to right."""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "confidence": self.confidence and round(self.confidence, 4),
            "words": [word._asdict() for word in self.words],
            "output": [{"text": text, "mark": mark, "from": at} for text, mark, at in self.output],
            "rules": [rule._asdict() for rule in self.rules],
        }

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield from (self.source, self.text)
        facts = [] if self.confidence is None else [f"confidence {self.confidence:.2f}"]
        if self.origin in _ORIGINS:
            facts.append(_ORIGINS[self.origin].format(self.line))
        marked = [(w.mark, f"{w.text} as {w.read_as}" if w.read_as else w.text) for w in self.words]
        marked += [(word.mark, word.text) for word in self.output]
        if facts:
            yield f"  {'; '.join(facts)}"
        for mark in ("unknown", "guessed", "dropped", "inserted"):
            if words := [text for own, text in marked if own == mark]:
                yield f"  {mark}: {' | '.join(words)}"
        for used in self.rules:
            indent = "  " * (1 + used.depth)
            lines = (
                f"line{'s' * (len(used.lines) > 1)} {', '.join(used.lines)}" if used.lines else ""
            )
            why = lines if used.kind == "learned" else used.kind
            yield f"{indent}{used.rule}" + (f"    [{why}]" if why else "")
            if used.alternatives:
                targets = (each.partition(" → ")[2] for each in used.alternatives)
                yield f"{indent}    not: {' | '.join(targets)}"
