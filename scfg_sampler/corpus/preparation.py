"""The record of how a corpus was tokenised, lowercased or aligned here."""

from dataclasses import asdict, dataclass, field
from typing import Any

from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.text.steps import TextSteps


@dataclass(frozen=True)
class Preparation:
    steps: TextSteps = field(default_factory=TextSteps)
    aligner: AlignerSettings | None = None
    aligner_version: str | None = None
    text_sha256: str | None = None
    """Of the pairs that were aligned. These three are None if the links were given."""

    def options(self) -> dict[str, Any]:
        """By their names on the command line."""
        aligner = asdict(self.aligner) if self.aligner else {}
        return self.steps.options() | {f"align_{name}": value for name, value in aligner.items()}

    def to_record(self) -> dict[str, Any]:
        """What to add to a record in JSON: nothing, if nothing was done."""
        return {} if self == Preparation() else {"preparation": asdict(self)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Preparation:
        if "preparation" not in record:
            return cls()
        stored = record["preparation"]
        aligner = stored["aligner"] and AlignerSettings(**stored["aligner"])
        return cls(**stored | {"steps": TextSteps.from_record(stored["steps"]), "aligner": aligner})
