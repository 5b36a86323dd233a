"""Merges the k-best lists of all passes into one pool."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.text.raw.tokens import n_letters
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translation.metrics._bleu import References
from scfg_sampler.translation.tuning._pool import Pool

LENGTH, REFERENCE_LENGTH, MATCHES, NGRAMS = 0, 1, slice(2, 6), slice(6, 10)
"""The columns of BLEU's statistics."""
_N_STATS = 10


def length_ratio(stats: Ids) -> float:
    totals = stats.sum(axis=0)
    return float(totals[LENGTH] / max(totals[REFERENCE_LENGTH], 1))


class ScoredList(NamedTuple):
    """What tuning needs of a sentence's k-best list."""

    best_text: str
    features: Floats
    stats: Ids
    """A row for each text, best first. All 0 if the sentence has no reference."""


def score_list(
    best: KBest, references: Sequence[str], word_size: float | None = None
) -> ScoredList:
    """With a `word_size`, a length is the mean of that in words and in so many letters.

    By words alone, the short ones that a model knows best would make up a text's length.
    """
    if references:
        stats = References(references).stats(best.words, best.tokens)
        if word_size:
            ends = np.cumsum(
                np.array([0, *map(n_letters, best.words)])[np.r_[0, best.tokens.values + 1]]
            )
            letters = np.diff(ends[best.tokens.offsets]), np.mean([*map(n_letters, references)])
            for column, n in zip((LENGTH, REFERENCE_LENGTH), letters, strict=True):
                stats[:, column] = np.round((stats[:, column] + n / word_size) / 2)
    else:
        stats = np.zeros((len(best.scores), _N_STATS), np.int32)
    return ScoredList(best.text(0), best.features, stats)


class Candidates:
    """Those with equal features and statistics are one to an optimiser, whatever their texts."""

    def __init__(self, n_features: int) -> None:
        self._row = np.dtype(
            [("features", np.float32, (n_features,)), ("stats", np.int32, (_N_STATS,))]
        )
        self._lists: dict[int, dict[bytes, None]] = {}

    def add(self, sentence: int, features: Floats, stats: Ids) -> None:
        rows = np.empty(len(stats), self._row)
        rows["features"], rows["stats"] = features, stats
        keys = rows.view(f"V{self._row.itemsize}").tolist()
        self._lists.setdefault(sentence, {}).update(dict.fromkeys(keys))

    def pool(self) -> Pool:
        rows = np.frombuffer(b"".join(chain.from_iterable(self._lists.values())), self._row)
        return Pool(rows["features"], rows["stats"], list(map(len, self._lists.values())))
