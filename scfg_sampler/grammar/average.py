"""Averaging rule counts over the samples of a chain."""

from contextlib import AbstractContextManager

import numpy as np

from scfg_sampler.base.errors import option
from scfg_sampler.base.memory import explaining_memory
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._rule_counts import FragmentReader, RuleCounts
from scfg_sampler.grammar._sample import count_sample
from scfg_sampler.grammar.features import score_rules
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import limit_rules
from scfg_sampler.grammar.small import small_grammar
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling.settings import Settings


class Average:
    """Sums the rules of every `average_every`-th iteration and of the last.

    Iteration 0 is among them, so the minimal rules are there to choose from.
    """

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.counts = RuleCounts()
        self._settings = settings
        self._reader = FragmentReader(corpus, self.counts)

    def observe(self, derivations: Derivations, iteration: int) -> None:
        if iteration % self._settings.average_every == 0:
            self._count(derivations, iteration)

    def close(self, derivations: Derivations, iteration: int) -> int:
        """Makes sure that the last iteration is counted, and returns the number of samples.

        A checkpoint must hold the counts from before this call: a resumed run goes on past this
        iteration, and must not count it.
        """
        n_intervals, is_between = divmod(iteration, self._settings.average_every)
        if is_between:
            self._count(derivations, iteration)
        return 1 + n_intervals + bool(is_between)

    def _count(self, derivations: Derivations, iteration: int) -> None:
        seeds = np.random.SeedSequence(self._settings.seed, spawn_key=(iteration,))
        loose_seed = int(seeds.generate_state(1)[0]) if self._settings.rules == "small" else None
        with _explaining_memory():
            count_sample(derivations, self._reader, self._settings.max_scope, loose_seed)


def grammar_of(
    counts: RuleCounts,
    corpus: Corpus,
    n_samples: int,
    settings: Settings,
    max_rules: int | None = None,
) -> Grammar:
    """The kind of grammar that `settings.rules` names. It empties `counts`."""
    with _explaining_memory():
        if settings.rules == "small":
            return small_grammar(counts, corpus, n_samples, max_rules)
        grammar = score_rules(counts.drain(), corpus, n_samples)
        return grammar if max_rules is None else limit_rules(grammar, max_rules)


def _explaining_memory() -> AbstractContextManager[None]:
    remedy = f"Raise {option('average_every')}, use fewer pairs"
    return explaining_memory("averaging the sampled rules", remedy)
