"""One rank's part in a sampling run: its chain, its sums of rule counts, and when it saves them."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scfg_sampler.base.signals import deferred_signals
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar._rule_counts import CountTable, RuleCounts
from scfg_sampler.grammar.average import Average
from scfg_sampler.pipeline.archive import Checkpoint, save_checkpoint
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.sampling.chain import Chain, CorpusCounts, Snapshot
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.shares import work_bounds
from scfg_sampler.sampling.trace import TraceRow, write_trace

Callback = Callable[[Chain, TraceRow], object]

_LONG_SWEEP_SECONDS = 0.5
"""A shorter sweep is finished after a signal. That spares it a snapshot to go back to."""


class Share(NamedTuple):
    """What a rank starts from."""

    corpus: Corpus
    corpus_counts: CorpusCounts
    settings: Settings
    snapshot: Snapshot | None
    tables: list[CountTable]
    is_saved: bool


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


class Job:
    """Follows the root's word on when to save and when to stop."""

    def __init__(self, ranks: Ranks, share: Share) -> None:
        self.ranks, self.settings, self.is_saved = ranks, share.settings, share.is_saved
        self.chain = Chain(share.corpus, share.settings, share.snapshot, ranks, share.corpus_counts)
        self.average = Average(share.corpus, share.settings)
        for table in share.tables:
            self.average.counts.update(table)
        if share.snapshot is None:
            self.average.observe(self.chain.state.derivations, 0)

    def run(self) -> int:
        """Sweeps to the end and returns 0, or stops early and returns the signal that asked."""
        seconds = 0.0
        with deferred_signals(self.is_saved) as received:
            while True:
                wants_checkpoint = self.report(seconds)
                is_done = self.chain.iteration == self.settings.iters
                is_long = not 0 < seconds < _LONG_SWEEP_SECONDS
                votes = self.ranks.all_gather((max(received, default=0), wants_checkpoint, is_long))
                stop = 0 if is_done else max(number for number, _, _ in votes)
                if self.is_saved and (is_done or stop or votes[0][1]):
                    self.save(self.chain.snapshot())
                if is_done or stop:
                    return stop
                before = self.chain.snapshot() if self.is_saved and votes[0][2] else None
                start = time.perf_counter()
                if before is None:
                    self.chain.sweep()
                elif not self.chain.sweep(lambda: bool(received)):
                    self.save(before)
                    return max(self.ranks.all_gather(max(received, default=0)))
                seconds = time.perf_counter() - start
                self.average.observe(self.chain.state.derivations, self.chain.iteration)

    def report(self, seconds: float) -> bool:
        """Called for each state, with its sweep's time. Returns whether a checkpoint is due."""
        return False

    def save(self, snapshot: Snapshot) -> None:
        self.whole_snapshot(snapshot)
        for parts in self.gather_counts():
            list(parts)

    def gather_counts(self) -> Iterator[Iterator[object]]:
        """For each field of a `CountTable`, that of each rank. Each must be used up in turn."""
        own = self.average.counts.parts()
        return (self.ranks.gather(own.__next__) for _ in CountTable._fields)

    def whole_snapshot(self, own: Snapshot) -> Snapshot:
        """On the root, that of all ranks."""
        return own.followed_by(list(self.ranks.gather(lambda: own))[1:])

    def total_counts(self) -> tuple[RuleCounts, int]:
        """Ends the job. On the root, the counts of all ranks, and the number of samples."""
        n_samples = self.average.close(self.chain.state.derivations, self.chain.iteration)
        counts = self.average.counts
        # Each stage lets go of the one before it, which halves the peak memory.
        del self.chain, self.average
        for table in self.ranks.gather(counts.drain if self.ranks.rank else RuleCounts().drain):
            counts.update(table)
            del table
        return counts, n_samples


class RootJob(Job):
    """Also keeps the trace and writes the files."""

    def __init__(
        self,
        ranks: Ranks,
        share: Share,
        trace: list[TraceRow],
        folder: RunFolder | None,
        checkpoint_every: float | None,
        on_iteration: Callback | None,
    ) -> None:
        super().__init__(ranks, share)
        self.trace, self.folder, self.on_iteration = trace, folder, on_iteration
        self.checkpoint_timer, self.trace_timer = Timer(checkpoint_every, 5), Timer(None, 1)

    def report(self, seconds: float) -> bool:
        chain, trace = self.chain, self.trace
        if len(trace) == chain.iteration:
            total = trace[-1].seconds + seconds if trace else 0.0
            counts = chain.rule_tokens, chain.rule_types
            n_proposed = sum(move.n_proposed for move in chain.moves)
            rate = sum(move.n_accepted for move in chain.moves) / max(n_proposed, 1)
            figures = chain.iteration, chain.log_likelihood(), *counts, total, rate
            trace.append(TraceRow(*figures, chain.state.model.alpha, chain.state.model.discount))
        if self.on_iteration:
            self.on_iteration(chain, trace[-1])
        if self.folder and self.trace_timer.is_due():
            start = time.monotonic()
            write_trace(trace, self.folder.trace)
            self.trace_timer.restart(start)
        return self.checkpoint_timer.is_due()

    def save(self, snapshot: Snapshot) -> None:
        assert self.folder is not None
        start = time.monotonic()
        snapshot = self.whole_snapshot(snapshot)
        save_checkpoint(snapshot, self.gather_counts(), self.trace, self.folder.checkpoint)
        write_trace(self.trace, self.folder.trace)
        self.checkpoint_timer.restart(start)


def assist(ranks: Ranks) -> None:
    """What each rank but the root does."""
    job = Job(ranks, ranks.scatter(None))
    if not job.run():
        job.whole_snapshot(job.chain.snapshot())
        job.total_counts()
