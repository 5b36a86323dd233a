"""Merges the k-best lists of all passes into one pool."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.text.raw.tokens import letters
from scfg_sampler.text.references import Text, real_references
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translation.metrics._bleu import References
from scfg_sampler.translation.metrics._chrf import summed_stats
from scfg_sampler.translation.tuning._pool import Pool

LENGTH, REFERENCE_LENGTH, MATCHES, NGRAMS = 0, 1, slice(2, 6), slice(6, 10)
CHARACTERS, REFERENCE_CHARACTERS, CHARACTER_MATCHES = 10, 11, 12
"""The columns of BLEU's statistics, and of chrF's, which only raw text has."""
_N_STATS = 13


def length_ratio(stats: Ids) -> float:
    """In characters for raw text, or the short words that a model knows best would make it up."""
    totals = stats.sum(axis=0)
    if totals[REFERENCE_CHARACTERS]:
        return float(totals[CHARACTERS] / totals[REFERENCE_CHARACTERS])
    return float(totals[LENGTH] / max(totals[REFERENCE_LENGTH], 1))


class ScoredList(NamedTuple):
    """What tuning needs of a sentence's k-best list."""

    best_text: str
    features: Floats
    stats: Ids
    """A row for each text, best first. All 0 if the sentence has no reference."""


def dev_pairs(
    decoder: Decoder, sources: Text, references: Sequence[Text]
) -> list[tuple[str, list[str]]]:
    """Each source with those of its references that are not blank, in the model's tokens."""
    prepared = real_references([decoder.steps.target.apply_all(text) for text in references])
    return list(zip(sources, prepared, strict=True))


def score_list(best: KBest, references: Sequence[str], is_raw: bool = False) -> ScoredList:
    stats = np.zeros((len(best.scores), _N_STATS), np.int32)
    if references:
        stats[:, :CHARACTERS] = References(references).stats(best.words, best.tokens)
    if references and is_raw:
        spelt = ("".join(map(letters, text.split())) for text in references)
        stats[:, CHARACTERS:] = max(
            (summed_stats(best.characters, text) for text in spelt),
            key=lambda each: each[0, 2] / max(each[0, 1], 1),
        )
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
