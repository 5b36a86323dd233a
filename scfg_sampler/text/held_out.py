"""Dev and test sets: holding them out of a corpus, and how much of them the corpus has seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Ids, Integers
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.text.columns import Column

MOST_HELD_OUT = 1000


class EvaluationSet(NamedTuple):
    sources: list[str]
    references: list[list[str]]
    """Whole texts, each with a line for every source."""


class Overlap(NamedTuple):
    """Of an evaluation set with what was trained on."""

    sentences: int
    seen_sources: int
    seen_references: int
    """Sentences with a reference that is in the target text."""
    words: int
    unknown_words: int
    """Source tokens that the corpus lacks."""


def hold_out(
    corpus: Corpus, names: Sequence[str], size: int | None = None, seed: int = 0
) -> tuple[Corpus, dict[str, EvaluationSet]]:
    """A random set of `size` pairs for each name, and the corpus without them."""
    held, is_held = choose_held_out([corpus.source, corpus.target], len(names), size, seed)
    if is_held.all():
        raise InputError(
            f"holding out {len(held):,} distinct sentences of {len(corpus):,} for "
            f"{' and for '.join(names)} leaves none to train on. Give a larger corpus, "
            f"a smaller {option('hold_out')}, or {option('dev')} and {option('test')}."
        )
    sets = {}
    for name, rows in zip(names, np.split(held, len(names)), strict=True):
        pairs = [corpus[row] for row in np.sort(rows)]
        references = [" ".join(pair.target) for pair in pairs]
        sets[name] = EvaluationSet([" ".join(pair.source) for pair in pairs], [references])
    return _take_pairs(corpus, np.flatnonzero(~is_held)), sets


def choose_held_out(
    sides: Sequence[Sequences], n_sets: int = 1, size: int | None = None, seed: int = 0
) -> tuple[Integers, Flags]:
    """The rows for `n_sets` sets of `size`, and which rows share a side with one of them.

    They differ in their first side. By default a set has a tenth of those, up to `MOST_HELD_OUT`.
    """
    ids = [Interner().intern_rows(side) for side in sides]
    _, candidates = np.unique(ids[0], return_index=True)
    if size is None:
        size = max(1, min(MOST_HELD_OUT, len(candidates) // 10))
    # A bit generator's own stream is the same in every version of NumPy, unlike a shuffle.
    ranking = np.argsort(np.random.PCG64(seed).random_raw(len(candidates)), kind="stable")
    held = candidates[ranking[: size * n_sets]]
    return held, np.any([np.isin(side, side[held]) for side in ids], axis=0)


def without_sentences(text: Column, sentences: Sequence[str]) -> Column:
    lines, others = _identify(text, _encode(text, sentences))
    kept, words = text.select(np.flatnonzero(~np.isin(lines, others)))
    return Column(text.file, kept, words)


def measure_overlap(data: EvaluationSet, source: Column, targets: Sequence[Column]) -> Overlap:
    sources = _encode(source, data.sources)
    references = [line for reference in data.references for line in reference]
    seen = [_occur_in(target, _encode(target, references)) for target in targets]
    return Overlap(
        len(sources),
        int(_occur_in(source, sources).sum()),
        int(np.reshape(seen, (-1, len(sources))).any(axis=0).sum()),
        len(sources.values),
        int((sources.values < 0).sum()),
    )


def _take_pairs(corpus: Corpus, rows: Integers) -> Corpus:
    (source, source_words), (target, target_words) = (s.select(rows) for s in corpus.columns())
    return replace(
        corpus,
        source=source,
        target=target,
        links=corpus.links.take(rows),
        source_words=source_words,
        target_words=target_words,
        line_numbers=corpus.line_numbers[rows],
    )


def _encode(text: Column, sentences: Sequence[str]) -> Sequences:
    """In the ids of `text`, with −1 for a word that it lacks."""
    ids = {word.encode(): number for number, word in enumerate(text.tokens)}
    return Sequences.from_rows([[ids.get(w, -1) for w in s.encode().split()] for s in sentences])


def _identify(text: Column, sentences: Sequences) -> tuple[Ids, Ids]:
    interner = Interner()
    return interner.intern_rows(text.lines), interner.intern_rows(sentences)


def _occur_in(text: Column, sentences: Sequences) -> Flags:
    lines, others = _identify(text, sentences)
    return np.isin(others, lines)
