"""Adds the rules of new pairs to a scored grammar, and leaves most of its old rules as they are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._rule_counts import RuleCounts
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.grammar.features import score_rules, target_totals
from scfg_sampler.grammar.grammar import Grammar, derived
from scfg_sampler.grammar.pooling import for_one_alignment
from scfg_sampler.grammar.protection import safe_rules
from scfg_sampler.grammar.rescoring import with_recount, with_shapes, with_target_occurrences
from scfg_sampler.grammar.selection import CONSISTENT_COUNT, take_rules
from scfg_sampler.grammar.sharing import joined
from scfg_sampler.grammar.word_features import with_word_features
from scfg_sampler.sampling.ranks import ALONE

_NEWS = 0.2
"""The rules of a source side are scored anew if the new pairs have this share of its uses."""
_LEAST_USES = 0.1
"""A new rule with more words than one is left out if the samples use it less often."""


def grown(
    grammar: Grammar, new: CountTable, corpus: Corpus, others: Sequence[Sequences]
) -> Grammar:
    """`new` has mean counts. The corpus has the new pairs, and begins with the grammar's words."""
    pooled, sides = corpus.with_alignments(others), Interner()
    grammar = derived(grammar, source_words=corpus.source_words, target_words=corpus.target_words)
    is_learned = grammar.counts > 0  # and not from a dictionary
    old, counts = take_rules(grammar, is_learned), RuleCounts()
    is_kept = (new.counts >= _LEAST_USES) | (new.sources.lengths() == 1)[new.entries[:, 0]]
    new = new._replace(entries=new.entries[is_kept], counts=new.counts[is_kept])
    counts.update(CountTable(old.sources, old.targets, old.links, old.entries, old.counts))
    counts.update(new)
    scored = score_rules(counts.drain(), pooled)

    def sources_of(rules: Grammar | CountTable) -> Ids:
        return sides.intern_rows(rules.sources)[rules.entries[:, 0]]

    of_scored, of_new, of_old = sources_of(scored), sources_of(new), sources_of(grammar)
    is_renewed = np.bincount(of_new, new.counts, len(sides)) >= _NEWS * np.maximum(
        np.bincount(of_scored, scored.counts, len(sides)), 1e-9
    )
    if not is_renewed.any():
        return grammar
    renewed, kept = take_rules(scored, is_renewed[of_scored]), ~is_renewed[of_old] | ~is_learned
    if CONSISTENT_COUNT in grammar.feature_names:
        renewed = with_shapes(with_target_occurrences(with_recount(renewed, pooled, ALONE), pooled))
        renewed = for_one_alignment(renewed, 1 + len(others))
    renewed = with_word_features(safe_rules(renewed, corpus.steps), corpus, others)
    features = np.zeros((len(grammar.feature_names), len(renewed)), np.float32)
    features[list(map(grammar.feature_names.index, renewed.feature_names))] = renewed.features
    renewed = replace(renewed, feature_names=grammar.feature_names, features=features)
    whole = joined([take_rules(grammar, kept), renewed])
    if CONSISTENT_COUNT in whole.feature_names:  # its total is over old rules too
        uses = 10 ** whole.feature(CONSISTENT_COUNT).astype(np.float64)
        costs = np.log10(target_totals(whole.targets, whole.entries[:, 1], uses, ALONE) / uses)
        whole.feature("FgivenEConsistent")[kept.sum() :] = costs[kept.sum() :]
    return whole
