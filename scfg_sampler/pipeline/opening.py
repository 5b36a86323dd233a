"""Decides what a run may do with a folder: start in it, go on in it, or keep out."""

from dataclasses import asdict, replace
from typing import Any

from scfg_sampler.base.errors import InputError
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.pipeline.archive import Checkpoint, load_checkpoint, save_corpus
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.sampling.settings import Settings, option_name

_MAY_CHANGE = ("iters", "exchanges")


def start_run(
    folder: RunFolder, corpus: Corpus, settings: Settings, overwrite: bool, n_ranks: int
) -> None:
    if (files := folder.files()) and not overwrite:
        raise InputError(
            f"{folder.path} already holds a run ({files[-1].name}). Give another --out, "
            "or continue it with --resume, or replace it with --overwrite."
        )
    for path in files:
        path.unlink()
    folder.write_record(corpus, settings, n_ranks)
    save_corpus(corpus, folder.corpus)


def resume_run(
    folder: RunFolder, corpus: Corpus, given: dict[str, Any], n_ranks: int
) -> tuple[Settings, Checkpoint | None]:
    """Settings that are not `given` are the run's own, and few may differ from those."""
    record = folder.read_record()
    settings = replace(record.settings, **given)
    changes = [
        f"{option_name(name)} was {old}, not {getattr(settings, name)}"
        for name, old in asdict(record.settings).items()
        if name not in _MAY_CHANGE and getattr(settings, name) != old
    ]
    if corpus.digest() != record.corpus_digest:
        changes += [
            f"--{option} {file.path} is not the file that was read"
            for option, file in corpus.inputs.items()
            if file.sha256 != record.file_digests.get(option)
        ] or ["the corpus is not the same"]
    if changes:
        raise InputError(
            f"cannot resume {folder.path}: {'; '.join(changes)}. Give what the run had, "
            "or start a new run with another --out."
        )
    checkpoint = load_checkpoint(folder.checkpoint) if folder.checkpoint.exists() else None
    if checkpoint and checkpoint.snapshot.iteration > settings.iters:
        done = checkpoint.snapshot.iteration
        raise InputError(
            f"{folder.path} is already at iteration {done}: give --iters {done} or more"
        )
    folder.write_record(corpus, settings, max(n_ranks, record.n_ranks))
    if not folder.corpus.exists():
        save_corpus(corpus, folder.corpus)
    return settings, checkpoint
