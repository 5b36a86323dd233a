"""The one loader of a translation system: from an experiment, a run or separate files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.folders.experiment import LM, NETWORK_MODEL, ExperimentFolder
from scfg_sampler.folders.folder import require_kind
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.decoding import fit_weights
from scfg_sampler.grammar.formats import load_grammar
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.protection import safe_rules
from scfg_sampler.pipeline.nmt import load_nmt, load_rescorer
from scfg_sampler.pipeline.viewing import find_steps
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.rescoring import FEATURES, Rescorer
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights
from scfg_sampler.translation.lm.arpa import read_arpa
from scfg_sampler.translation.lm.ngram_model import NgramModel


@dataclass(frozen=True)
class TranslationSystem:
    system: str
    """Its name in its folder, or empty if it has none."""
    grammar: Grammar
    lm: NgramModel | None
    weights: dict[str, float] | None
    options: SearchOptions
    steps: TextSteps
    rescorer: Rescorer | None = None

    def decoder(
        self, tokenized: bool = False, on_notice: Callable[[str], None] = lambda message: None
    ) -> Decoder:
        """Every method of it takes text as the corpus was given, or if `tokenized`, as tokens."""
        steps = TextSteps() if tokenized else self.steps
        decoder = Decoder(
            self.grammar, self.lm, self.weights, self.options, steps=steps, rescorer=self.rescorer
        )
        if steps and not steps.raw:
            on_notice(f"The text is {steps} first, as the model's corpus was.")
        if self.lm is None:
            on_notice(f"Note: with no {option('lm')}, nothing judges how fluent a translation is.")
        if decoder.n_cyclic_rules:
            on_notice(
                f"Note: {decoder.n_cyclic_rules:,} unary rules close a cycle and are not used."
            )
        return decoder


class _Parts(NamedTuple):
    system: str = ""
    grammar: Path | None = None
    lm: Path | None = None
    weights: Path | None = None
    options: SearchOptions | None = None
    steps: TextSteps | None = None
    network: Path | None = None


@takes(SearchOptions)
def load_model(
    folder: PathLike | None = None,
    system: str | None = None,
    *,
    grammar: PathLike | None = None,
    grammar_format: str | None = None,
    lm: PathLike | None = None,
    weights: PathLike | None = None,
    on_notice: Callable[[str], None] = lambda message: None,
    settings: SearchOptions | None = None,
    **options: Unpack[keywords.SearchOptions],
) -> TranslationSystem:
    """A tuned system of an experiment, by default the best on dev, or a run's bare grammar.

    The files `grammar`, `lm` and `weights` each replace that part, and so does a search option.
    """
    if folder is None and system is not None:
        raise InputError(
            f"{option('system')} chooses among an experiment's systems: give its folder"
        )
    own = _Parts() if folder is None else _parts(folder, system)
    if grammar is None:
        grammar_format = "cdec"  # a folder's own
    grammar, lm, weights = grammar or own.grammar, lm or own.lm, weights or own.weights
    if grammar is None:
        raise InputError(f"there is no model: give an experiment's folder, or {option('grammar')}")
    search = SearchOptions.of(settings or own.options, options)
    if own.system:
        on_notice(f"Using the system {own.system} of {folder}.")
    values = read_weights(weights) if weights else None
    ngrams = read_arpa(lm) if lm else None
    rules = load_grammar(grammar, grammar_format)
    if own.steps and own.weights is None:  # an experiment's grammar has been through this
        rules = safe_rules(rules, own.steps)
    rescoring = {name: values.pop(name) for name in FEATURES if values and name in values}
    values = values and fit_weights(values, rules)
    rescorer = None
    if values and own.network and any(rescoring.values()):
        values, rescorer = values | rescoring, load_rescorer(own.network)
    elif any(rescoring.values()):
        on_notice("Note: the weights are for a network too, which only their folder has.")
    steps = own.steps or TextSteps()
    return TranslationSystem(own.system, rules, ngrams, values, search, steps, rescorer)


def load_steps(folder: PathLike) -> TextSteps:
    """Those of an experiment, a run or a neural model."""
    require_kind(folder, ExperimentFolder, RunFolder, NeuralFolder)
    return load_nmt(folder, "cpu").steps if NeuralFolder(folder).exists() else find_steps(folder)


def _parts(path: PathLike, system: str | None) -> _Parts:
    require_kind(path, ExperimentFolder, RunFolder)
    if (experiment := ExperimentFolder(path)).exists():
        summary, root = experiment.read_summary(), experiment.path
        system = system or summary.best.system
        files = experiment.system_files(system)
        paths = root / files.grammar, root / LM, root / files.weights
        network = root / NETWORK_MODEL if summary.settings.get("rescore") else None
        return _Parts(system, *paths, summary.search, summary.steps, network)
    run = RunFolder(path)
    record = run.read_record()
    schedule = record.settings.schedule
    check_choice(option("system"), system or schedule, [schedule])
    if not run.grammar.exists():
        raise InputError(f"{run.path} has no grammar yet. Finish it: {run.resume_command}")
    return _Parts(schedule, run.grammar, steps=record.preparation.steps)
