"""Merges the k-best lists of all passes into one pool."""

from collections.abc import Sequence

import numpy as np

from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.text.references import Text, real_references
from scfg_sampler.translation.metrics._bleu import References
from scfg_sampler.translation.tuning._pool import Pool

LENGTH, REFERENCE_LENGTH, MATCHES, NGRAMS = 0, 1, slice(2, 6), slice(6, 10)
"""The columns of BLEU's statistics."""


class Candidates:
    """A sentence with no reference has no part in the pool."""

    def __init__(self, references: Sequence[Text], n_features: int) -> None:
        self._references = {
            sentence: References(own)
            for sentence, own in enumerate(real_references(references))
            if own
        }
        self._row = np.dtype([("features", np.float32, (n_features,)), ("stats", np.int32, (10,))])
        self._lists = {sentence: np.empty(0, self._row) for sentence in self._references}

    def add(self, sentence: int, texts: Sequence[str], features: Floats) -> Ids:
        """Adds those of a k-best list that are new, and gives the statistics of the whole list."""
        if sentence not in self._references:
            return np.zeros((len(texts), 10), np.int32)
        stats = self._references[sentence].stats(texts)
        rows = np.empty(len(texts), self._row)
        rows["features"], rows["stats"] = features, stats
        # Candidates with equal features and statistics are one to an optimiser, whatever the text.
        both = np.concatenate([self._lists[sentence], rows])
        _, firsts = np.unique(both.view(f"V{self._row.itemsize}"), return_index=True)
        self._lists[sentence] = both[np.sort(firsts)]
        return stats

    def pool(self) -> Pool:
        return Pool(
            *([rows[field] for rows in self._lists.values()] for field in ("features", "stats"))
        )


def inverse_spreads(pool: Pool) -> Floats:
    """For each feature, 1 over the usual size of its deviations from a sentence's mean.

    That is the standard deviation if they are normal. Unlike it, this does not shrink as a feature
    gets rare. PassThrough is rare in the pool only because of its weight, and a long step would
    flip that weight's sign, and flood the translations with it.

    A feature that never tells two candidates apart gets 0, so that its weight stays as it is.
    """
    sizes, squares = np.zeros((2, pool.n_features))
    for rows in np.split(pool.features, pool.offsets[1:-1]):
        deviations = rows - rows.mean(axis=0, dtype=np.float64)
        sizes += np.abs(deviations).mean(axis=0)
        squares += np.square(deviations).mean(axis=0)
    inverses = np.zeros(pool.n_features)
    varies = squares > 1e-10 * pool.n_sentences
    inverses[varies] = np.sqrt(np.pi / 2) * sizes[varies] / squares[varies]
    return inverses
