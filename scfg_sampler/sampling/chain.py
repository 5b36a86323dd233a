"""The chain: a corpus, a model and a schedule, advanced one sweep at a time."""

import time
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.arrays import Bytes, Ids, Integers
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.forest._decomposition import Decompositions
from scfg_sampler.forest.derivation import Derivation
from scfg_sampler.forest.nodes import Node
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling._exchange import CHANGE_BYTES, apply_changes, take_changes
from scfg_sampler.sampling._rule_hash import RuleHasher
from scfg_sampler.sampling._state import State
from scfg_sampler.sampling.annealing import Annealing
from scfg_sampler.sampling.hyperparameters import INFERRED, resample
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import moves_of
from scfg_sampler.sampling.moves._move import sweep
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.shares import work_bounds

# Python sees Ctrl-C only between calls into the core, so each is sized to take about this long.
_SECONDS_PER_CALL = 0.02
_MOST_SENTENCES_PER_CALL = 256


class Snapshot(NamedTuple):
    """All that a chain needs to go on as if it had never stopped."""

    iteration: int
    alpha: float
    discount: float
    n_nodes: Ids
    """For each sentence."""
    splits: NDArray[np.uint16]
    cuts: Bytes

    def part(self, first: int, last: int) -> "Snapshot":
        """Of the sentences from `first` up to `last`."""
        nodes = slice(self.n_nodes[:first].sum(), self.n_nodes[:last].sum())
        return self._replace(
            n_nodes=self.n_nodes[first:last], splits=self.splits[nodes], cuts=self.cuts[nodes]
        )

    def followed_by(self, others: Iterable["Snapshot"]) -> "Snapshot":
        parts = [self, *others]
        return self._replace(
            n_nodes=np.concatenate([part.n_nodes for part in parts]),
            splits=np.concatenate([part.splits for part in parts]),
            cuts=np.concatenate([part.cuts for part in parts]),
        )


class CorpusCounts(NamedTuple):
    """What the model needs to know of the whole corpus, even where a chain has only a share."""

    source_counts: Integers
    target_counts: Integers
    max_length: int
    """Of a rule."""

    @classmethod
    def of(cls, corpus: Corpus) -> "CorpusCounts":
        # Scope is at most one more than the nonterminals, and each of those replaces two words.
        longest = int((corpus.source.lengths() + corpus.target.lengths()).max())
        return cls(np.bincount(corpus.source.values), np.bincount(corpus.target.values), longest)


class Chain:
    """Starts with every node cut, or from `snapshot`.

    With several `ranks`, each makes a chain of its own share of the corpus, and all sweep
    together. Between sweeps, the counts and the likelihood are those of the whole corpus.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings | None = None,
        snapshot: Snapshot | None = None,
        ranks: Ranks | None = None,
        corpus_counts: CorpusCounts | None = None,
    ) -> None:
        self.corpus = corpus
        self.settings = settings = settings or Settings()
        self.ranks = ranks = ranks or Ranks()
        self.iteration = snapshot.iteration if snapshot else 0
        self.bytes_sent = 0
        corpus_counts = corpus_counts or CorpusCounts.of(corpus)
        forests = Decompositions(corpus)
        if snapshot:
            derivations = Derivations.restore(
                forests, settings.max_span, snapshot.splits, snapshot.cuts
            )
        else:
            derivations = Derivations.start(forests, settings.max_span, self._bit_generator(0))
        moves = moves_of(settings.schedule, settings.model)
        self.state = State(
            derivations,
            RuleHasher(corpus, corpus_counts.source_counts, corpus_counts.target_counts),
            MODELS[settings.model](settings, corpus_counts.max_length),
            is_indexed=any(move.uses_root_index for move in moves),
            n_ranks=ranks.size,
        )
        if snapshot:
            self.state.model.alpha, self.state.model.discount = snapshot.alpha, snapshot.discount
        self.moves = tuple(move(self.state) for move in moves)
        self._bounds = work_bounds(corpus, settings.exchanges if ranks.size > 1 else 1)
        self.exchange()
        self.state.prepare()

    def __repr__(self) -> str:
        return (
            f"<Chain of {len(self.corpus):,} pairs at iteration {self.iteration:,}: "
            f"{self.rule_tokens:,} uses of {self.rule_types:,} rules>"
        )

    def sweep(self, should_stop: Callable[[], bool] = lambda: False) -> bool:
        """Visits every node of every sentence, and returns whether it got to the end.

        It ends between two sentences at Ctrl-C, or once `should_stop()` is true on any rank. The
        state is then sound, but it is no iteration's: `iteration` stays as it was.
        """
        bits, model = self._bit_generator(self.iteration + 1), self.state.model
        model.beta, model.word_share = self.settings.annealing(self.iteration + 1)
        try:
            for start, end in pairwise(self._bounds):
                is_whole = self._visit(start, end, bits, should_stop)
                self.exchange()
                if not all(self.ranks.all_gather(is_whole)):
                    return False
            for name in INFERRED[self.settings.infer]:
                if self.ranks.rank == 0:
                    resample(self.state, name, np.random.Generator(bits))
                setattr(model, name, self.ranks.all_gather(getattr(model, name))[0])
            self.iteration += 1
        finally:
            model.beta, model.word_share = Annealing()
            self.state.prepare()
        return True

    def exchange(self) -> None:
        """Brings the counts of all ranks up to date."""
        if self.ranks.size > 1:
            changes = take_changes(self.state)
            self.bytes_sent += len(changes)
            for piece in self.ranks.exchange(changes, CHANGE_BYTES):
                apply_changes(self.state, piece)

    def log_likelihood(self) -> float:
        """The natural log of the joint probability of the present rules."""
        return self.state.log_likelihood()

    @property
    def rule_tokens(self) -> int:
        return self.state.model.n_tokens

    @property
    def rule_types(self) -> int:
        return self.state.model.n_types

    def snapshot(self) -> Snapshot:
        model = self.state.model
        return Snapshot(
            self.iteration, model.alpha, model.discount, *self.state.derivations.snapshot()
        )

    def derivation(self, sentence: int) -> Derivation:
        """That of `corpus[sentence]`, as it is now."""
        return read_derivation(self.corpus, self.state.derivations, sentence)

    def _visit(
        self, first: int, end: int, bits: "np.random.BitGenerator", should_stop: Callable[[], bool]
    ) -> bool:
        # The draws are the same wherever one call ends and the next begins.
        n_sentences = 1
        while first < end:
            if should_stop():
                return False
            last, start_time = min(first + n_sentences, end), time.perf_counter()
            sweep(self.state, self.moves, bits, first, last)
            is_quick = time.perf_counter() - start_time < _SECONDS_PER_CALL
            wanted = 2 * n_sentences if is_quick else n_sentences // 2
            first, n_sentences = last, min(max(wanted, 1), _MOST_SENTENCES_PER_CALL)
        return True

    def _bit_generator(self, iteration: int) -> "np.random.BitGenerator":
        # A stream for each sweep, so that a snapshot needs no generator state.
        key = (iteration, self.ranks.rank)
        return np.random.SFC64(np.random.SeedSequence(self.settings.seed, spawn_key=key))


def read_derivation(corpus: Corpus, derivations: Derivations, sentence: int) -> Derivation:
    nodes = derivations.bracketing(sentence)
    return Derivation(corpus[sentence], ((Node(*span), is_cut) for _, span, is_cut in nodes))
