"""The moments of each rule's number of uses."""

from collections.abc import Iterable

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._rule_counts import FragmentReader, RuleCounts
from scfg_sampler.grammar._sample import count_sample
from scfg_sampler.grammar.features import merge_links, rules_of_table
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.text.options import MAX_WORDS


def rule_moments(corpus: Corpus, samples: Iterable[tuple[Derivations, int]]) -> Grammar:
    """Every rule that a sample uses. Each sample comes with how often it was drawn."""
    counts, rules = RuleCounts(), Interner()
    reader = FragmentReader(corpus, counts)

    def ids_of(entries: Ids) -> Ids:
        sides = entries[:, :2].ravel()
        return rules.intern_rows(Sequences(sides, np.arange(0, len(sides) + 1, 2)))

    # `counts` keeps a rule apart for each set of links, and sums over the samples.
    rule_by_entry, before = np.zeros(0, np.int32), np.zeros(0)
    sums, total = np.zeros((3, 0)), 0
    for derivations, n_draws in samples:
        count_sample(derivations, reader, MAX_WORDS + 1, None)
        entries, so_far = counts.totals()
        rule_by_entry = np.concatenate([rule_by_entry, ids_of(entries[len(before) :])])
        uses = np.bincount(rule_by_entry, so_far - np.pad(before, (0, len(so_far) - len(before))))
        sums = np.pad(sums, ((0, 0), (0, len(uses) - sums.shape[1])))
        sums += n_draws * np.array([uses, uses**2, uses > 0], np.float64)
        before, total = so_far, total + n_draws
    table = counts.drain()
    entries, _ = merge_links(table)
    mean, square, probability = sums[:, ids_of(entries)] / total
    features = np.array([np.sqrt(np.maximum(square - mean**2, 0)), probability], np.float32)
    return rules_of_table(table, corpus, entries, mean, ("std", "probability"), features)
