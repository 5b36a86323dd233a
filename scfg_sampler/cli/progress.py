"""The progress bar of a sampling run."""

import sys
from typing import TYPE_CHECKING, Never

from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.trace import TraceRow

if TYPE_CHECKING:
    from tqdm import tqdm

_LAYOUT = "{percentage:3.0f}%|{bar}| sweep {n}/{total}, {remaining} left{postfix}"


class Progress:
    def __init__(self) -> None:
        self._bar: tqdm[Never] | None = None

    def show(self, chain: Chain, row: TraceRow) -> None:
        status = f"log-likelihood {row.log_likelihood:,.1f}"
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                total=chain.settings.iters,
                initial=row.iteration,
                bar_format=_LAYOUT,
                # A log file wants few lines.
                mininterval=0.1 if sys.stderr.isatty() else 10,
            )
        self._bar.set_postfix_str(status, refresh=False)
        self._bar.update(row.iteration - self._bar.n)
        if row.iteration == chain.settings.iters:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
