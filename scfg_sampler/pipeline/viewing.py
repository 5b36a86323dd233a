"""What there is to look at in a run's folder, an experiment's folder or a grammar file."""

from pathlib import Path

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar.formats import load_grammar
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.pipeline.archive import load_snapshot, reporting_damage
from scfg_sampler.pipeline.experiment.ledger import RECORD, Facts, read_record
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.pipeline.run.stored import open_run, run_grammar, stored_corpus, stored_sample
from scfg_sampler.pipeline.system import SystemFiles, experiment_files, find_model
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.moves import SCHEDULES
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.trees.bracketing import Bracketing
from scfg_sampler.trees.consensus import SAMPLES, consensus_trees


def is_experiment(path: PathLike) -> bool:
    return Path(path, RECORD).is_file()


def files_of(path: PathLike) -> list[Path]:
    """Those that no output may replace."""
    return [Path(path), *RunFolder(path).files(), *experiment_files(path)]


def chosen_system(path: PathLike, system: str | None) -> str | None:
    """By default an experiment's first sampled system, or else its first. Other paths have none."""
    if is_experiment(path):
        return find_model(path, system or next(iter(sampled_systems(path)), None)).system
    if system is not None:
        raise InputError(
            f"{path} is not an experiment, so it has no systems. Leave {option('system')} out."
        )
    return None


def find_grammar(path: PathLike, system: str | None = None, format: str | None = None) -> Grammar:
    """That of a run, of a file, or of an experiment's `system`."""
    if system := chosen_system(path, system):
        return load_grammar(find_model(path, system).grammar)
    return run_grammar(_checked(path)) if Path(path).is_dir() else load_grammar(path, format)


def experiment_summary(folder: PathLike) -> Facts:
    """The settings and results of an experiment, which must be finished."""
    find_model(folder)
    return read_record(Path(folder)).summary or {}


def sampled_systems(folder: PathLike) -> dict[str, Path]:
    """The run folder of each sampled system of an experiment, in the table's order."""
    systems = [row["system"] for row in experiment_summary(folder)["results"]]
    return {s: Path(folder, SystemFiles.of(s).run) for s in systems if s in SCHEDULES}


def run_derivations(folder: PathLike, system: str | None = None) -> Sample:
    """The derivations at a run's checkpoint.

    In an experiment they are those of `system`: by default, the first that was sampled.
    """
    run = _sampled_run(folder, system)
    return stored_sample(run, load_snapshot(run.checkpoint))


def run_trees(
    folder: PathLike, system: str | None = None, samples: int = SAMPLES
) -> list[Bracketing]:
    """The consensus of a chain that goes on from a run's checkpoint. The run stays as it is."""
    run = _sampled_run(folder, system)
    corpus, settings = stored_corpus(run), run.read_record().settings
    snapshot = load_snapshot(run.checkpoint)
    with reporting_damage(run.checkpoint):
        chain = Chain(corpus, settings, snapshot)
    return consensus_trees(chain, samples)


def _sampled_run(folder: PathLike, system: str | None) -> RunFolder:
    if system := chosen_system(folder, system):
        runs = sampled_systems(folder)
        if system not in runs:
            remedy = (
                f"Give {option('system')} {' or '.join(runs)}."
                if runs
                else f"Add type to {option('systems')}."
            )
            raise InputError(f"{system} was not sampled, so it has no derivations. {remedy}")
        folder = runs[system]
    return open_run(_checked(folder))


def _checked(folder: PathLike) -> PathLike:
    if not RunFolder(folder).record.exists():
        raise InputError(
            f"{folder} is not a folder with a run.json or an {RECORD}. "
            f"Give the {option('out')} folder of scfg-sample or of scfg experiment."
        )
    return folder
