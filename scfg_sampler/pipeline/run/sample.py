"""A sampling run: corpus in, grammar and trace out."""

from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from math import inf
from pathlib import Path
from typing import Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.base.signals import Stopped
from scfg_sampler.corpus.alignment.aligner import OnSweep
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.store import save_corpus
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import save_grammar
from scfg_sampler.pipeline.corpus_files import CorpusFiles, OnNotice
from scfg_sampler.pipeline.run.checkpoint import Checkpoint
from scfg_sampler.pipeline.run.job import run_job, share_out
from scfg_sampler.pipeline.run.opening import corpus_to_resume, resume_run
from scfg_sampler.pipeline.run.root import Callback, Root
from scfg_sampler.posterior.posterior import Posterior
from scfg_sampler.report.convergence import plot_runs
from scfg_sampler.report.traces import CorpusIdentity, Trace, columns_of, run_traces
from scfg_sampler.sampling.prior import BaseMeasure, Prior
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
    """Those of the last iteration. Like `trace`, they are the first chain's."""
    posterior: Posterior = field(repr=False)
    traces: list[Trace] = field(repr=False)
    """Of each chain, as `plot_runs` and `diagnose` read them."""

    def _repr_html_(self) -> str:
        return (self.posterior.rules if self.posterior.n_samples else self.grammar)._repr_html_()


@takes(Settings)
def sample(
    corpus: Corpus,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    checkpoint_every: float | None = None,
    prior: Prior | None = None,
    ranks: Ranks | None = None,
    on_iteration: Callback | None = None,
    on_notice: OnNotice = lambda message: None,
    settings: Settings | None = None,
    **options: Unpack[keywords.Settings],
) -> Run:
    """Samples a grammar from `corpus`.

    With `out`, it writes a run folder there, and never over another run unless asked to `resume`
    or `overwrite` it. SIGINT, SIGTERM or SIGUSR1 then saves a checkpoint and raises
    `KeyboardInterrupt`.

    `on_iteration(chain, row)` is called for each state of the first chain, from its start. With the
    `ranks` of `launched_ranks`, the run is parallel and approximate.
    """
    if not isinstance(corpus, Corpus):
        raise InputError(f"sample takes a corpus with links, not {corpus!r}. Read or align one.")
    given = options if settings is None else asdict(Settings.of(settings, options))
    check_range(option("checkpoint_every"), checkpoint_every or 0, 0, inf)
    home = _folder(out, resume)
    if not (resume and home and home.latest.exists()):
        settings = Settings.of(settings, options)
    ranks, checkpoint = ranks or Ranks(), None
    n_ranks = most_ranks = min(ranks.size, len(corpus))

    with home.writing(resume, overwrite) if home else nullcontext() as folder:
        if folder and resume and folder.exists():
            settings, checkpoint = resume_run(folder, corpus, given, prior)
            most_ranks = max(n_ranks, folder.read_record().n_ranks)
        assert settings is not None
        for note in settings.approximations(n_ranks):
            on_notice(f"Note: {note}.")
        kept = checkpoint or _beginning(corpus, settings, prior)
        if folder:
            folder.describe(corpus, settings, most_ranks, kept.prior)
            if not folder.corpus.exists():
                save_corpus(corpus, folder.corpus)
        root = Root(kept, folder, checkpoint_every, on_iteration)
        with ranks.team(n_ranks, run_job) as team:
            ending = run_job(
                team, corpus, share_out(corpus, settings, kept, n_ranks, bool(folder)), root
            )
        if isinstance(ending, int):
            assert home and folder
            raise Stopped(_how_to_go_on(kept.traces[0][-1].iteration, home, folder), ending)
        grammar = ending.grammar
        identity = CorpusIdentity.of(corpus.digest(), len(corpus), corpus.inputs)
        tables = list(map(columns_of, kept.traces))
        name = str(home.path) if home else f"seed {settings.seed}"
        traces = run_traces(
            name, tables, settings, most_ranks, kept.prior and kept.prior.digest(), identity
        )
        if folder:
            save_grammar(grammar, folder.exact_grammar)
            title = f"{settings.schedule} schedule, {settings.model} model, {len(corpus):,} pairs"
            plot_runs(traces, folder.plot, title=title, format="png")
            folder.describe(corpus, settings, most_ranks, kept.prior, len(grammar))
    last = Sample(corpus, ending.snapshots[0], settings.max_span)
    posterior = Posterior(corpus, settings, ending.snapshots, kept.histories)
    path = home.path if home else None
    return Run(settings, grammar, kept.traces[0], path, last, posterior, traces)


def _beginning(corpus: Corpus, settings: Settings, prior: Prior | None) -> Checkpoint:
    chains = range(settings.chains)
    base = None if prior is None else BaseMeasure.of(corpus, settings, prior)
    return Checkpoint([], [{} for _ in chains], [[] for _ in chains], [], base)


def corpus_for_run(
    files: CorpusFiles,
    out: PathLike | None,
    resume: bool,
    overwrite: bool,
    on_notice: OnNotice,
    on_sweep: OnSweep | None = None,
) -> Corpus:
    """What to give `sample`. A folder that it would refuse is refused before any aligning."""
    if folder := _folder(out, resume):
        folder.check_start(resume, overwrite)
        if resume:
            return corpus_to_resume(folder.latest, files, on_notice, on_sweep)
    return files.read_aligned(on_notice, on_sweep)


def _folder(out: PathLike | None, resume: bool) -> RunFolder | None:
    if resume and out is None:
        raise InputError(
            f"{option('resume', True)} needs {option('out')}, the folder of the run to continue"
        )
    return None if out is None else RunFolder(out)


def _how_to_go_on(iteration: int, home: RunFolder, folder: RunFolder) -> str:
    message = f"stopped at iteration {iteration}. To go on from there, run {home.resume_command}"
    if folder.path == home.path:
        return message
    return f"{message}\nThe earlier run is as it was. To keep it instead, delete {folder.path}."
