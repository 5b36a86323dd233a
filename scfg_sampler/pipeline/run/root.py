"""What rank 0 alone keeps of a run: the traces and the past states. It sends no message."""

import time
from collections.abc import Callable, Sequence

from scfg_sampler.folders.run import RunFolder
from scfg_sampler.pipeline.run.checkpoint import Checkpoint, save_checkpoint
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.snapshot import Snapshot
from scfg_sampler.sampling.trace import TraceRow, write_traces
from scfg_sampler.storage.outputs import replacing

Callback = Callable[[Chain, TraceRow], object]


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
    """Adds to the traces and histories of `kept`, and writes the files."""

    def __init__(
        self,
        kept: Checkpoint,
        folder: RunFolder | None,
        checkpoint_every: float | None,
        on_iteration: Callback | None,
    ) -> None:
        self.kept, self._folder, self._on_iteration = kept, folder, on_iteration
        self.checkpoint_timer, self._trace_timer = Timer(checkpoint_every, 5), Timer(None, 1)

    def observe(self, chains: Sequence[Chain], seconds: float) -> None:
        """Is called for each iteration, with the time of the sweeps that led to it."""
        traces = self.kept.traces
        for chain, trace in zip(chains, traces, strict=True):
            if len(trace) == chain.iteration:
                model, total = chain.state.model, trace[-1].seconds + seconds if trace else 0.0
                figures = chain.log_likelihood(), chain.rule_tokens, chain.rule_types, total
                trace.append(
                    TraceRow(len(trace), *figures, chain.acceptance, model.alpha, model.discount)
                )
        if self._on_iteration:
            self._on_iteration(chains[0], traces[0][-1])
        if self._folder and self._trace_timer.is_due():
            start = time.monotonic()
            write_traces(traces, self._folder.trace)
            self._trace_timer.restart(start)

    def forget(self, is_kept: Callable[[int], bool]) -> None:
        for history in self.kept.histories:
            for iteration in [each for each in history if not is_kept(each)]:
                del history[iteration]

    def save(self, snapshots: list[Snapshot]) -> None:
        assert self._folder is not None
        start = time.monotonic()
        save_checkpoint(self.kept._replace(snapshots=snapshots), self._folder.checkpoint)
        write_traces(self.kept.traces, self._folder.trace)
        self.checkpoint_timer.restart(start)

    def write_text(self, parts: list[bytes]) -> None:
        """Of the grammar, already compressed."""
        assert self._folder is not None
        with replacing(self._folder.grammar) as stream:
            stream.writelines(parts)
