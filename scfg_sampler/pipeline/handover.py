"""A model's folder as one file for someone else, and a glossary that stays with the folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.folders.experiment import GLOSSARY, NETWORK_MODEL, ExperimentFolder
from scfg_sampler.folders.folder import protected_files
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.pipeline.system import load_model
from scfg_sampler.storage.archives import open_arrays
from scfg_sampler.storage.outputs import check_output, compression, write_lines
from scfg_sampler.translator.edits import parse_edits
from scfg_sampler.translator.export import write_export
from scfg_sampler.translator.glossary import Glossary, read_glossary


def export_model(
    folder: PathLike,
    out: PathLike,
    system: str | None = None,
    *,
    with_pairs: bool = False,
    on_notice: Callable[[str], None] = lambda message: None,
) -> Path:
    """Writes a file that `load_model` opens. Of the stored pairs it keeps only the corrections,
    unless `with_pairs`."""
    root = ExperimentFolder.open(folder).path
    check_output(out, protected_files(folder))
    if suffix := compression(out):
        raise InputError(f"an export is packed in its own way: give a name without {suffix}")
    model = load_model(folder, system)
    parse_edits(*model.edits, model.steps)  # a mistake must not wait for the file's next owner
    comments = (line for line in model.edits[0].split("\n") if not line.lstrip().startswith("#"))
    model = replace(model, edits=("\n".join(comments), ""))
    if model.memory and model.steps.raw and not with_pairs:
        model = replace(model, memory=model.memory.corrections(model.steps.raw))
    network = {}
    if model.rescorer:
        with open_arrays(
            root / NETWORK_MODEL, NeuralFolder.version, NeuralFolder.remedy()
        ) as stored:
            network = dict(stored)
    write_export(model, network, out)
    kept = "every stored pair" if with_pairs else "no stored pair but the corrections"
    on_notice(
        f"{out} has {Path(out).stat().st_size / 1e6:.1f} MB, and {kept}. Its rules, n-grams and "
        "words still quote the corpus, so share it only with those who may read that."
    )
    return Path(out)


def store_glossary(folder: PathLike, entries: Glossary) -> None:
    """Adds them to the folder's own, in the place of any with the same source."""
    path = ExperimentFolder.open(folder).path / GLOSSARY
    merged = dict([*(read_glossary(path) if path.exists() else ()), *entries])
    rows = [("source", "target"), *merged.items()]
    write_lines(path, ("\t".join(map(_cell, row)) for row in rows))


def _cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
