"""The chain: a corpus, a model and a schedule, advanced one sweep at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.forest._decomposition import Decompositions
from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling._signature import Signer
from scfg_sampler.sampling._state import State
from scfg_sampler.sampling.models import MODELS
from scfg_sampler.sampling.moves import SCHEDULES
from scfg_sampler.sampling.moves._move import sweep
from scfg_sampler.sampling.settings import Settings

# Python sees Ctrl-C only between calls into the core.
_SENTENCES_PER_CALL = 20_000


class Snapshot(NamedTuple):
    """All that a chain needs to go on as if it had never stopped."""

    iteration: int
    splits: NDArray[np.uint16]
    cuts: NDArray[np.uint8]


class Chain:
    """Starts with every node cut, or from `snapshot`."""

    def __init__(
        self, corpus: Corpus, settings: Settings | None = None, snapshot: Snapshot | None = None
    ) -> None:
        self.corpus = corpus
        self.settings = settings = settings or Settings()
        self.iteration = snapshot.iteration if snapshot else 0
        forests = Decompositions(corpus)
        if snapshot:
            derivations = Derivations.restore(
                forests, settings.max_span, snapshot.splits, snapshot.cuts
            )
        else:
            derivations = Derivations.start(forests, settings.max_span, self._bit_generator())
        signer = Signer(
            corpus, np.bincount(corpus.source.values), np.bincount(corpus.target.values)
        )
        # Scope is at most one more than the nonterminals, and each of those replaces two words.
        max_length = int((corpus.source.lengths() + corpus.target.lengths()).max())
        model = MODELS[settings.model](settings, max_length)
        moves = SCHEDULES[settings.schedule]
        self.state = State(derivations, signer, model, any(m.uses_root_index for m in moves))
        self.state.prepare()
        self.moves = tuple(move(self.state) for move in moves)

    def sweep(self) -> None:
        """Visits every node of every sentence."""
        self.iteration += 1
        bit_generator = self._bit_generator()
        for first in range(0, len(self.corpus), _SENTENCES_PER_CALL):
            sweep(self.state, self.moves, bit_generator, first, first + _SENTENCES_PER_CALL)
        self.state.prepare()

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
        return Snapshot(self.iteration, *self.state.derivations.snapshot())

    def _bit_generator(self) -> np.random.BitGenerator:
        # A stream for each sweep, so that a snapshot needs no generator state.
        seeds = np.random.SeedSequence(self.settings.seed, spawn_key=(self.iteration,))
        return np.random.SFC64(seeds)
