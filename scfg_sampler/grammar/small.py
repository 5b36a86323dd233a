"""The small grammar: the samples choose its rules, and the whole corpus scores them."""

import numpy as np

from scfg_sampler.base.arrays import Floats
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.links import n_linked_words
from scfg_sampler.grammar._rule_counts import RuleCounts
from scfg_sampler.grammar.back_off import back_off_rules, single_words
from scfg_sampler.grammar.features import score_rules
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.rescoring import with_recount, with_shapes, with_target_occurrences
from scfg_sampler.grammar.selection import best_rules
from scfg_sampler.grammar.sharing import histogram, own_stretch
from scfg_sampler.sampling.ranks import ALONE, Ranks

COVERAGE = 0.75
"""The share of the samples' uses of rules that a grammar of the default size covers."""
LOOSE_FORMS = 1.6
"""Rules for each unaligned word, since loose forms multiply with those."""
LEAST_SIZE = 100_000
MOST_SPARE = 1_000_000
"""Two more rules are recounted for each that is kept, up to this many."""


def small_grammar(
    counts: RuleCounts, corpus: Corpus, n_samples: int, max_rules: int | None, ranks: Ranks
) -> Grammar:
    """The small grammar of `counts`, which are sums over `n_samples` states. It empties them."""
    alone = np.concatenate(ranks.all_gather(single_words(counts.list_sources())))
    if ranks.rank == 0:
        counts.update(back_off_rules(alone, corpus))
    grammar = score_rules(own_stretch(counts, ranks), corpus, n_samples, ranks=ranks)
    if max_rules is None:
        max_rules = default_size(grammar.counts, corpus, ranks)
    n_recounted = max_rules + min(2 * max_rules, MOST_SPARE)
    grammar = best_rules(grammar, max(n_recounted, len(corpus.source_words)), ranks)
    grammar = best_rules(with_recount(grammar, corpus, ranks), max_rules, ranks)
    return with_shapes(with_target_occurrences(grammar, corpus))


def default_size(counts: Floats, corpus: Corpus, ranks: Ranks = ALONE) -> int:
    """The default number of rules: the largest of four lower bounds."""
    uses = np.cumsum(np.repeat(*histogram(counts, ranks)))
    n_linked = sum(int(n.sum()) for n in n_linked_words(corpus.links))
    return max(
        int(np.searchsorted(uses, COVERAGE * uses[-1])) + 1,  # most of what the samples use
        round(LOOSE_FORMS * (corpus.n_words - n_linked)),
        len(corpus.source_words),  # a rule for each word
        LEAST_SIZE,  # a small corpus's rare rules
    )
