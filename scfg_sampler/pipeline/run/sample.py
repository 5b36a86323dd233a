"""A sampling run: corpus in, grammar and trace out."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from shlex import quote
from typing import Any

from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.signals import Stopped
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.grammar.average import grammar_of
from scfg_sampler.grammar.cdec import write_cdec
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import save_grammar
from scfg_sampler.pipeline.folder import RunFolder, locked
from scfg_sampler.pipeline.run.job import Callback, RootJob, assist, share_out
from scfg_sampler.pipeline.run.opening import resume_run, start_run
from scfg_sampler.report.convergence import plot_convergence
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.trace import TraceRow


@dataclass(frozen=True)
class Run:
    settings: Settings
    grammar: Grammar
    trace: list[TraceRow] = field(repr=False)
    folder: Path | None
    derivations: Sample = field(repr=False)
    """Those of the last iteration."""

    def _repr_html_(self) -> str:
        return self.grammar._repr_html_()


def sample(
    corpus: Corpus,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    checkpoint_every: float | None = None,
    ranks: Ranks | None = None,
    on_iteration: Callback | None = None,
    **options: Any,
) -> Run:
    """Samples a grammar from `corpus`. The `options` are the fields of `Settings`.

    With `out`, it writes a run folder there, and never over another run unless asked to `resume`
    or `overwrite` it. SIGINT or SIGTERM then saves a checkpoint and raises `KeyboardInterrupt`.
    `on_iteration(chain, row)` is called for the first state and each later one. With the `ranks`
    of `launched_ranks`, the run is parallel and approximate.
    """
    settings, checkpoint, ranks = Settings(**options), None, ranks or Ranks()
    check_range(option("checkpoint_every"), checkpoint_every or 0, 0, inf)
    if resume and overwrite:
        raise InputError(
            f"{option('resume', True)} keeps a run and {option('overwrite', True)} replaces it: "
            "give only one"
        )
    if resume and out is None:
        raise InputError(
            f"{option('resume', True)} needs {option('out')}, the folder of the run to continue"
        )
    folder = None if out is None else RunFolder(out)
    n_ranks = min(ranks.size, len(corpus))

    with locked(folder.path) if folder else nullcontext():
        if folder and resume and folder.record.exists():
            settings, checkpoint = resume_run(folder, corpus, options, n_ranks)
        elif folder:
            start_run(folder, corpus, settings, overwrite, n_ranks)
        trace = checkpoint.trace if checkpoint else []
        with ranks.team(n_ranks, assist) as team:
            share = team.scatter(share_out(corpus, settings, checkpoint, n_ranks, bool(folder)))
            job = RootJob(team, share, trace, folder, checkpoint_every, on_iteration)
            del checkpoint, share
            if not (signal_number := job.run()):
                last = Sample(corpus, job.whole_snapshot(job.chain.snapshot()), settings.max_span)
                counts, n_samples = job.total_counts()
        if signal_number:
            raise Stopped(
                f"stopped at iteration {trace[-1].iteration}. To go on from there, run "
                f"scfg-sample --resume --out {quote(str(out))}",
                signal_number,
            )
        grammar = grammar_of(counts, corpus, n_samples, settings)
        if folder:
            write_cdec(grammar, folder.grammar)
            save_grammar(grammar, folder.exact_grammar)
            title = f"{settings.schedule} schedule, {settings.model} model, {len(corpus):,} pairs"
            plot_convergence(trace, title, folder.plot)
            folder.mark_finished(len(grammar))
    return Run(settings, grammar, trace, folder.path if folder else None, last)
