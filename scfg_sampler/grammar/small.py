"""The small grammar: the samples choose its rules, and the whole corpus scores them."""

import numpy as np

from scfg_sampler.base.arrays import Floats
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import n_linked_words
from scfg_sampler.grammar._rule_counts import RuleCounts
from scfg_sampler.grammar.back_off import back_off_rules
from scfg_sampler.grammar.features import score_rules
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.rescoring import with_recount, with_shapes, with_target_occurrences
from scfg_sampler.grammar.selection import limit_rules

COVERAGE = 0.75
LEAST_SIZE = 100_000
MOST_SPARE = 1_000_000
"""Two more rules are recounted for each that is kept, up to this many."""


def small_grammar(
    counts: RuleCounts, corpus: Corpus, n_samples: int, max_rules: int | None = None
) -> Grammar:
    """From counts that were summed over `n_samples` states of a chain. It uses them up."""
    counts.update(back_off_rules(counts.list_sources(), corpus))
    grammar = score_rules(counts.drain(), corpus, n_samples)
    if max_rules is None:
        max_rules = default_size(grammar.counts, corpus)
    n_recounted = max_rules + min(2 * max_rules, MOST_SPARE)
    grammar = limit_rules(grammar, max(n_recounted, len(corpus.source_words)))
    grammar = limit_rules(with_recount(grammar, corpus), max_rules)
    return with_shapes(with_target_occurrences(grammar, corpus))


def default_size(counts: Floats, corpus: Corpus) -> int:
    """The most that any of these needs calls for."""
    uses = np.cumsum(np.sort(counts)[::-1])
    n_linked = sum(int(n.sum()) for n in n_linked_words(corpus.links))
    return max(
        int(np.searchsorted(uses, COVERAGE * uses[-1])) + 1,  # most of what the samples use
        corpus.n_words - n_linked,  # the loose forms, which grow with the unaligned words
        len(corpus.source_words),  # a rule for each word
        LEAST_SIZE,  # a small corpus's rare rules
    )
