"""The posterior, as the states that a run has kept from after its burn-in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.corpus.corpus import Corpus, SentencePair
from scfg_sampler.forest.nodes import SIDES, Node
from scfg_sampler.grammar.grammar import Grammar, check_grammar, derived
from scfg_sampler.grammar.uses import rule_keys
from scfg_sampler.posterior.predictive import HeldOut, Predictive
from scfg_sampler.posterior.rules import rule_moments
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling.history import History, pack, restore_all, stride
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.trees.bracketing import Bracketing, Span
from scfg_sampler.trees.consensus import summarise


@dataclass(frozen=True)
class SentencePosterior:
    pair: SentencePair
    nodes: dict[Node, float]
    """The probability that each is in the bracketing. Those that no sample has are left out."""
    cuts: dict[Node, float]
    """The probability that each is in it and heads a rule."""

    def brackets(self, side: str) -> dict[Span, float]:
        """Those of `nodes` on the side "source" or "target". No two nodes share a span."""
        check_choice(option("side"), side, SIDES)
        return {(n.span(side).start, n.span(side).stop): p for n, p in self.nodes.items()}


class Posterior:
    """Each figure is worked out when it is first asked for. It pools a run's chains."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        snapshots: Sequence[Snapshot],
        histories: Sequence[History],
    ) -> None:
        self.corpus, self._max_span = corpus, settings.max_span
        self._n_chains, self._ends = len(snapshots), np.cumsum(snapshots[0].n_nodes)
        last = snapshots[0].iteration
        self.burn_in = settings.last_burnt(last)
        self._alpha = snapshots[0].alpha
        self._discount = 0 if settings.model == "dp" else snapshots[0].discount
        self._is_old = not histories[0]
        step = stride(last, len(corpus.source.values))
        self.iterations = [i for i in histories[0] if i > self.burn_in and i % step == 0]
        # A small corpus comes back to its states, which are then read once.
        self._states = Counter(history[i] for history in histories for i in self.iterations)
        if self.iterations and self.iterations[-1] < last:
            self.iterations.append(last)
            self._states.update(pack(each.splits, each.cuts) for each in snapshots)

    @property
    def n_samples(self) -> int:
        return self._states.total()

    @property
    def shortage(self) -> str:
        """Why there is no sample, and the remedy."""
        cause = (
            "this run has format version 1, which kept no past states"
            if self._is_old
            else f"no state is kept from after the burn-in and annealing, which end at sweep "
            f"{self.burn_in:,}"
        )
        return f"{cause}. Resume it for more sweeps."

    def __str__(self) -> str:
        if not self.n_samples:
            return "no samples"
        chains = f" of {self._n_chains} chains" if self._n_chains > 1 else ""
        first, last = self.iterations[0], self.iterations[-1]
        return f"{self.n_samples:,} samples from sweeps {first:,} to {last:,}{chains}"

    def __repr__(self) -> str:
        return f"<Posterior of {self}>"

    @cached_property
    def rules(self) -> Grammar:
        """Every rule that a sample uses, of any scope. Its `count` is its mean number of uses, and
        its features are their `std` and the `probability` that there is any."""
        return rule_moments(self.corpus, self._samples(0, len(self.corpus)))

    def recount(self, grammar: Grammar) -> Grammar:
        """The same rules, with their posterior means as counts."""
        check_grammar(grammar)
        own = self.rules
        keys = own.entries[:, 0].astype(np.int64) << 32 | own.entries[:, 1]
        order = np.argsort(keys)
        wanted = rule_keys(grammar, own.sources, own.targets, self.corpus)
        places = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
        return derived(grammar, counts=own.counts[places] * (keys[places] == wanted))

    def sentence(self, index: int) -> SentencePosterior:
        """That of `corpus[index]`."""
        index = range(len(self.corpus))[index]
        nodes: Counter[Node] = Counter()
        cuts: Counter[Node] = Counter()
        for derivations, n_draws in self._samples(index, index + 1):
            for _, span, is_cut in derivations.bracketing(0):
                nodes[Node(*span)] += n_draws
                cuts[Node(*span)] += n_draws * is_cut
        order = sorted(nodes, key=lambda node: (node.source_start, -node.source_end))
        shares = ({n: each[n] / self.n_samples for n in order if each[n]} for each in (nodes, cuts))
        return SentencePosterior(self.corpus[index], *shares)

    def trees(self, side: str = "target", tree: str = "expected-f1") -> list[Bracketing]:
        """For each pair, the tree of highest expected F1, or the "majority" tree of its cuts."""
        return summarise(self.corpus, self._samples(0, len(self.corpus)), side, tree)

    def held_out(self, corpus: Corpus) -> HeldOut:
        """The predictive likelihood of other pairs, which compares any runs on one corpus."""
        return Predictive(self.rules, self.corpus, self._alpha, self._discount).score(corpus)

    def _samples(self, first: int, last: int) -> Iterator[tuple[Derivations, int]]:
        """Those of the pairs from `first` up to `last`, each with how often it was drawn."""
        if not self.n_samples:
            raise InputError(f"there is no posterior yet: {self.shortage}")
        nodes = slice(self._ends[first - 1] if first else 0, self._ends[last - 1])
        part = self.corpus.part(first, last)
        states = restore_all(self._states, part, self._max_span, int(self._ends[-1]), nodes)
        return zip(states, self._states.values(), strict=True)
