"""The chain: a corpus, a model and a schedule, advanced one sweep at a time."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.arrays import Bytes, Ids, Integers
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.forest._decomposition import Decompositions
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling._exchange import CHANGE_BYTES, apply_changes, take_changes
from scfg_sampler.sampling._signature import Signer
from scfg_sampler.sampling._state import State
from scfg_sampler.sampling.annealing import Softness
from scfg_sampler.sampling.hyperparameters import INFERRED, resample
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import moves_of
from scfg_sampler.sampling.moves._move import sweep
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.shares import work_bounds

# Python sees Ctrl-C only between calls into the core.
_SENTENCES_PER_CALL = 10_000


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


class Census(NamedTuple):
    """What the model needs to know of the whole corpus, even where a chain has only a share."""

    source_counts: Integers
    target_counts: Integers
    max_length: int
    """Of a rule."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Census":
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
        census: Census | None = None,
    ) -> None:
        self.corpus = corpus
        self.settings = settings = settings or Settings()
        self.ranks = ranks = ranks or Ranks()
        self.iteration = snapshot.iteration if snapshot else 0
        self.bytes_sent = 0
        census = census or Census.of(corpus)
        forests = Decompositions(corpus)
        if snapshot:
            derivations = Derivations.restore(
                forests, settings.max_span, snapshot.splits, snapshot.cuts
            )
        else:
            derivations = Derivations.start(forests, settings.max_span, self._bit_generator())
        moves = moves_of(settings.schedule, settings.model)
        self.state = State(
            derivations,
            Signer(corpus, census.source_counts, census.target_counts),
            MODELS[settings.model](settings, census.max_length),
            is_indexed=any(move.uses_root_index for move in moves),
            n_ranks=ranks.size,
        )
        if snapshot:
            self.state.model.alpha, self.state.model.discount = snapshot.alpha, snapshot.discount
        self.moves = tuple(move(self.state) for move in moves)
        self._bounds = work_bounds(corpus, settings.exchanges if ranks.size > 1 else 1)
        self.exchange()
        self.state.prepare()

    def sweep(self) -> None:
        """Visits every node of every sentence."""
        self.iteration += 1
        bits, model = self._bit_generator(), self.state.model
        model.beta, model.word_share = self.settings.softness(self.iteration)
        for start, end in pairwise(self._bounds):
            for first in range(start, end, _SENTENCES_PER_CALL):
                sweep(self.state, self.moves, bits, first, min(first + _SENTENCES_PER_CALL, end))
            self.exchange()
        for name in INFERRED[self.settings.infer]:
            if self.ranks.rank == 0:
                resample(self.state, name, np.random.Generator(bits))
            setattr(model, name, self.ranks.all_gather(getattr(model, name))[0])
        model.beta, model.word_share = Softness()
        self.state.prepare()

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

    def _bit_generator(self) -> np.random.BitGenerator:
        # A stream for each sweep, so that a snapshot needs no generator state.
        key = (self.iteration, self.ranks.rank)
        return np.random.SFC64(np.random.SeedSequence(self.settings.seed, spawn_key=key))
