"""The chain: a corpus, a model and a schedule, advanced one sweep at a time."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.checks import check_type
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.memory import explaining_memory
from scfg_sampler.base.options import takes
from scfg_sampler.corpus.corpus import Corpus, check_corpus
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
from scfg_sampler.sampling.moves._move import Move, sweep
from scfg_sampler.sampling.prior import BaseMeasure, Prior
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.shares import work_bounds
from scfg_sampler.sampling.snapshot import Snapshot

# Python sees Ctrl-C only between calls into the core, so each is sized to take about this long.
_SECONDS_PER_CALL = 0.02
_MOST_SENTENCES_PER_CALL = 256


class Chain:
    """A Markov chain over derivations, which starts with every node cut, or from `snapshot`.

    Threads may share it: a call waits until the one under way, such as a sweep, has ended.

    With several `ranks`, each makes a chain of its own share of the corpus, and all sweep
    together. Between sweeps, the counts and the likelihood are those of the whole corpus.
    """

    @takes(Settings)
    def __init__(
        self,
        corpus: Corpus,
        settings: Settings | None = None,
        snapshot: Snapshot | None = None,
        ranks: Ranks | None = None,
        prior: Prior | BaseMeasure | None = None,
        **options: Unpack[keywords.Settings],
    ) -> None:
        check_corpus(corpus)
        if not len(corpus):
            raise ValueError("a chain needs a corpus of one pair or more")
        self._corpus = corpus
        self._settings = settings = Settings.of(settings, options)
        self.ranks = ranks = ranks or Ranks()
        self.bytes_sent = 0
        self._lock, self._is_sound = threading.RLock(), True
        base = prior if isinstance(prior, BaseMeasure) else BaseMeasure.of(corpus, settings, prior)
        base.check(corpus)
        self.acceptance = 0.0
        """The share of the last sweep's block proposals that were accepted, or 0."""
        with self._changing():
            if snapshot is None:
                self.iteration, forests = 0, Decompositions(corpus)
                derivations = Derivations.start(forests, settings.max_span, self._bit_generator(0))
            else:
                check_type("snapshot", snapshot, Snapshot)
                derivations = _restored(snapshot, corpus, settings.max_span)
                self.iteration = int(snapshot.iteration)
            moves = moves_of(settings.schedule, settings.model, 1)
            self.state = State(
                derivations,
                RuleHasher(corpus, base.source, base.target),
                MODELS[settings.model](settings, base),
                is_indexed=any(move.uses_root_index for move in moves),
                n_ranks=ranks.size,
            )
            if snapshot is not None:
                model = self.state.model
                model.alpha, model.discount = snapshot.alpha, snapshot.discount
            self._made: dict[type[Move], Move] = {}
            self._plan()
            self._bounds = work_bounds(corpus, settings.exchanges if ranks.size > 1 else 1)
            self.exchange()
            self.state.prepare()

    @property
    def corpus(self) -> Corpus:
        return self._corpus

    @property
    def settings(self) -> Settings:
        return self._settings

    def __repr__(self) -> str:
        return (
            f"<Chain of {len(self.corpus):,} pairs at iteration {self.iteration:,}: "
            f"{self.rule_tokens:,} uses of {self.rule_types:,} rules>"
        )

    def sweep(self, should_stop: Callable[[], bool] = lambda: False, first: int = 0) -> bool:
        """Visits every node of each sentence from `first` on, and tells if it got to the end.

        It ends between two sentences at Ctrl-C, or once `should_stop()` is true on any rank. The
        chain can then sweep again, and the broken sweep does not count in `iteration`.
        """
        with self._changing():
            return self._sweep(should_stop, max(first, 0))

    def _sweep(self, should_stop: Callable[[], bool], first: int) -> bool:
        bits, model = self._bit_generator(self.iteration + 1), self.state.model
        model.beta, model.word_share = self.settings.annealing(self.iteration + 1)
        try:
            for start, end in pairwise(self._bounds):
                is_whole = self._visit(max(start, first), end, bits, should_stop)
                self.exchange()
                if not all(self.ranks.all_gather(is_whole)):
                    return False
            for name in INFERRED[self.settings.infer]:
                if self.ranks.rank == 0:
                    resample(self.state, name, np.random.Generator(bits))
                setattr(model, name, self.ranks.all_gather(getattr(model, name))[0])
            n_proposed = sum(move.n_proposed for move in self.moves)
            self.acceptance = sum(move.n_accepted for move in self.moves) / max(n_proposed, 1)
            self.iteration += 1
            self._plan()
        finally:
            model.beta, model.word_share = Annealing()
            self.state.prepare()
        return True

    def _plan(self) -> None:
        """Sets `moves` to those of the next sweep."""
        kinds = moves_of(self.settings.schedule, self.settings.model, self.iteration + 1)
        self._made |= {kind: kind(self.state) for kind in kinds if kind not in self._made}
        self.moves = tuple(self._made[kind] for kind in kinds)

    def exchange(self) -> None:
        """Brings the counts of all ranks up to date."""
        if self.ranks.size > 1:
            with self._changing():
                changes = take_changes(self.state)
                self.bytes_sent += len(changes)
                for piece in self.ranks.exchange(changes, CHANGE_BYTES):
                    apply_changes(self.state, piece)

    def log_likelihood(self) -> float:
        """The natural log of the joint probability of the present rules."""
        with self._reading():
            return self.state.log_likelihood()

    @property
    def rule_tokens(self) -> int:
        """The number of uses of rules."""
        with self._reading():
            return self.state.model.n_tokens

    @property
    def rule_types(self) -> int:
        """The number of distinct rules in use."""
        with self._reading():
            return self.state.model.n_types

    def snapshot(self) -> Snapshot:
        with self._reading():
            model, arrays = self.state.model, self.state.derivations.snapshot()
            return Snapshot(self.iteration, model.alpha, model.discount, *arrays)

    def derivation(self, sentence: int) -> Derivation:
        """The present derivation of `corpus[sentence]`."""
        with self._reading():
            return read_derivation(self.corpus, self.state.derivations, sentence)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._lock:
            if not self._is_sound:
                raise RuntimeError("this chain ran out of memory within a move. Start another.")
            yield

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._reading(), explaining_memory("sampling", "Use fewer pairs or more MPI nodes"):
            try:
                yield
            except MemoryError:
                self._is_sound = False
                raise

    def _visit(
        self, first: int, end: int, bits: np.random.BitGenerator, should_stop: Callable[[], bool]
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

    def _bit_generator(self, iteration: int) -> np.random.BitGenerator:
        # A stream for each sweep, so that a snapshot needs no generator state.
        key = (iteration, self.ranks.rank)
        return np.random.SFC64(np.random.SeedSequence(self.settings.seed, spawn_key=key))


def _restored(snapshot: Snapshot, corpus: Corpus, max_span: int) -> Derivations:
    try:
        return snapshot.restore(corpus, max_span)
    except ValueError as error:
        raise InputError(
            f"the checkpoint is damaged or another run's: {error}. Put back a good copy, or "
            "sample again."
        ) from None


def read_derivation(corpus: Corpus, derivations: Derivations, sentence: int) -> Derivation:
    nodes = derivations.bracketing(sentence)
    return Derivation(corpus[sentence], ((Node(*span), is_cut) for _, span, is_cut in nodes))
