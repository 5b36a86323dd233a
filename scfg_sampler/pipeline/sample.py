"""A sampling run: corpus in, grammar and trace out."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.average import Average
from scfg_sampler.grammar.cdec import write_cdec
from scfg_sampler.grammar.features import score_rules
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.pipeline.archive import Checkpoint, save_checkpoint
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.pipeline.opening import resume_run, start_run
from scfg_sampler.report.convergence import plot_convergence
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.trace import TraceRow, write_trace

Callback = Callable[[Chain, TraceRow], object]


@dataclass(frozen=True)
class Run:
    settings: Settings
    grammar: Grammar
    trace: list[TraceRow] = field(repr=False)
    folder: Path | None


def sample(
    corpus: Corpus,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_iteration: Callback | None = None,
    **options: Any,
) -> Run:
    """Samples a grammar from `corpus`. The `options` are the fields of `Settings`.

    With `out`, it writes a run folder there, and never over another run unless asked to `resume`
    or `overwrite` it. `on_iteration(chain, row)` is called for the first state and each later one.
    """
    settings = Settings(**options)
    if resume and overwrite:
        raise InputError("--resume keeps a run and --overwrite replaces it: give only one")
    if out is None:
        if resume:
            raise InputError("--resume needs --out, the folder of the run to continue")
        return _Job(corpus, settings, None).finish(on_iteration)

    folder = RunFolder(out)
    with folder.locked():
        if resume and folder.record.exists():
            job = _Job(corpus, *resume_run(folder, corpus, options), folder)
        else:
            start_run(folder, corpus, settings, overwrite)
            job = _Job(corpus, settings, None, folder)
        run = job.finish(on_iteration)
        write_cdec(run.grammar, folder.grammar)
        title = (
            f"{run.settings.schedule} schedule, {run.settings.model} model, {len(corpus):,} pairs"
        )
        plot_convergence(run.trace, title, folder.plot)
        folder.write_record(corpus, run.settings, len(run.grammar))
    return run


class _Job:
    """A chain with its running average and its trace."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        checkpoint: Checkpoint | None,
        folder: RunFolder | None = None,
    ) -> None:
        self.folder = folder
        self.chain = Chain(corpus, settings, checkpoint.snapshot if checkpoint else None)
        self.average = Average(corpus, settings)
        self.trace = checkpoint.trace if checkpoint else []
        if checkpoint:
            self.average.counts.update(checkpoint.table)
        else:
            self._observe(0.0)

    def finish(self, on_iteration: Callback | None) -> Run:
        corpus, settings = self.chain.corpus, self.chain.settings
        while True:
            if on_iteration:
                on_iteration(self.chain, self.trace[-1])
            if self.chain.iteration == settings.iters:
                break
            start = time.perf_counter()
            self.chain.sweep()
            self._observe(self.trace[-1].seconds + time.perf_counter() - start)
        self._save()

        # Each stage lets go of the one before it, which halves the peak memory.
        n_samples = self.average.close(self.chain.state.derivations, settings.iters)
        del self.chain
        table = self.average.counts.table()
        del self.average
        grammar = score_rules(table, corpus, n_samples)
        return Run(settings, grammar, self.trace, self.folder.path if self.folder else None)

    def _observe(self, seconds: float) -> None:
        chain = self.chain
        self.average.observe(chain.state.derivations, chain.iteration)
        self.trace.append(
            TraceRow(
                chain.iteration,
                chain.log_likelihood(),
                chain.rule_tokens,
                chain.rule_types,
                seconds,
            )
        )

    def _save(self) -> None:
        if self.folder:
            checkpoint = Checkpoint(self.chain.snapshot(), self.average.counts.table(), self.trace)
            save_checkpoint(checkpoint, self.folder.checkpoint)
            write_trace(self.trace, self.folder.trace)
