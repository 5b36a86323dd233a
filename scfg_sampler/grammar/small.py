"""The small grammar: the samples choose its rules, and the whole corpus scores them."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Floats, Ids
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import link_positions
from scfg_sampler.grammar._occurrences import Occurrences
from scfg_sampler.grammar._recount import MATCH_SPAN, recount
from scfg_sampler.grammar._rule_counts import RuleCounts
from scfg_sampler.grammar.back_off import back_off_rules
from scfg_sampler.grammar.features import score_rules, target_totals
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import CONSISTENT_COUNT, limit_rules

COVERAGE = 0.75
LEAST_SIZE = 100_000
SHORTLIST = 3
"""For each rule that is kept, so many of the most used are recounted."""


def small_grammar(
    counts: RuleCounts, corpus: Corpus, n_samples: int, max_rules: int | None = None
) -> Grammar:
    """From counts that were summed over `n_samples` states of a chain. It uses them up."""
    counts.update(back_off_rules(counts.list_sources(), corpus))
    grammar = score_rules(counts.drain(), corpus, n_samples)
    if max_rules is None:
        max_rules = default_size(grammar.counts, corpus)
    grammar = limit_rules(grammar, max(SHORTLIST * max_rules, len(corpus.source_words)))
    grammar = limit_rules(_with_recount(grammar, corpus), max_rules)
    return _with_shapes(_with_target_occurrences(grammar, corpus))


def default_size(counts: Floats, corpus: Corpus) -> int:
    """The most that any of these needs calls for."""
    uses = np.cumsum(np.sort(counts)[::-1])
    n_linked = sum(_n_distinct(corpus.links, side).sum() for side in link_positions(corpus.links))
    return max(
        int(np.searchsorted(uses, COVERAGE * uses[-1])) + 1,  # most of what the samples use
        corpus.n_words - int(n_linked),  # the loose forms, which grow with the unaligned words
        len(corpus.source_words),  # a rule for each word
        LEAST_SIZE,  # a small corpus's rare rules
    )


def _with_recount(grammar: Grammar, corpus: Corpus) -> Grammar:
    sources, targets, _ = grammar.entries.T
    firsts = np.flatnonzero(np.diff(sources, prepend=-1, append=-1))
    found, n_occurrences = recount(
        grammar.sources.take(sources[firsts[:-1]]), grammar.targets.take(targets), firsts, corpus
    )
    # The recount misses the uses of a rule that are too wide for it, and those of back-off rules.
    counts = np.maximum(np.maximum(found, grammar.counts), 1)
    n_occurrences = np.maximum(np.repeat(n_occurrences, np.diff(firsts)), counts)
    features = {
        "EgivenFCoherent": np.log10(n_occurrences / counts),
        "FgivenEConsistent": np.log10(target_totals(grammar.targets, targets, counts) / counts),
        CONSISTENT_COUNT: np.log10(counts),
        "IsConsistentOnce": counts == 1,
    }
    return _with_features(grammar, **features)


def _with_target_occurrences(grammar: Grammar, corpus: Corpus) -> Grammar:
    found = Occurrences(grammar.targets, corpus.target, MATCH_SPAN).counts()[grammar.entries[:, 1]]
    costs = np.log10(np.maximum(found, 1)) - grammar.feature(CONSISTENT_COUNT)
    return _with_features(grammar, FgivenECoherent=np.maximum(costs, 0))


def _with_shapes(grammar: Grammar) -> Grammar:
    sources, targets, links = grammar.entries.T
    n_holes = _row_sums(grammar.sources, grammar.sources.values < 0)[sources]
    n_linked_source, n_linked_target = (
        _n_distinct(grammar.links, positions)[links] for positions in link_positions(grammar.links)
    )
    return _with_features(
        grammar,
        RulePenalty=np.ones(len(grammar)),
        Nonterminals=n_holes,
        Inversions=_n_inversions(grammar.targets)[targets],
        UnalignedF=grammar.sources.lengths()[sources] - n_holes - n_linked_source,
        UnalignedE=grammar.targets.lengths()[targets] - n_holes - n_linked_target,
    )


def _row_sums(rows: Sequences, values: ArrayLike) -> Floats:
    return np.bincount(rows.row_numbers(), values, len(rows)).astype(np.float64)


def _n_distinct(rows: Sequences, positions: Ids) -> Floats:
    keys = np.sort(rows.row_numbers().astype(np.int64) << 16 | positions)
    return _row_sums(rows, np.diff(keys, prepend=-1) != 0)


def _n_inversions(targets: Sequences) -> Floats:
    """The nonterminals that come next after one with a higher number."""
    holes = np.flatnonzero(targets.values < 0)
    rows = targets.row_numbers()[holes]
    is_inverted = np.zeros(len(targets.values), bool)
    is_inverted[holes[1:]] = (np.diff(rows) == 0) & (np.diff(targets.values[holes]) > 0)
    return _row_sums(targets, is_inverted)


def _with_features(grammar: Grammar, **features: ArrayLike) -> Grammar:
    return replace(
        grammar,
        feature_names=(*grammar.feature_names, *features),
        features=np.vstack([grammar.features, *features.values()], dtype=np.float32),
    )
