"""One small grammar from several alignments of a corpus, each with a chain of its own."""

from collections.abc import Sequence
from dataclasses import replace
from math import log10

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.average import Average, grammar_of
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import CONSISTENT_COUNT
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.settings import Settings

_SHORTER = 5
"""The other chains make a fifth of the sweeps, and give as many samples. More gain nothing."""


def pool_alignments(
    average: Average,
    corpus: Corpus,
    others: Sequence[Sequences],
    settings: Settings,
    max_rules: int | None,
) -> Grammar:
    """`average` has the samples of the corpus's own links. It is emptied."""
    short = replace(
        settings,
        iters=settings.iters // _SHORTER,
        average_every=max(settings.average_every // _SHORTER, 1),
    )
    for number, links in enumerate(others, settings.chains):
        aligned = replace(corpus, links=links)
        chain, own = Chain(aligned, short.of_chain(number)), Average(aligned, short, average.counts)
        for _ in range(short.iters + 1):
            if own.is_due(chain.iteration):
                own.count(chain.state.derivations, chain.iteration, number)
            if chain.iteration < short.iters:
                chain.sweep()
        own.close(chain.state.derivations, chain.iteration, number)
        average.n_samples += own.n_samples
    pooled = corpus.with_alignments(others)
    grammar = grammar_of(average.counts, pooled, average.n_samples, settings, max_rules)
    return for_one_alignment(grammar, 1 + len(others))


def for_one_alignment(grammar: Grammar, n_alignments: int) -> Grammar:
    """Turns consistent counts, in place, from sums over the alignments into means."""
    if CONSISTENT_COUNT in grammar.feature_names:
        counts = grammar.feature(CONSISTENT_COUNT)
        grammar.feature("IsConsistentOnce")[:] = counts < log10(n_alignments + 0.5)
        counts -= log10(n_alignments)
    return grammar
