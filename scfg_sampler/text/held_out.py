"""Dev and test sets: reading them, holding them out, and how much of them a corpus has seen."""

import os
from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Ids, Integers
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.text.columns import Column, sentences_of
from scfg_sampler.text.references import check_references, read_parallel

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


def read_evaluation_set(
    name: str, given: EvaluationSet | Sequence[PathLike], encoding: str
) -> EvaluationSet:
    """From the files that the option `name` gives, source first; or a ready set, checked."""
    if isinstance(given, EvaluationSet):
        data = given
    elif isinstance(given, str | os.PathLike) or len(given) < 2:
        raise InputError(
            f"{option(name)} takes a source file and one or more references: SRC REF..."
        )
    else:
        sources, *references = read_parallel(given, encoding)
        data = EvaluationSet(sources, references)
    check_references(f"the {name} source", *data)
    return data


class Pairs(Protocol):
    """Sentence pairs, with links or without."""

    def __len__(self) -> int: ...
    def columns(self) -> tuple[Column, Column]: ...
    def take(self, rows: Integers) -> Self: ...


def hold_out[SomePairs: Pairs](
    corpus: SomePairs, names: Sequence[str], size: int | None = None, seed: int = 0
) -> tuple[SomePairs, dict[str, EvaluationSet]]:
    """A random set of `size` pairs for each name, and the corpus without them."""
    sides = corpus.columns()
    held, is_held = choose_held_out([side.lines for side in sides], len(names), size, seed)
    if is_held.all():
        raise InputError(
            f"holding out {len(held):,} distinct sentences of {len(corpus):,} for "
            f"{' and for '.join(names)} leaves none to train on. Give a larger corpus, "
            f"a smaller {option('hold_out')}, or {option('dev')} and {option('test')}."
        )
    sets = {}
    for name, rows in zip(names, np.split(held, len(names)), strict=True):
        sources, references = (list(sentences_of(side.take(np.sort(rows)))) for side in sides)
        sets[name] = EvaluationSet(sources, [references])
    return corpus.take(np.flatnonzero(~is_held)), sets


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
    lines, others = _identify(text, encode_sentences(text, sentences))
    return text.compact(np.flatnonzero(~np.isin(lines, others)))


def measure_overlap(data: EvaluationSet, source: Column, targets: Sequence[Column]) -> Overlap:
    sources = encode_sentences(source, data.sources)
    references = [line for reference in data.references for line in reference]
    seen = [_occur_in(target, encode_sentences(target, references)) for target in targets]
    return Overlap(
        len(sources),
        int(_occur_in(source, sources).sum()),
        int(np.reshape(seen, (-1, len(sources))).any(axis=0).sum()),
        len(sources.values),
        int((sources.values < 0).sum()),
    )


def encode_sentences(text: Column, sentences: Sequence[str]) -> Sequences:
    """In the ids of `text`, with −1 for a word that it lacks."""
    ids = {word.encode(): number for number, word in enumerate(text.tokens)}
    return Sequences.from_rows([[ids.get(w, -1) for w in s.encode().split()] for s in sentences])


def _identify(text: Column, sentences: Sequences) -> tuple[Ids, Ids]:
    interner = Interner()
    return interner.intern_rows(text.lines), interner.intern_rows(sentences)


def _occur_in(text: Column, sentences: Sequences) -> Flags:
    lines, others = _identify(text, sentences)
    return np.isin(others, lines)
