"""One rank's part in a sampling run: its chain, its sums of rule counts, and when it saves them.

Every rank runs `Job`, so each message between ranks is written once. Rank 0 also has a `Root`,
which keeps the trace and writes the files.
"""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scfg_sampler.base.signals import deferred_signals
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar._rule_counts import RuleCounts
from scfg_sampler.grammar.average import Average
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.pipeline.run.checkpoint import Checkpoint, save_checkpoint
from scfg_sampler.sampling.chain import Chain, CorpusCounts
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.shares import work_bounds
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.sampling.trace import TraceRow, write_trace

Callback = Callable[[Chain, TraceRow], object]

_LONG_SWEEP_SECONDS = 0.5
"""A signal waits for a shorter sweep to end. A longer one is dropped, so it needs a snapshot."""


class Share(NamedTuple):
    """Rank 0's message to each rank at the start."""

    corpus: Corpus
    corpus_counts: CorpusCounts
    settings: Settings
    snapshot: Snapshot | None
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

    snapshot: Snapshot
    counts: RuleCounts
    n_samples: int


def share_out(
    corpus: Corpus, settings: Settings, checkpoint: Checkpoint | None, n_ranks: int, is_saved: bool
) -> Callable[[int], Share]:
    """Makes each rank's share on request. The checkpoint may come from any number of ranks."""
    bounds, corpus_counts = work_bounds(corpus, n_ranks), CorpusCounts.of(corpus)

    def share(rank: int) -> Share:
        first, last = bounds[rank : rank + 2]
        return Share(
            corpus.part(first, last),
            corpus_counts,
            settings,
            checkpoint.snapshot.part(first, last) if checkpoint else None,
            checkpoint.tables[rank::n_ranks] if checkpoint else [],
            is_saved,
        )

    return share


def run_job(
    ranks: Ranks, shares: Callable[[int], Share] | None = None, root: Root | None = None
) -> Ending | int:
    """Runs to the end, or gives the signal that stopped it. Rank 0 has `shares` and `root`."""
    job = Job(ranks, ranks.scatter(shares), root)
    del shares  # it holds the checkpoint
    return job.sweep() or job.end()


class Timer:
    """Says when to repeat a chore: every `seconds`, or so that it takes a fiftieth of the time."""

    def __init__(self, seconds: float | None, shortest: float) -> None:
        self._seconds, self._shortest = seconds, shortest
        self.restart(time.monotonic())

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def restart(self, chore_start: float) -> None:
        now = time.monotonic()
        automatic = max(self._shortest, 50 * (now - chore_start))
        self._due = now + (automatic if self._seconds is None else self._seconds)


class Root:
    """Keeps the trace and writes the files. It sends no message."""

    def __init__(
        self,
        trace: list[TraceRow],
        folder: RunFolder | None,
        checkpoint_every: float | None,
        on_iteration: Callback | None,
    ) -> None:
        self.trace, self._folder, self._on_iteration = trace, folder, on_iteration
        self.checkpoint_timer, self._trace_timer = Timer(checkpoint_every, 5), Timer(None, 1)

    def observe(self, chain: Chain, seconds: float) -> None:
        """Is called for each state, with the time of the sweep that led to it."""
        trace = self.trace
        if len(trace) == chain.iteration:
            total = trace[-1].seconds + seconds if trace else 0.0
            counts = chain.rule_tokens, chain.rule_types
            n_proposed = sum(move.n_proposed for move in chain.moves)
            rate = sum(move.n_accepted for move in chain.moves) / max(n_proposed, 1)
            figures = chain.iteration, chain.log_likelihood(), *counts, total, rate
            trace.append(TraceRow(*figures, chain.state.model.alpha, chain.state.model.discount))
        if self._on_iteration:
            self._on_iteration(chain, trace[-1])
        if self._folder and self._trace_timer.is_due():
            start = time.monotonic()
            write_trace(trace, self._folder.trace)
            self._trace_timer.restart(start)

    def save(self, snapshot: Snapshot, counts: Iterable[Iterable[object]]) -> None:
        assert self._folder is not None
        start = time.monotonic()
        save_checkpoint(snapshot, counts, self.trace, self._folder.checkpoint)
        write_trace(self.trace, self._folder.trace)
        self.checkpoint_timer.restart(start)


class Job:
    def __init__(self, ranks: Ranks, share: Share, root: Root | None) -> None:
        self._ranks, self._root, self._is_saved = ranks, root, share.is_saved
        self._chain = Chain(
            share.corpus, share.settings, share.snapshot, ranks, share.corpus_counts
        )
        self._average = Average(share.corpus, share.settings)
        for table in share.tables:
            self._average.counts.update(table)
        if share.snapshot is None:
            self._average.observe(self._chain.state.derivations, 0)

    def sweep(self) -> int:
        """Sweeps to the end and returns 0, or stops early and returns the signal that asked."""
        chain, root, seconds = self._chain, self._root, 0.0
        with deferred_signals(self._is_saved) as received:
            while True:
                if root:
                    root.observe(chain, seconds)
                is_due = bool(root and root.checkpoint_timer.is_due())
                vote = self._vote(received, is_due, not 0 < seconds < _LONG_SWEEP_SECONDS)
                is_done = chain.iteration == chain.settings.iters
                stop = 0 if is_done else vote.signal_number
                if self._is_saved and (is_done or stop or vote.is_checkpoint_due):
                    self._save(chain.snapshot())
                if is_done or stop:
                    return stop
                before = chain.snapshot() if self._is_saved and vote.is_sweep_long else None
                start = time.perf_counter()
                if before is None:
                    chain.sweep()
                elif not chain.sweep(lambda: bool(received)):
                    self._save(before)
                    return self._vote(received).signal_number
                seconds = time.perf_counter() - start
                self._average.observe(chain.state.derivations, chain.iteration)

    def end(self) -> Ending:
        """On rank 0, the state and the counts of all ranks."""
        snapshot = self._gather_snapshot(self._chain.snapshot())
        n_samples = self._average.close(self._chain.state.derivations, self._chain.iteration)
        counts = self._average.counts
        # Each stage lets go of the one before it, which halves the peak memory.
        del self._chain, self._average
        for table in self._ranks.gather(RuleCounts().drain if self._root else counts.drain):
            counts.update(table)
            del table
        return Ending(snapshot, counts, n_samples)

    def _vote(self, signals: list[int], is_due: bool = False, is_long: bool = False) -> Vote:
        """Rank 0's vote, with a signal that any rank has received."""
        votes = self._ranks.all_gather(Vote(max(signals, default=0), is_due, is_long))
        return votes[0]._replace(signal_number=max(vote.signal_number for vote in votes))

    def _save(self, own: Snapshot) -> None:
        snapshot, parts = self._gather_snapshot(own), self._average.counts.parts()
        # For each field of a `CountTable`, that of each rank. A rank sends as it is iterated.
        counts = (self._ranks.gather(parts.__next__) for _ in CountTable._fields)
        if self._root:
            self._root.save(snapshot, counts)
        for unsent in counts:
            list(unsent)

    def _gather_snapshot(self, own: Snapshot) -> Snapshot:
        return own.followed_by(list(self._ranks.gather(lambda: own))[1:])
