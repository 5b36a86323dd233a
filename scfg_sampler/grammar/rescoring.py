"""Features that the small grammar adds: counts from the whole corpus, and the shapes of rules."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Floats, Ids, Integers
from scfg_sampler.base.resources import available_cores
from scfg_sampler.base.threads import map_in_order
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._occurrences import Occurrences
from scfg_sampler.grammar._recount import MATCH_SPAN, recount
from scfg_sampler.grammar._word_costs import unlinked_costs
from scfg_sampler.grammar.features import target_totals
from scfg_sampler.grammar.grammar import Grammar, derived
from scfg_sampler.grammar.selection import CONSISTENT_COUNT
from scfg_sampler.sampling.ranks import Ranks

_SOURCES_PER_BATCH = 300_000
"""Source sides are recounted in batches, whose tables fit the cache better and run in parallel."""
_MOST_BATCHES = 8
"""Each batch reads the whole corpus, so their number is capped to keep the time linear."""


def with_recount(grammar: Grammar, corpus: Corpus, ranks: Ranks) -> Grammar:
    """Counts each rule wherever the links allow it. The rules must be in their order."""
    sources, targets, _ = grammar.entries.T
    firsts = np.flatnonzero(np.diff(sources, prepend=-1, append=-2))
    sides, rows = grammar.sources.take(sources[firsts[:-1]]), grammar.targets.take(targets)

    size = max(_SOURCES_PER_BATCH, len(sides) * ranks.size // _MOST_BATCHES + 1)

    def count_batch(start: int) -> tuple[Ids, Ids]:
        own = firsts[start : start + size + 1]
        batch = sides.between(start, start + len(own) - 1)
        return recount(batch, rows.between(int(own[0]), int(own[-1])), own - own[0], corpus)

    starts = range(0, max(len(sides), 1), size)
    batches = map_in_order(
        count_batch, starts, min(len(starts), available_cores() if ranks.size == 1 else 1)
    )
    found, n_occurrences = map(np.concatenate, zip(*batches, strict=True))
    # The recount misses the uses of a rule that are too wide for it, and those of back-off rules.
    counts = np.maximum(np.maximum(found, grammar.counts), 1)
    n_occurrences = np.maximum(np.repeat(n_occurrences, np.diff(firsts)), counts)
    features = {
        "EgivenFCoherent": np.log10(n_occurrences / counts),
        "FgivenEConsistent": np.log10(
            target_totals(grammar.targets, targets, counts, ranks) / counts
        ),
        CONSISTENT_COUNT: np.log10(counts),
        "IsConsistentOnce": counts == 1,
    }
    return with_features(grammar, **features)


def with_target_occurrences(grammar: Grammar, corpus: Corpus) -> Grammar:
    """Adds FgivenECoherent, from how often each target occurs. It needs `with_recount` first."""
    found = Occurrences(grammar.targets, corpus.target, MATCH_SPAN).counts()[grammar.entries[:, 1]]
    costs = np.log10(np.maximum(found, 1)) - grammar.feature(CONSISTENT_COUNT)
    return with_features(grammar, FgivenECoherent=np.maximum(costs, 0))


def with_shapes(grammar: Grammar) -> Grammar:
    """Adds features that count a rule's nonterminals, inversions and unaligned words."""
    sources, targets, _ = grammar.entries.T
    unaligned_source, unaligned_target = n_unaligned(grammar)
    return with_features(
        grammar,
        RulePenalty=np.ones(len(grammar)),
        Nonterminals=row_sums(grammar.sources, grammar.sources.values < 0)[sources],
        Inversions=_n_inversions(grammar.targets)[targets],
        UnalignedF=unaligned_source,
        UnalignedE=unaligned_target,
    )


def n_unaligned(grammar: Grammar) -> list[NDArray[np.float32]]:
    """For the source and the target, each rule's words that have no link."""
    sides = enumerate((grammar.source_words, grammar.target_words))
    return [unlinked_costs(grammar, side, np.ones(len(words))) for side, words in sides]


def row_sums(rows: Sequences, values: Floats | Flags | Integers) -> Floats:
    return np.bincount(rows.row_numbers(), values, len(rows)).astype(np.float64)


def _n_inversions(targets: Sequences) -> Floats:
    """For each target, how many of its nonterminals come next after one with a higher number."""
    holes = np.flatnonzero(targets.values < 0)
    rows = targets.row_numbers()[holes]
    is_inverted = np.zeros(len(targets.values), bool)
    is_inverted[holes[1:]] = (np.diff(rows) == 0) & (np.diff(targets.values[holes]) > 0)
    return row_sums(targets, is_inverted)


def with_features(grammar: Grammar, **features: ArrayLike) -> Grammar:
    return derived(
        grammar,
        feature_names=(*grammar.feature_names, *features),
        features=np.vstack([grammar.features, *features.values()], dtype=np.float32),
    )
