"""What a run takes over from its folder when it resumes, and what it must not change."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from scfg_sampler.base.errors import InputError, changed_options, option
from scfg_sampler.base.versions import package_version
from scfg_sampler.corpus.alignment.aligner import OnSweep
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.folders.run import RunFolder, RunRecord
from scfg_sampler.pipeline.corpus_files import CorpusFiles, OnNotice, RawFiles
from scfg_sampler.pipeline.run.checkpoint import Checkpoint, load_checkpoint
from scfg_sampler.sampling.prior import BaseMeasure, Prior
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.inputs import InputFile
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.steps import TextSteps

_MAY_CHANGE = ("iters", "exchanges", "burn_in")


def resume_run(
    folder: RunFolder, corpus: Corpus, given: Mapping[str, Any], prior: Prior | None = None
) -> tuple[Settings, Checkpoint | None]:
    """Settings that are not `given` are the run's own, and few may differ from those."""
    record = folder.read_record()
    settings = record.settings.amended(given)
    changes = changed_options(asdict(record.settings), asdict(settings), _MAY_CHANGE)
    changes += changed_options(record.preparation.options(), corpus.preparation.options())
    if corpus.digest() != record.corpus_digest:
        changes += _other_files(corpus.inputs, record)
    _refuse(folder, changes)
    checkpoint = load_checkpoint(folder.checkpoint) if folder.checkpoint.exists() else None
    base = BaseMeasure.of(corpus, settings, prior) if prior else checkpoint and checkpoint.prior
    if (base.digest() if base else None) != record.prior_digest:
        _refuse(folder, ["the prior is not the same"])
    if checkpoint and len(checkpoint.snapshots) != settings.chains:
        raise InputError(f"{folder.checkpoint} is another run's. {folder.remedy()}")
    if checkpoint and (done := checkpoint.snapshots[0].iteration) > settings.iters:
        raise InputError(
            f"{folder.path} is already at iteration {done}: give {option('iters', done)} or more"
        )
    return settings, checkpoint


def can_resume(folder: RunFolder, corpus: Corpus, settings: Settings, n_ranks: int) -> bool:
    """Whether going on from the folder's checkpoint gives what a new run would."""
    with suppress(InputError):
        record = folder.latest.read_record()
        wanted = package_version(), settings, min(n_ranks, len(corpus))
        if (record.package_version, record.settings, record.n_ranks) == wanted:
            return resume_run(folder.latest, corpus, {})[1] is not None
    return False


def own_corpus(folder: RunFolder) -> Corpus:
    """That of a run which is resumed with none given."""
    if not (folder.exists() and folder.corpus.exists()):
        raise InputError(
            f"{folder.path} holds no run to resume. Check the path, or give the corpus too."
        )
    return folder.read_corpus()


def corpus_to_resume(
    folder: RunFolder, files: CorpusFiles, on_notice: OnNotice, on_sweep: OnSweep | None = None
) -> Corpus:
    """The corpus of the `files`, with the run's own steps where they name none.

    Links that the run has made are not made again.
    """
    if not folder.exists():
        return files.read_aligned(on_notice, on_sweep) if files.paths else own_corpus(folder)
    record = folder.read_record()
    own = record.preparation
    if own.aligner and files.alignment is not None:
        raise InputError(
            f"{folder.path} made its own links: resume it without {option('alignment')}"
        )
    steps = TextSteps(
        files.steps.tokenize or own.steps.tokenize,
        files.steps.lowercase or own.steps.lowercase,
        version=own.steps.version,
    )
    raw = files.raw or (RawFiles() if own.steps.raw else None)
    wanted = Preparation(steps, files.aligner(own.aligner)).options() | {"raw": raw is not None}
    _refuse(folder, changed_options(own.options(), wanted))
    if not files.paths:
        return own_corpus(folder)
    files = replace(
        files, steps=steps, raw=raw, aligning=asdict(own.aligner) if own.aligner else files.aligning
    )
    if isinstance(text := files.read(on_notice), Corpus):
        return text
    if isinstance(text, RawText):
        text = text.prepared()
    if text.digest() != own.text_sha256:
        _refuse(folder, _other_files(text.inputs, record))
    return (
        folder.read_corpus() if folder.corpus.exists() else files.align(text, on_notice, on_sweep)
    )


def _other_files(inputs: Mapping[str, InputFile], record: RunRecord) -> list[str]:
    digests = {role: file.sha256 for role, file in record.inputs.items()}
    return [
        f"{option(role.replace('-', '_'), file.path)} is not the file that was read"
        for role, file in inputs.items()
        if file.sha256 != digests.get(role)
    ] or ["the corpus is not the same"]


def _refuse(folder: RunFolder, changes: list[str]) -> None:
    if changes:
        raise InputError(
            f"cannot resume {folder.path}: {'; '.join(changes)}. Give what the run had, "
            f"or start a new run with another {option('out')}."
        )
