"""Progress bars: of sampling, of aligning and of neural training."""

import sys
from typing import TYPE_CHECKING, Never

from scfg_sampler.cli.common import notice

if TYPE_CHECKING:
    from tqdm import tqdm

    from scfg_sampler.neural.training import Epoch, Progress
    from scfg_sampler.sampling.chain import Chain
    from scfg_sampler.sampling.trace import TraceRow


class _Bar:
    """Appears with the first report, so not at all if the work is reused, and goes at the last."""

    def __init__(self) -> None:
        self._bar: tqdm[Never] | None = None

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _report(self, done: int, total: int, what: str, status: str = "") -> None:
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                total=total,
                initial=done,
                bar_format="{percentage:3.0f}%|{bar}| " + what + ", {remaining} left{postfix}",
                # A log file wants few lines.
                mininterval=0.1 if sys.stderr.isatty() else 10,
            )
        self._bar.set_postfix_str(status, refresh=False)
        self._bar.update(done - self._bar.n)
        if done == total:
            self.close()


class SamplingBar(_Bar):
    def show(self, chain: "Chain", row: "TraceRow") -> None:
        status = f"log-likelihood {row.log_likelihood:,.1f}"
        self._report(row.iteration, chain.settings.iters, "sweep {n}/{total}", status)


class AligningBar(_Bar):
    def show(self, done: int, total: int) -> None:
        self._report(done, total, "aligning")


class TrainingBar(_Bar):
    def show(self, progress: "Progress", n_batches: int) -> None:
        what = f"epoch {len(progress.epochs) + 1}, batch {{n}}/{{total}}"
        self._report(progress.batches_done, n_batches, what)

    def show_epoch(self, epoch: "Epoch") -> None:
        notice(
            f"Epoch {epoch.epoch}: training loss {epoch.train_loss:.3f}, "
            f"dev perplexity {epoch.dev_perplexity:,.2f}."
        )
