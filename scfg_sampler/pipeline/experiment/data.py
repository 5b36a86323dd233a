"""The texts of an experiment, read and checked before any stage starts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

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
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.text.unaligned import UnalignedText
from scfg_sampler.translation.lm.ngram_counts import count_ngrams, join_texts, read_column
from scfg_sampler.translation.lm.ngram_model import NgramModel

GivenSet = EvaluationSet | Sequence[PathLike] | None
"""The sentences; or the files, source first and then each reference; or None, to hold one out."""

_LEAST_NEW_NGRAMS = 20
_LEAKED_SHARE = 0.9
_MOST_WORDS_REALIGNED = 1_000_000
_WITHOUT_DEV = "without-dev"


@dataclass(frozen=True)
class Training:
    """What one model learns from."""

    pairs: Corpus | UnalignedText
    lm_texts: list[Column]
    """The pairs' target side, and then the extra texts."""
    given: RawText | None
    """The pairs as they were written, if they are raw text."""
    name: str = ""
    """Of its subfolder. The final model has none."""

    @property
    def has_other_alignments(self) -> bool:
        """Raw text is aligned several times, while it is small enough for that to be quick."""
        pairs = self.pairs
        is_raw = isinstance(pairs, UnalignedText) and pairs.anchors is not None
        return is_raw and pairs.n_words <= _MOST_WORDS_REALIGNED

    def stage(self, name: str) -> str:
        return f"{name}-{self.name}" if self.name else name


@dataclass(frozen=True)
class ExperimentData:
    final: Training
    tuned: Training
    """It is `final`, unless that has a dev set which was held out of raw text."""
    sets: dict[str, EvaluationSet]
    """Raw text as it is written, and other text in the model's tokens."""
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
        dev_sources, test = set(self.sets["dev"].sources) - {""}, self.sets.get("test")
        if test and (n_shared := sum(source in dev_sources for source in test.sources)):
            yield f"Test sentences that are also in the dev set: {n_shared:,}."
        if self.final is not self.tuned:
            yield (
                f"The weights are tuned on a model of {len(self.tuned.pairs):,} pairs. The final "
                f"one learns from the dev set too, and so from {len(self.final.pairs):,}."
            )
        elif self.held_out:
            yield f"Pairs left to train on: {len(self.final.pairs):,}."

    def check_unseen(self, lm: NgramModel, name: PathLike) -> None:
        """Refuses a ready model that was estimated on the sentences that are held out.

        Such a model has nearly all of their longest n-grams that the training text lacks. Any model
        may have the shorter ones, so those of order 1 and 2 cannot be judged.
        """
        if not self.held_out or len(lm.orders) < 3:
            return
        held = [line for each in self.held_out for line in self.sets[each].references[0]]
        if (steps := self.tuned.pairs.steps).raw:
            held = steps.target.apply_all(held)
        new, trained = (_ngrams(text, lm) for text in (held, self.tuned.lm_texts[0]))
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
    corpus: Corpus | UnalignedText | RawText,
    given: Mapping[str, GivenSet],
    lm_texts: Sequence[PathLike],
    encoding: str,
    size: int | None,
    seed: int,
) -> ExperimentData:
    """A set that is `given` as None is held out. All text goes through the corpus's steps."""
    sets = {
        name: read_evaluation_set(name, s, encoding) for name, s in given.items() if s is not None
    }
    if not isinstance(corpus, RawText) and not corpus.steps.raw:
        sets = {name: _prepared(data, corpus.steps) for name, data in sets.items()}
    extra = [read_column(text, encoding) for text in lm_texts]
    # The test set is drawn first, so it is the same with a dev set and without.
    missing = [name for name in ("test", "dev") if name in given and name not in sets]
    rest = corpus
    if missing:
        if not isinstance(corpus, RawText) and corpus.steps.raw:
            raise InputError(
                "the corpus's steps were fitted on all of it, so no set can be held out. Give "
                f"{option('dev')} and {option('test')}, or give the text as read_raw gave it."
            )
        if isinstance(corpus, Corpus) and corpus.preparation.aligner:
            corpus = corpus.without_links()  # its links were learned from those sets too
        rest, held = hold_out(corpus, missing, size, seed)
        sets |= held
    elif size is not None:
        raise InputError(
            f"{option('hold_out')} has no use when {' and '.join(map(option, given))} "
            f"{'are' if len(given) > 1 else 'is'} given: leave it out"
        )
    unseen = {name: sets[name].references[0] for name in missing}
    if isinstance(corpus, RawText) and unseen.get("dev"):
        tuned = replace(_training(rest, extra, unseen.values()), name=_WITHOUT_DEV)
        del unseen["dev"]
        rest = hold_out(corpus, ["test"], size, seed)[0] if unseen else corpus
        final = _training(rest, extra, unseen.values())
    else:
        final = tuned = _training(rest, extra, unseen.values())
    overlaps = {}
    for name in given:
        training = tuned if name == "dev" else final
        source, steps = training.pairs.columns()[0], training.pairs.steps
        tokens = _prepared(sets[name], steps) if steps.raw else sets[name]
        if name not in missing:
            _check_direction(name, tokens, source)
        overlaps[name] = measure_overlap(tokens, source, training.lm_texts)
    return ExperimentData(final, tuned, sets, missing, overlaps)


def _training(
    pairs: Corpus | UnalignedText | RawText, extra: Sequence[Column], unseen: Iterable[list[str]]
) -> Training:
    """The `extra` texts lose the references that must stay `unseen`."""
    given = pairs if isinstance(pairs, RawText) else None
    pairs = pairs.prepared() if isinstance(pairs, RawText) else pairs
    steps, target = pairs.steps, pairs.columns()[1]
    references = list(chain.from_iterable(unseen))
    if steps.raw:
        references = steps.target.apply_all(references)
        target = target.respelt(steps.raw.as_written_by_rules)
    extra = [steps.target.apply_to_column(text) for text in extra]
    if references:
        extra = [without_sentences(text, references) for text in extra]
    return Training(pairs, [target, *extra], given)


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
