"""One rank's part in a sampling run: its chains, when they are saved, and its share of the grammar.

Every rank runs `Job`, so each message between ranks is written once. Rank 0 also has a `Root`.
"""

import time
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from typing import NamedTuple

from scfg_sampler.base.resources import available_cores
from scfg_sampler.base.signals import deferred_signals
from scfg_sampler.base.threads import thread_map
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.average import Average, grammar_of
from scfg_sampler.grammar.cdec import gzipped_cdec
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.grammar.grammar import Grammar, derived
from scfg_sampler.grammar.sharing import joined
from scfg_sampler.pipeline.run.checkpoint import Checkpoint
from scfg_sampler.pipeline.run.root import Root
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.history import History, pack, part_of, stride
from scfg_sampler.sampling.prior import BaseMeasure
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.shares import work_bounds
from scfg_sampler.sampling.snapshot import Snapshot

_LONG_SWEEP_SECONDS = 0.5
"""A signal waits for a shorter sweep to end. A longer one is dropped, so it needs a snapshot."""


class Share(NamedTuple):
    """Rank 0's message to each rank at the start."""

    first: int
    last: int
    """Its pairs are those from `first` up to this."""
    base: BaseMeasure
    settings: Settings
    snapshots: list[Snapshot]
    histories: list[History]
    """These two are empty in a new run."""
    tables: list[CountTable]
    is_saved: bool


class Vote(NamedTuple):
    """Each rank's message to all, before each sweep."""

    signal_number: int
    """Of a signal that the rank has received, or 0."""
    is_checkpoint_due: bool
    is_sweep_long: bool
    """In these two, only rank 0 is heeded."""


class Ending(NamedTuple):
    """What rank 0 gathers from all after the last sweep."""

    snapshots: list[Snapshot]
    grammar: Grammar


def share_out(
    corpus: Corpus, settings: Settings, kept: Checkpoint, n_ranks: int, is_saved: bool
) -> Callable[[int], Share]:
    """Makes each rank's share on request. The checkpoint may come from any number of ranks."""
    bounds, base = work_bounds(corpus, n_ranks), kept.prior or BaseMeasure.of(corpus, settings)

    def share(rank: int) -> Share:
        first, last = bounds[rank : rank + 2]
        return Share(
            first,
            last,
            base,
            settings,
            [snapshot.part(first, last) for snapshot in kept.snapshots],
            [
                {i: part_of(state, present, first, last) for i, state in history.items()}
                for present, history in zip(kept.snapshots, kept.histories, strict=False)
            ],
            kept.tables[rank::n_ranks],
            is_saved,
        )

    return share


def run_job(
    ranks: Ranks,
    corpus: Corpus | None = None,
    shares: Callable[[int], Share] | None = None,
    root: Root | None = None,
) -> Ending | int:
    """Runs to the end, or gives the signal that stopped it. Only rank 0 gives the rest."""
    job = Job(ranks, ranks.broadcast(corpus), ranks.scatter(shares), root)
    return job.sweep() or job.end()


class Job:
    def __init__(self, ranks: Ranks, corpus: Corpus, share: Share, root: Root | None) -> None:
        self._ranks, self._root, self._is_saved = ranks, root, share.is_saved
        self._corpus, self._settings = corpus, share.settings
        own, settings = corpus.part(share.first, share.last), share.settings
        self._chains = [
            Chain(own, settings.of_chain(number), snapshot, ranks, share.base)
            for number, snapshot in enumerate(share.snapshots or [None] * settings.chains)
        ]
        self._average = Average(own, settings)
        for table in share.tables:
            self._average.counts.update(table)
        for number, history in enumerate(share.histories):
            self._average.catch_up(history, self._chains[number].state.derivations, number)
        if not share.snapshots:
            self._observe()

    def sweep(self) -> int:
        """Sweeps to the end and returns 0, or stops early and returns the signal that asked."""
        chains, root, seconds = self._chains, self._root, 0.0
        # Ranks must make their calls to each other in one order, so they use no threads.
        n_threads = min(len(chains), available_cores()) if self._ranks.size == 1 else 1
        with deferred_signals(self._is_saved) as received, thread_map(n_threads) as each:
            while True:
                if root:
                    root.observe(chains, seconds)
                is_due = bool(root and root.checkpoint_timer.is_due())
                vote = self._vote(received, is_due, not 0 < seconds < _LONG_SWEEP_SECONDS)
                is_done = chains[0].iteration == chains[0].settings.iters
                stop = 0 if is_done else vote.signal_number
                if self._is_saved and (is_done or stop or vote.is_checkpoint_due):
                    self._save(self._snapshots())
                if is_done or stop:
                    return stop
                before = self._snapshots() if self._is_saved and vote.is_sweep_long else None
                start = time.perf_counter()
                should_stop = (lambda: bool(received)) if before else (lambda: False)
                if not all(each(methodcaller("sweep", should_stop), chains)) and before:
                    self._save(before)
                    return self._vote(received).signal_number
                seconds = time.perf_counter() - start
                self._observe()

    def end(self) -> Ending:
        """On rank 0, the states and the grammar of all ranks. It writes the grammar's text."""
        snapshots = list(map(self._gather_snapshot, self._snapshots()))
        for number in range(len(self._chains)):
            self._average.close(
                self._chains[number].state.derivations, self._settings.iters, number
            )
        counts, n_samples = self._average.counts, self._average.n_samples
        # Each stage lets go of the one before it, which halves the peak memory.
        del self._chains, self._average
        grammar = grammar_of(counts, self._corpus, n_samples, self._settings, ranks=self._ranks)
        if self._is_saved:
            # Made before the gathering, which would have the ranks make theirs in turn.
            texts = list(self._ranks.gather([gzipped_cdec(grammar)].pop))
            if self._root:
                self._root.write_text(texts)
            del texts
        # All ranks have the vocabularies.
        sent = grammar if self._root else derived(grammar, source_words=[], target_words=[])
        return Ending(snapshots, joined(list(self._ranks.gather(lambda: sent)) or [grammar]))

    def _observe(self) -> None:
        iteration = self._chains[0].iteration
        step, before = (
            stride(i, len(self._corpus.source.values)) for i in (iteration, iteration - 1)
        )

        def is_kept(iteration: int) -> bool:
            return iteration % step == 0 or self._average.is_due(iteration)

        for number, chain in enumerate(self._chains if is_kept(iteration) else []):
            if self._average.is_due(iteration):
                self._average.count(chain.state.derivations, iteration, number)
            _, splits, cuts = chain.state.derivations.snapshot()
            state = b"".join(self._ranks.gather(partial(pack, splits, cuts)))
            if self._root:
                self._root.kept.histories[number][iteration] = state
        if self._root and step > before:
            self._root.forget(is_kept)

    def _vote(self, signals: list[int], is_due: bool = False, is_long: bool = False) -> Vote:
        """Rank 0's vote, with a signal that any rank has received."""
        votes = self._ranks.all_gather(Vote(max(signals, default=0), is_due, is_long))
        return votes[0]._replace(signal_number=max(vote.signal_number for vote in votes))

    def _snapshots(self) -> list[Snapshot]:
        return [chain.snapshot() for chain in self._chains]

    def _save(self, own: list[Snapshot]) -> None:
        snapshots = list(map(self._gather_snapshot, own))
        if self._root:
            self._root.save(snapshots)

    def _gather_snapshot(self, own: Snapshot) -> Snapshot:
        return own.followed_by(list(self._ranks.gather(lambda: own))[1:])
