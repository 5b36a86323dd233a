"""Averaging rule counts over the samples of a chain."""

from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._rule_counts import FragmentReader, RuleCounts
from scfg_sampler.grammar._sample import count_sample
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling.settings import Settings


class Average:
    """Sums the rules of every `average_every`-th iteration and of the last.

    Iteration 0 is among them, so the grammar keeps the minimal rules.
    """

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.counts = RuleCounts()
        self._settings = settings
        self._reader = FragmentReader(corpus, self.counts)

    def observe(self, derivations: Derivations, iteration: int) -> None:
        if iteration % self._settings.average_every == 0:
            count_sample(derivations, self._reader, self._settings.max_scope)

    def close(self, derivations: Derivations, iteration: int) -> int:
        """Makes sure that the last iteration is counted, and returns the number of samples.

        A checkpoint holds the counts from before this, for a longer run would pass it by.
        """
        n_intervals, is_between = divmod(iteration, self._settings.average_every)
        if is_between:
            count_sample(derivations, self._reader, self._settings.max_scope)
        return 1 + n_intervals + bool(is_between)
