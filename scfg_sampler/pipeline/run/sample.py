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
from scfg_sampler.grammar.average import grammar_of
from scfg_sampler.grammar.cdec import write_cdec
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import save_grammar
from scfg_sampler.pipeline.corpus_files import CorpusFiles, OnNotice
from scfg_sampler.pipeline.run.job import Callback, Root, run_job, share_out
from scfg_sampler.pipeline.run.opening import corpus_to_resume, resume_run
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


@takes(Settings)
def sample(
    corpus: Corpus,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    checkpoint_every: float | None = None,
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

    `on_iteration(chain, row)` is called for the first state and each later one. With the `ranks`
    of `launched_ranks`, the run is parallel and approximate.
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
            settings, checkpoint = resume_run(folder, corpus, given)
            most_ranks = max(n_ranks, folder.read_record().n_ranks)
        assert settings is not None
        for note in settings.approximations(n_ranks):
            on_notice(f"Note: {note}.")
        if folder:
            folder.describe(corpus, settings, most_ranks)
            if not folder.corpus.exists():
                save_corpus(corpus, folder.corpus)
        root = Root(checkpoint.trace if checkpoint else [], folder, checkpoint_every, on_iteration)
        with ranks.team(n_ranks, run_job) as team:
            # Handed over, so that the checkpoint's counts are freed before the sweeps.
            shares = [share_out(corpus, settings, checkpoint, n_ranks, bool(folder))]
            del checkpoint
            ending = run_job(team, shares.pop(), root)
        if isinstance(ending, int):
            assert home and folder
            raise Stopped(_how_to_go_on(root.trace[-1].iteration, home, folder), ending)
        grammar = grammar_of(ending.counts, corpus, ending.n_samples, settings)
        if folder:
            write_cdec(grammar, folder.grammar)
            save_grammar(grammar, folder.exact_grammar)
            title = f"{settings.schedule} schedule, {settings.model} model, {len(corpus):,} pairs"
            plot_convergence(root.trace, title, folder.plot)
            folder.describe(corpus, settings, most_ranks, len(grammar))
    last = Sample(corpus, ending.snapshot, settings.max_span)
    return Run(settings, grammar, root.trace, home.path if home else None, last)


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
