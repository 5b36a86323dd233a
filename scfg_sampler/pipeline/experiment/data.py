"""The texts of an experiment, read and checked before any stage starts."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.text.columns import Column
from scfg_sampler.text.held_out import (
    EvaluationSet,
    Overlap,
    hold_out,
    measure_overlap,
    without_sentences,
)
from scfg_sampler.text.references import check_references, read_parallel
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.lm.ngram_counts import read_column

GivenSet = EvaluationSet | Sequence[PathLike] | None
"""The sentences; or the files, source first and then each reference; or None, to hold one out."""


@dataclass(frozen=True)
class ExperimentData:
    corpus: Corpus
    """What is left to train on."""
    lm_texts: list[Column]
    """The corpus's target side, and then the extra texts."""
    sets: dict[str, EvaluationSet]
    held_out: list[str]
    """The names of the sets that were taken from the corpus."""
    overlaps: dict[str, Overlap]

    def describe(self) -> Iterator[str]:
        for name, seen in self.overlaps.items():
            yield (
                f"Sentences in {name}: {seen.sentences:,}"
                f"{', held out of the corpus' if name in self.held_out else ''}. "
                f"Seen in training: {seen.seen_sources / seen.sentences:.1%} of sources, "
                f"{seen.seen_references / seen.sentences:.1%} of references. "
                f"Unknown source words: {seen.unknown_words / max(seen.words, 1):.1%}."
            )
            if seen.unknown_words > seen.words / 2 and name not in self.held_out:
                yield f"Note: check that --{name} starts with a source, tokenised like the corpus."
        dev_sources = set(self.sets["dev"].sources) - {""}
        if n_shared := sum(source in dev_sources for source in self.sets["test"].sources):
            yield f"Test sentences that are also in the dev set: {n_shared:,}."
        if self.held_out:
            yield f"Pairs left to train on: {len(self.corpus):,}."


def prepare_data(
    corpus: Corpus,
    given: Mapping[str, GivenSet],
    lm_texts: Sequence[PathLike],
    encoding: str,
    size: int | None,
    seed: int,
) -> ExperimentData:
    """All other text goes through the steps that the corpus went through."""
    steps = corpus.preparation.steps
    sets = {name: _read_set(name, s, encoding, steps) for name, s in given.items() if s is not None}
    extra = [steps.target.apply_to_column(read_column(text, encoding)) for text in lm_texts]
    # The test set is drawn first, so it is the same with a dev set and without.
    missing = [name for name in ("test", "dev") if name not in sets]
    if missing:
        corpus, held = hold_out(corpus, missing, size, seed)
        references = [line for data in held.values() for line in data.references[0]]
        extra = [without_sentences(text, references) for text in extra]
        sets |= held
    elif size is not None:
        raise InputError(
            f"{option('hold_out')} has no use when {option('dev')} and {option('test')} are "
            "given: leave it out"
        )
    source, target = corpus.columns()
    targets = [target, *extra]
    overlaps = {name: measure_overlap(sets[name], source, targets) for name in given}
    return ExperimentData(corpus, targets, sets, missing, overlaps)


def digest(*parts: Any) -> str:
    """A SHA-256 of arrays, and of values that JSON can hold."""
    result = hashlib.sha256()
    for part in parts:
        is_array = isinstance(part, np.ndarray)
        data = np.ascontiguousarray(part).data if is_array else json.dumps(part).encode()
        result.update(hashlib.sha256(data).digest())
    return result.hexdigest()


def _read_set(
    name: str, given: EvaluationSet | Sequence[PathLike], encoding: str, steps: TextSteps
) -> EvaluationSet:
    if isinstance(given, EvaluationSet):
        data = given
    elif isinstance(given, str) or len(given) < 2:
        raise InputError(f"--{name} takes a source file and one or more references: SRC REF...")
    else:
        sources, *references = read_parallel(given, encoding)
        data = EvaluationSet(sources, references)
    check_references(f"the {name} source", *data)
    sources, references = data
    return EvaluationSet(
        steps.source.apply_all(sources), [*map(steps.target.apply_all, references)]
    )
