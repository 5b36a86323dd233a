"""Progress bars: of sampling, aligning, an experiment and neural training."""

import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING, Never

from scfg_sampler.cli.common import notice

if TYPE_CHECKING:
    from tqdm import tqdm

    from scfg_sampler.neural.training import Epoch, Progress
    from scfg_sampler.sampling.chain import Chain
    from scfg_sampler.sampling.trace import TraceRow

_LOG_SECONDS = 10


class _Bar:
    """A bar on a terminal, and in a log a plain line now and then.

    It appears with the first report, so not at all if the work is reused, and ends at the last.
    """

    def __init__(self) -> None:
        self._bar: tqdm[Never] | None = None
        self._first: tuple[float, float] | None = None
        """In a log: the time of the first report, and how much was done then."""
        self._logged_at = 0.0

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = self._first = None

    def notice(self, message: str) -> None:
        """Prints a line above the bar."""
        if self._bar is None:
            notice(message)
        else:
            self._bar.write(message, sys.stderr)

    def _report(self, done: float, total: float, what: str, status: str = "") -> None:
        (self._draw if sys.stderr.isatty() else self._log)(done, total, what, status)
        if done == total:
            self.close()

    def _draw(self, done: float, total: float, what: str, status: str) -> None:
        if self._bar is None:
            from tqdm import tqdm

            layout = "{percentage:3.0f}%|{bar}| {desc}, {remaining} left{postfix}"
            self._bar = tqdm(
                desc=what, total=total, initial=done, bar_format=layout, smoothing=0, miniters=0
            )
        self._bar.total, self._bar.desc = total, what
        self._bar.set_postfix_str(status, refresh=False)
        self._bar.update(done - self._bar.n)

    def _log(self, done: float, total: float, what: str, status: str) -> None:
        now = time.monotonic()
        if self._first is None:
            self._first, self._logged_at = (now, done), now
        if done < total and now < self._logged_at + _LOG_SECONDS:
            return
        self._logged_at = now
        start, done_then = self._first
        left = timedelta(seconds=round((now - start) * (total - done) / max(done - done_then, 1)))
        parts = [f"{what} ({done / max(total, 1):.0%})", f"{left} left"]
        notice(", ".join(filter(None, [*parts, status])))


class SamplingBar(_Bar):
    def show(self, chain: Chain, row: TraceRow) -> None:
        iters = chain.settings.iters
        status = f"log-likelihood {row.log_likelihood:,.1f}"
        self._report(row.iteration, iters, f"sweep {row.iteration}/{iters}", status)


class AligningBar(_Bar):
    def show(self, done: int, total: int) -> None:
        self._report(done, total, "aligning")


class ExperimentBar(_Bar):
    def show(self, done: float, total: float, stage: str) -> None:
        self._report(done, total, stage)


class TrainingBar(_Bar):
    def show(self, progress: Progress, n_batches: int) -> None:
        what = f"epoch {len(progress.epochs) + 1}, batch {progress.batches_done}/{n_batches}"
        self._report(progress.batches_done, n_batches, what)

    def show_epoch(self, epoch: Epoch) -> None:
        notice(
            f"Epoch {epoch.epoch}: training loss {epoch.train_loss:.3f}, "
            f"dev perplexity {epoch.dev_perplexity:,.2f}."
        )
