"""From rule counts to a grammar: one set of links for each rule, and its features."""

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids, Integers
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._lexicon import Lexicon
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.sharing import totals_by_row
from scfg_sampler.sampling.ranks import ALONE, Ranks

FEATURE_NAMES = (
    "EgivenF",
    "FgivenE",
    "LexEgivenF",
    "LexFgivenE",
    "CountEF",
    "CountF",
    "IsSingletonFE",
    "IsSingletonF",
)


def score_rules(
    table: CountTable,
    corpus: Corpus,
    n_samples: int = 1,
    occurrences: Integers | None = None,
    ranks: Ranks = ALONE,
) -> Grammar:
    """The grammar of counts that were summed over `n_samples` passes through `corpus`.

    `occurrences`, how often each of the table's sources stands in the text, adds a feature.
    """
    names = FEATURE_NAMES if occurrences is None else (*FEATURE_NAMES, "EgivenFCoherent")
    entries, counts = merge_links(table)
    source_totals = _totals(entries[:, 0], counts)

    features = np.empty((len(names), len(counts)), np.float32)
    features[0] = np.log10(source_totals / counts)
    features[1] = np.log10(target_totals(table.targets, entries[:, 1], counts, ranks) / counts)
    features[2:4] = Lexicon(corpus).costs(table.sources, table.targets, table.links, entries)
    features[4] = np.log10(1 + counts / n_samples)
    features[5] = np.log10(1 + source_totals / n_samples)
    features[6] = counts <= n_samples
    features[7] = source_totals <= n_samples
    if occurrences is not None:
        features[8] = np.log10(occurrences[entries[:, 0]] * n_samples / counts)
    return rules_of_table(table, corpus, entries, counts / n_samples, names, features)


def rules_of_table(
    table: CountTable,
    corpus: Corpus,
    entries: Ids,
    counts: Floats,
    names: tuple[str, ...],
    features: NDArray[np.float32],
) -> Grammar:
    return Grammar(
        corpus.source_words,
        corpus.target_words,
        table.sources,
        table.targets,
        table.links,
        entries,
        counts,
        names,
        features,
        ("X",),
        np.zeros(len(counts), np.int32),
    )


def merge_links(table: CountTable) -> tuple[Ids, Floats]:
    """Each rule once, in order, with its most frequent links and its whole count.

    Order and ties go by content, so the result does not depend on when a rule was first seen.
    """
    keys = table.sources.ranks()[table.entries[:, 0]].astype(np.int64) << 32
    keys |= table.targets.ranks()[table.entries[:, 1]]
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    counts = table.counts[order]
    most = np.repeat(np.maximum.reduceat(counts, starts), np.diff(starts, append=len(order)))
    link_ranks = table.links.ranks()
    candidates = np.where(counts == most, link_ranks[table.entries[order, 2]], len(link_ranks))
    entries = table.entries[order[starts]]
    entries[:, 2] = np.argsort(link_ranks)[np.minimum.reduceat(candidates, starts)]
    return entries, np.add.reduceat(counts, starts)


def _totals(groups: Ids, counts: Floats) -> Floats:
    return np.bincount(groups, counts).astype(np.float64, copy=False)[groups]


def target_totals(targets: Sequences, rows: Ids, counts: Floats, ranks: Ranks) -> Floats:
    """For each rule, whose row in `targets` is given, the total count of those with its target."""
    # A nonterminal's number tells of the source side, which p(f | e) must not be given.
    unnumbered = Sequences(np.maximum(targets.values, -1), targets.offsets)
    own = np.bincount(rows, counts, len(targets)).astype(np.float64, copy=False)
    return totals_by_row(unnumbered, own, ranks)[rows]
