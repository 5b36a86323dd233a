"""Decides what a run may do with a folder: start in it, go on in it, or keep out."""

from dataclasses import asdict, replace
from typing import Any

from scfg_sampler.base.errors import InputError, changed_options, option
from scfg_sampler.corpus.alignment.aligner import AlignerSettings
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.corpus.unaligned import UnalignedText
from scfg_sampler.pipeline.archive import Checkpoint, load_checkpoint, load_corpus, save_corpus
from scfg_sampler.pipeline.folder import Record, RunFolder
from scfg_sampler.sampling.settings import Settings

_MAY_CHANGE = ("iters", "exchanges")


def check_free(folder: RunFolder) -> None:
    if files := folder.files():
        raise InputError(
            f"{folder.path} already holds a run ({files[-1].name}). Give another {option('out')}, "
            f"or continue it with {option('resume', True)}, or replace it with "
            f"{option('overwrite', True)}."
        )


def start_run(
    folder: RunFolder, corpus: Corpus, settings: Settings, overwrite: bool, n_ranks: int
) -> None:
    if not overwrite:
        check_free(folder)
    for path in folder.files():
        path.unlink()
    folder.write_record(corpus, settings, n_ranks)
    save_corpus(corpus, folder.corpus)


def resume_run(
    folder: RunFolder, corpus: Corpus, given: dict[str, Any], n_ranks: int
) -> tuple[Settings, Checkpoint | None]:
    """Settings that are not `given` are the run's own, and few may differ from those."""
    record = folder.read_record()
    settings = replace(record.settings, **given)
    changes = changed_options(asdict(record.settings), asdict(settings), _MAY_CHANGE)
    changes += _other_preparation(record.preparation, corpus.preparation)
    if corpus.digest() != record.corpus_digest:
        changes += _other_files(corpus, record)
    _refuse(folder, changes)
    checkpoint = load_checkpoint(folder.checkpoint) if folder.checkpoint.exists() else None
    if checkpoint and checkpoint.snapshot.iteration > settings.iters:
        done = checkpoint.snapshot.iteration
        raise InputError(
            f"{folder.path} is already at iteration {done}: give {option('iters')} {done} or more"
        )
    folder.write_record(corpus, settings, max(n_ranks, record.n_ranks))
    if not folder.corpus.exists():
        save_corpus(corpus, folder.corpus)
    return settings, checkpoint


def stored_corpus(folder: RunFolder, wanted: Preparation) -> Corpus:
    """The run's own corpus, if it was made with the steps and aligner's settings `wanted`."""
    _refuse(folder, _other_preparation(folder.read_record().preparation, wanted))
    return load_corpus(folder.corpus)


def stored_links(folder: RunFolder, text: UnalignedText, aligner: AlignerSettings) -> Corpus:
    """What aligning `text` gave when the run began."""
    record = folder.read_record()
    corpus = stored_corpus(folder, replace(text.pairs.preparation, aligner=aligner))
    if text.pairs.digest() != record.preparation.text_sha256:
        _refuse(folder, _other_files(text.pairs, record))
    return corpus


def _other_preparation(old: Preparation, new: Preparation) -> list[str]:
    return changed_options(old.options(), new.options())


def _other_files(corpus: Corpus, record: Record) -> list[str]:
    return [
        f"--{option} {file.path} is not the file that was read"
        for option, file in corpus.inputs.items()
        if file.sha256 != record.file_digests.get(option)
    ] or ["the corpus is not the same"]


def _refuse(folder: RunFolder, changes: list[str]) -> None:
    if changes:
        raise InputError(
            f"cannot resume {folder.path}: {'; '.join(changes)}. Give what the run had, "
            f"or start a new run with another {option('out')}."
        )
