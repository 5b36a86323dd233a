"""The steps between text as people write it and a model's tokens."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.text.moses import SideSteps
from scfg_sampler.text.raw.steps import RawSteps
from scfg_sampler.text.side import Side


@dataclass(frozen=True)
class TextSteps:
    """What is done to a corpus, and so to all other text that its model meets."""

    tokenize: tuple[str, str] | None = None
    """The source's language and the target's, for Moses's rules."""
    lowercase: bool = False
    raw: RawSteps | None = field(default=None, repr=False)
    """Steps that were fitted on raw text. They take the place of the others."""
    version: int = field(default=2, repr=False)
    """Of `tokenize` and `lowercase`. A stored model knows only the tokens of its own."""

    def __post_init__(self) -> None:
        if self.tokenize is not None:
            if isinstance(self.tokenize, str) or len(self.tokenize) != 2:
                raise InputError(
                    f"{option('tokenize')} takes two languages, the source's first: try de en"
                )
            object.__setattr__(self, "tokenize", tuple(self.tokenize))
            for language in self.tokenize:
                SideSteps(language)

    def __bool__(self) -> bool:
        return self.tokenize is not None or self.lowercase or self.raw is not None

    def __str__(self) -> str:
        done = ["tokenised"] * (self.tokenize is not None) + ["lowercased"] * self.lowercase
        return "prepared" if self.raw else " and ".join(done) or "as given"

    @cached_property
    def source(self) -> Side:
        return self.raw.source if self.raw else self._moses(0)

    @cached_property
    def target(self) -> Side:
        return self.raw.target if self.raw else self._moses(1)

    def apply_to_pair(self, source: str, target: str) -> tuple[str, str]:
        """As to a training pair."""
        if self.raw is None:
            return self.source.apply(source), self.target.apply(target)
        pair = self.raw.apply_to_pair(source, target)
        return " ".join(map(self.raw.source.known, pair.source)), " ".join(pair.target)

    def options(self) -> dict[str, Any]:
        """By their names on the command line."""
        return {"tokenize": self.tokenize, "lowercase": self.lowercase, "raw": self.raw is not None}

    def to_record(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        steps = cls(record["tokenize"], record["lowercase"])
        if record.get("raw"):
            return cls(raw=RawSteps.from_record(record["raw"]))
        return cls(**asdict(steps) | {"version": record.get("version", 1)}) if steps else steps

    def _moses(self, side: int) -> SideSteps:
        return SideSteps(self.tokenize and self.tokenize[side], self.lowercase, self.version)
