"""A corpus that was tokenised, lowercased or aligned here, and the record of how."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from scfg_sampler.corpus.aligner import AlignerSettings
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.raw_text import SideSteps, TextSteps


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
        return asdict(self.steps) | {f"align_{name}": value for name, value in aligner.items()}

    def to_record(self) -> dict[str, Any]:
        """What to add to a record in JSON: nothing, if nothing was done."""
        return {} if self == Preparation() else {"preparation": asdict(self)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Preparation":
        if "preparation" not in record:
            return cls()
        stored = record["preparation"]
        aligner = stored["aligner"] and AlignerSettings(**stored["aligner"])
        return cls(**stored | {"steps": TextSteps(**stored["steps"]), "aligner": aligner})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PreparedCorpus(Corpus):
    """Takes its steps into every run and experiment that is made from it."""

    preparation: Preparation


def preparation_of(corpus: Corpus) -> Preparation:
    return corpus.preparation if isinstance(corpus, PreparedCorpus) else Preparation()


def with_preparation(corpus: Corpus, preparation: Preparation) -> Corpus:
    values: dict[str, Any] = vars(corpus) | {"preparation": preparation}
    return PreparedCorpus(**values)


def lowercase_corpus(corpus: Corpus) -> Corpus:
    """With the same links, and with lowercasing among its steps."""
    before = preparation_of(corpus)
    steps = replace(before.steps, lowercase=True)
    lower = SideSteps(lowercase=True)
    (source, source_words), (target, target_words) = (
        lower.apply_to_column(side).select(np.arange(len(corpus))) for side in corpus.columns()
    )
    corpus = replace(
        corpus, source=source, target=target, source_words=source_words, target_words=target_words
    )
    return with_preparation(corpus, replace(before, steps=steps))
