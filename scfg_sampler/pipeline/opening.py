"""The translation system that a folder holds."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike, read_text
from scfg_sampler.corpus.store import load_corpus
from scfg_sampler.folders.experiment import (
    ALIGNED,
    EDITS,
    GLOSSARY,
    LM,
    MEMORY,
    NETWORK_MODEL,
    ExperimentFolder,
)
from scfg_sampler.folders.folder import require_kind
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.formats import load_grammar
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.protection import safe_rules
from scfg_sampler.pipeline.experiment.grammars import stored_alignments
from scfg_sampler.pipeline.nmt import load_nmt
from scfg_sampler.pipeline.update.state import load_state
from scfg_sampler.pipeline.viewing import find_steps
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights
from scfg_sampler.translation.lm.arpa import read_arpa
from scfg_sampler.translation.lm.ngram_model import NgramModel
from scfg_sampler.translator.confidence import Confidence
from scfg_sampler.translator.evidence import Evidence
from scfg_sampler.translator.export import is_export, read_export
from scfg_sampler.translator.glossary import read_glossary
from scfg_sampler.translator.memory import load_memory
from scfg_sampler.translator.system import TranslationSystem


def open_folder(
    path: PathLike, system: str | None, grammar: Grammar | None, lm: NgramModel | None
) -> tuple[TranslationSystem, Path | None]:
    """Its system, and the file of any network. A part that is given is not read."""
    require_kind(path, ExperimentFolder, RunFolder)
    if (experiment := ExperimentFolder(path)).exists():
        own, network = _of_experiment(experiment, system, grammar, lm)
    else:
        own, network = _of_run(RunFolder(path), system, grammar, lm), None
    glossary, edits = Path(path, GLOSSARY), Path(path, EDITS)
    if glossary.exists():
        own = replace(own, glossary=read_glossary(glossary))
    if edits.exists():
        own = replace(own, edits=(read_text(edits, None).utf8.decode(), str(edits)))
    return own, network


def load_steps(path: PathLike) -> TextSteps:
    """Those of an experiment, a run, a neural model or an export."""
    if is_export(path):
        return read_export(path)[0].steps
    require_kind(path, ExperimentFolder, RunFolder, NeuralFolder)
    return load_nmt(path, "cpu").steps if NeuralFolder(path).exists() else find_steps(path)


def _of_experiment(
    experiment: ExperimentFolder, system: str | None, grammar: Grammar | None, lm: NgramModel | None
) -> tuple[TranslationSystem, Path | None]:
    summary, root = experiment.read_summary(), experiment.path
    system = system or summary.best.system
    files, updates = experiment.system_files(system), experiment.updates(system)
    state = load_state(updates[max(updates)]) if updates else None
    if grammar is None:
        grammar = state.grammar if state else load_grammar(root / files.grammar, "cdec")
    fit = summary.confidence.get(system)
    own = TranslationSystem(
        system,
        grammar,
        lm or (state.lm if state else read_arpa(root / LM)),
        read_weights(root / files.weights),
        summary.search,
        state.corpus.steps if state else summary.steps,
        memory=state.memory
        if state
        else load_memory(root / MEMORY)
        if summary.has_memory
        else None,
        confidence=Confidence(**fit) if fit else None,
        update_starts=state.starts if state else (),
        load_evidence=partial(Evidence, state.corpus, state.others)
        if state
        else partial(_evidence, experiment),
    )
    return own, root / NETWORK_MODEL if summary.settings.get("rescore") else None


def _evidence(experiment: ExperimentFolder) -> Evidence | None:
    """None if the folder has no copy of the corpus."""
    paths = [run.corpus for run in experiment.runs().values()] or [experiment.path / ALIGNED]
    if not paths[0].exists():
        return None
    corpus = load_corpus(paths[0])
    return Evidence(corpus, stored_alignments(experiment, corpus))


def _of_run(
    run: RunFolder, system: str | None, grammar: Grammar | None, lm: NgramModel | None
) -> TranslationSystem:
    record = run.read_record()
    schedule, steps = record.settings.schedule, record.preparation.steps
    check_choice(option("system"), system or schedule, [schedule])
    if not run.grammar.exists():
        raise InputError(f"{run.path} has no grammar yet. Finish it: {run.resume_command}")
    rules = safe_rules(load_grammar(run.grammar, "cdec") if grammar is None else grammar, steps)
    evidence = partial(_run_evidence, run)
    return TranslationSystem(
        schedule, rules, lm, None, SearchOptions(), steps, load_evidence=evidence
    )


def _run_evidence(run: RunFolder) -> Evidence:
    return Evidence(run.read_corpus(), [])
