"""The texts of an experiment, read and checked before any stage starts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Ids
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.text.columns import Column
from scfg_sampler.text.held_out import (
    EvaluationSet,
    Overlap,
    encode_sentences,
    hold_out,
    measure_overlap,
    read_evaluation_set,
    without_sentences,
)
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.unaligned import UnalignedText
from scfg_sampler.translation.lm.ngram_counts import count_ngrams, join_texts, read_column
from scfg_sampler.translation.lm.ngram_model import NgramModel

GivenSet = EvaluationSet | Sequence[PathLike] | None
"""The sentences; or the files, source first and then each reference; or None, to hold one out."""

_LEAST_NEW_NGRAMS = 20
_LEAKED_SHARE = 0.9


@dataclass(frozen=True)
class ExperimentData:
    training: Corpus | UnalignedText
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
        dev_sources = set(self.sets["dev"].sources) - {""}
        if n_shared := sum(source in dev_sources for source in self.sets["test"].sources):
            yield f"Test sentences that are also in the dev set: {n_shared:,}."
        if self.held_out:
            yield f"Pairs left to train on: {len(self.training):,}."

    def check_unseen(self, lm: NgramModel, name: PathLike) -> None:
        """Refuses a ready model that was estimated on the sentences that are held out.

        Such a model has nearly all of their longest n-grams that the training text lacks. Any model
        may have the shorter ones, so those of order 1 and 2 cannot be judged.
        """
        if not self.held_out or len(lm.orders) < 3:
            return
        held = [line for each in self.held_out for line in self.sets[each].references[0]]
        new, trained = (_ngrams(text, lm) for text in (held, self.lm_texts[0]))
        new = new[~_among(new, trained)]
        if (
            len(new) >= _LEAST_NEW_NGRAMS
            and _among(new, lm.orders[-1].words).mean() > _LEAKED_SHARE
        ):
            raise InputError(
                f"{name} was estimated on the sentences that are held out of the corpus, which "
                f"would raise BLEU. Give {option('dev')} and {option('test')}, or give the model's "
                f"text as {option('lm_texts', as_flag='--lm-text')}, which leaves them out."
            )


def prepare_data(
    corpus: Corpus | UnalignedText,
    given: Mapping[str, GivenSet],
    lm_texts: Sequence[PathLike],
    encoding: str,
    size: int | None,
    seed: int,
) -> ExperimentData:
    """All other text goes through the steps that the corpus went through."""
    steps = corpus.steps
    sets = {
        name: read_evaluation_set(name, s, encoding) for name, s in given.items() if s is not None
    }
    sets = {name: _prepared(data, steps) for name, data in sets.items()}
    for name, data in sets.items():
        _check_direction(name, data, corpus.columns()[0])
    extra = [steps.target.apply_to_column(read_column(text, encoding)) for text in lm_texts]
    # The test set is drawn first, so it is the same with a dev set and without.
    missing = [name for name in ("test", "dev") if name not in sets]
    if missing:
        if isinstance(corpus, Corpus) and corpus.preparation.aligner:
            corpus = corpus.without_links()  # its links were learned from those sets too
        corpus, held = hold_out(corpus, missing, size, seed)
        references = [line for data in held.values() for line in data.references[0]]
        extra = [without_sentences(text, references) for text in extra]
        sets |= held
    elif size is not None:
        raise InputError(
            f"{option('hold_out')} has no use when {option('dev')} and {option('test')} are given: "
            "leave it out"
        )
    source, target = corpus.columns()
    targets = [target, *extra]
    overlaps = {name: measure_overlap(sets[name], source, targets) for name in given}
    return ExperimentData(corpus, targets, sets, missing, overlaps)


def _prepared(data: EvaluationSet, steps: TextSteps) -> EvaluationSet:
    references = [steps.target.apply_all(text) for text in data.references]
    return EvaluationSet(steps.source.apply_all(data.sources), references)


def _check_direction(name: str, data: EvaluationSet, source: Column) -> None:
    def share_known(text: list[str]) -> float:
        words = encode_sentences(source, text).values
        return float((words >= 0).sum() / max(len(words), 1))

    if share_known(data.sources) < 0.5 < share_known(data.references[0]):
        raise InputError(
            f"the reference of {option(name)} is in the corpus's source language, and its source "
            "is not. Give the source first."
        )


def _ngrams(text: Column | list[str], lm: NgramModel) -> Ids:
    """The text's distinct n-grams of the model's order, in its ids: −1 is a word that it lacks."""
    tokens, words = join_texts([text], "utf-8")
    *_, longest = count_ngrams(tokens, len(words), len(lm.orders))
    ids = {word: number for number, word in enumerate(lm.words)}
    known: Ids = np.array([ids.get(word, -1) for word in words], np.int32)[longest.words]
    return known


def _among(ngrams: Ids, others: Ids) -> Flags:
    interner, order = Interner(), ngrams.shape[1]
    own, found = (
        interner.intern_rows(Sequences(each.ravel(), np.arange(len(each) + 1) * order))
        for each in (ngrams, others)
    )
    return np.isin(own, found)
