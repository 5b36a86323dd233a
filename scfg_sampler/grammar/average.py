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
from scfg_sampler.grammar.selection import best_rules
from scfg_sampler.grammar.sharing import own_stretch
from scfg_sampler.grammar.small import small_grammar
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling.history import History, restore_all
from scfg_sampler.sampling.ranks import ALONE, Ranks
from scfg_sampler.sampling.settings import Settings


class Average:
    """Sums the rules of every `average_every`-th iteration and of the last.

    Iteration 0 is among them, so the minimal rules are there to choose from. That suits
    translation, but it is no posterior mean.
    """

    def __init__(
        self, corpus: Corpus, settings: Settings, counts: RuleCounts | None = None
    ) -> None:
        self.counts, self.n_samples = counts or RuleCounts(), 0
        self._corpus, self._settings = corpus, settings
        self._reader = FragmentReader(corpus, self.counts)

    def is_due(self, iteration: int) -> bool:
        return iteration % self._settings.average_every == 0

    def catch_up(self, history: History, present: Derivations, chain: int) -> None:
        """Observes the states of a chain that came before `present`."""
        due = {iteration: state for iteration, state in history.items() if self.is_due(iteration)}
        states = restore_all(due.values(), self._corpus, self._settings.max_span, present.n_nodes)
        for iteration, derivations in zip(due, states, strict=True):
            self.count(derivations, iteration, chain)

    def close(self, derivations: Derivations, iteration: int, chain: int) -> None:
        """Makes sure that a chain's last iteration is counted, and adds to `n_samples`."""
        n_intervals, is_between = divmod(iteration, self._settings.average_every)
        if is_between:
            self.count(derivations, iteration, chain)
        self.n_samples += 1 + n_intervals + bool(is_between)

    def count(self, derivations: Derivations, iteration: int, chain: int) -> None:
        settings = self._settings.of_chain(chain)
        seeds = np.random.SeedSequence(settings.seed, spawn_key=(iteration,))
        loose_seed = int(seeds.generate_state(1)[0]) if settings.rules == "small" else None
        with _explaining_memory():
            count_sample(derivations, self._reader, settings.max_scope, loose_seed)


def grammar_of(
    counts: RuleCounts,
    corpus: Corpus,
    n_samples: int,
    settings: Settings,
    max_rules: int | None = None,
    ranks: Ranks = ALONE,
) -> Grammar:
    """The kind of grammar that `settings.rules` names, or a rank's stretch of it.

    It empties `counts`.
    """
    with _explaining_memory():
        if settings.rules == "small":
            return small_grammar(counts, corpus, n_samples, max_rules, ranks)
        grammar = score_rules(own_stretch(counts, ranks), corpus, n_samples, ranks=ranks)
        return grammar if max_rules is None else best_rules(grammar, max_rules, ranks)


def _explaining_memory() -> AbstractContextManager[None]:
    remedy = f"Raise {option('average_every')}, use fewer pairs"
    return explaining_memory("averaging the sampled rules", remedy)
