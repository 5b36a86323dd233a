"""A rule for each aligned word that is never a phrase by itself."""

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import link_positions
from scfg_sampler.grammar.count_table import CountTable

_COUNT = 0.5
"""A back-off rule's count: the least that a sampled rule can have, summed over the samples."""


def single_words(sources: Sequences) -> Ids:
    """The symbols that are a source side by themselves."""
    return sources.values[sources.offsets[:-1][sources.lengths() == 1]]


def back_off_rules(alone: Ids, corpus: Corpus) -> CountTable:
    """A rule for each linked source word that is not among those that stand `alone`.

    Its target is the word that it is most often linked to. A tie goes to the rarer word, since a
    frequent one is more often linked by chance.
    """
    pairs, (i, j) = corpus.links.row_numbers(), link_positions(corpus.links)
    words = corpus.source.values[corpus.source.offsets[pairs] + i]
    is_lacking = ~np.isin(words, alone)
    linked = corpus.target.values[corpus.target.offsets[pairs[is_lacking]] + j[is_lacking]]
    keys, n_links = np.unique(words[is_lacking].astype(np.int64) << 32 | linked, return_counts=True)
    words, linked = (keys >> 32).astype(np.int32), keys.astype(np.int32)
    order = np.lexsort((np.bincount(corpus.target.values)[linked], -n_links, words))
    best = order[np.diff(words[order], prepend=-1) != 0]

    rows = np.arange(len(best), dtype=np.int32)
    entries = np.column_stack([rows, rows, np.zeros_like(rows)])
    links = Sequences.from_rows([[0]])
    return CountTable(
        _alone(words[best]), _alone(linked[best]), links, entries, np.full(len(best), _COUNT)
    )


def _alone(words: Ids) -> Sequences:
    return Sequences(words, np.arange(len(words) + 1))
