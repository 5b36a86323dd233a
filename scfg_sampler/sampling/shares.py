"""Cutting a corpus into stretches of equal work."""

import numpy as np

from scfg_sampler.corpus.corpus import Corpus


def work_bounds(corpus: Corpus, n_parts: int) -> list[int]:
    """Where each part begins, and the last one ends. None is empty while there are enough pairs."""
    # A pair has up to two nodes for each word that is linked on both sides.
    work = np.minimum.reduce(
        [rows.lengths() for rows in (corpus.source, corpus.target, corpus.links)]
    )
    ends = np.cumsum(work)
    parts = np.arange(n_parts + 1)
    bounds = np.searchsorted(ends, parts * ends[-1] / n_parts, side="right")
    if n_parts <= len(corpus):
        slack = np.maximum.accumulate(bounds - parts)
        bounds = parts + np.minimum(slack, len(corpus) - n_parts)
    return [int(bound) for bound in bounds]
