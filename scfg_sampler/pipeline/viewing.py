"""What there is to look at in a run's folder, an experiment's folder or a grammar file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scfg_sampler.base.arrays import Flags
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.folders.experiment import HIERO, ExperimentFolder
from scfg_sampler.folders.folder import find_owner, require_kind
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.forest.nodes import SIDES
from scfg_sampler.grammar.formats import load_grammar
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.selection import limit_rules
from scfg_sampler.pipeline.experiment.grammars import chosen_anew
from scfg_sampler.pipeline.run.stored import (
    stored_chain,
    stored_grammar,
    stored_posterior,
    stored_sample,
)
from scfg_sampler.pipeline.update.state import load_state
from scfg_sampler.posterior.posterior import Posterior
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.text.letters import lower, normalised
from scfg_sampler.text.raw.tokens import bare
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.trees.bracketing import Bracketing
from scfg_sampler.trees.consensus import SAMPLES, consensus_trees

_WEIGHTS = "Counts are the grammar's weights, and no posterior means"


def chosen_system(path: PathLike, system: str | None) -> str | None:
    """By default an experiment's first sampled system, or else its first. Other paths have none."""
    if (experiment := ExperimentFolder(path)).exists():
        system = system or next(iter(experiment.runs() or experiment.read_summary().results))
        experiment.system_files(system)
        return system
    if system is not None:
        raise InputError(
            f"{path} is not an experiment, so it has no systems. Leave {option('system')} out."
        )
    return None


def run_grammar(
    folder: PathLike, max_rules: int | None = None, system: str | None = None
) -> Grammar:
    """The grammar at a run's checkpoint, with exact counts and values, or an experiment's.

    With `max_rules`, a sampled one is chosen anew from all the sampled rules, so it may also be
    larger. `system` is by default the experiment's first that was sampled.
    """
    require_kind(folder, RunFolder, ExperimentFolder)
    if not (system := chosen_system(folder, system)):
        return stored_grammar(RunFolder(folder), max_rules)
    experiment = ExperimentFolder(folder)
    if max_rules is not None and system in experiment.runs():
        return chosen_anew(experiment, system, max_rules)
    if files := experiment.updates(system):
        return load_state(files[max(files)]).grammar
    return find_grammar(experiment.path / experiment.system_files(system).grammar, max_rules)


def find_grammar(
    path: PathLike,
    max_rules: int | None = None,
    system: str | None = None,
    format: str | None = None,
) -> Grammar:
    """As `run_grammar`, and `path` may also be a grammar file."""
    if Path(path).is_dir():
        return run_grammar(path, max_rules, system)
    chosen_system(path, system)
    grammar = load_grammar(path, format or ("cdec" if find_owner(path) else None))
    return grammar if max_rules is None else limit_rules(grammar, max_rules)


def find_steps(path: PathLike) -> TextSteps:
    """Those of the run or the experiment that `path` is, or is a file of."""
    owner = find_owner(path)
    if isinstance(owner, ExperimentFolder):
        return owner.read_summary().steps
    return owner.read_record().preparation.steps if isinstance(owner, RunFolder) else TextSteps()


def find_rules(
    grammar: Grammar,
    steps: TextSteps,
    phrases: Sequence[str],
    source: str | None,
    target: str | None,
) -> Grammar:
    """As `Grammar.find`, for phrases as people write them, whatever their case and normal form."""

    def key(token: str) -> str:
        word = bare(token).replace("’", "'") if steps.raw else token
        return lower(normalised(word)).casefold().replace("ı", "i")

    def holding(phrase: str, side: str) -> Flags:
        return grammar.holding(getattr(steps, side).query(phrase), side, key)

    is_found = np.ones(len(grammar), bool)
    for phrase in phrases:
        is_found &= holding(phrase, "source") | holding(phrase, "target")
    for side, wanted in zip(SIDES, (source, target), strict=True):
        if wanted is not None:
            is_found &= holding(wanted, side)
    return grammar[is_found]


def run_derivations(folder: PathLike, system: str | None = None) -> Sample:
    """The derivations at a run's checkpoint.

    In an experiment they are those of `system`: by default, the first that was sampled.
    """
    return stored_sample(_sampled_run(folder, system))


def run_posterior(
    folder: PathLike, system: str | None = None, burn_in: int | None = None
) -> Posterior:
    """That of the states which a run has kept. `burn_in` replaces the run's own."""
    return stored_posterior(_sampled_run(folder, system), burn_in)


def counted_grammar(
    path: PathLike, system: str | None = None, format: str | None = None, burn_in: int | None = None
) -> tuple[Grammar, str]:
    """As `find_grammar`, with posterior means for counts if there are any; and a note on them."""
    grammar, name = find_grammar(path, None, system, format), chosen_system(path, system)
    if not Path(path).is_dir() or name == HIERO:
        return grammar, ""
    if name and ExperimentFolder(path).updates(name):
        return grammar, f"{_WEIGHTS}: the model has been updated."
    if not _sampled_run(path, system).checkpoint.exists():
        return grammar, f"{_WEIGHTS}: the run has lost its checkpoint."
    posterior = run_posterior(path, system, burn_in)
    if not posterior.n_samples:
        return grammar, f"{_WEIGHTS}: {posterior.shortage}"
    return posterior.recount(grammar), f"Counts are posterior means, of {posterior}."


def run_trees(
    folder: PathLike, system: str | None = None, samples: int = SAMPLES, tree: str = "majority"
) -> list[Bracketing]:
    """The consensus of a chain that goes on from a run's checkpoint. The run stays as it is."""
    return consensus_trees(stored_chain(_sampled_run(folder, system)), samples, tree)


def _sampled_run(folder: PathLike, system: str | None) -> RunFolder:
    require_kind(folder, RunFolder, ExperimentFolder)
    if not (system := chosen_system(folder, system)):
        return RunFolder(folder)
    runs = ExperimentFolder(folder).runs()
    if system not in runs:
        others = " or ".join(option("system", name) for name in runs)
        remedy = f"Give {others}." if runs else f"Add type to {option('systems')}."
        raise InputError(f"{system} was not sampled, so it has no derivations. {remedy}")
    return runs[system]
