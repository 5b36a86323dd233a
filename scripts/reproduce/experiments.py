"""The systems of the BLEU tables, each as the options of a one-system `run_experiment`."""

import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from scfg_sampler import read_corpus, read_sentences, run_experiment
from scfg_sampler.base.errors import flag
from scfg_sampler.folders.experiment import ExperimentFolder
from scripts.corpora import evaluation_files, training_files
from scripts.reproduce.runs import run_on_corpus

PARALLEL = "parallel-type"
SAMPLED = {
    "type": {"systems": "type"},
    "mixed": {"systems": "mixed"},
    "token": {"systems": "token"},
    PARALLEL: {"systems": "type"},
    "block": {"systems": "block"},
    "minimal": {"systems": "type", "iters": 0},
}
PRUNED = {"count-pruned": "max_rules", "significance-pruned": "hiero_most_significant"}
"""The option that cuts Hiero's grammar to a number of rules."""


class Outcome(NamedTuple):
    rules: int
    dev_bleu: float
    translations: list[str]
    """Of the test set."""


class Experiments:
    """Those on one corpus. Each has a folder in `arguments.runs`, whose stages it reuses."""

    def __init__(self, arguments: argparse.Namespace, name: str) -> None:
        self.arguments, self.name = arguments, name
        self.corpus = read_corpus(*training_files(arguments.data, name))
        self.sets = {part: evaluation_files(arguments.data, name, part) for part in ("dev", "test")}
        self.references = read_sentences(self.sets["test"][1])

    def outcome(self, system: str, seed: int, size: int | None = None) -> Outcome:
        """Without a `size`, a pruned Hiero grammar has that of the default `type` grammar."""
        stem = f"{self.name}-{system}-{size or 'default'}-seed"
        folder = self.arguments.runs / f"{stem}{seed}"
        other_seed = next(self.arguments.runs.glob(f"{stem}*"), None)
        if other_seed and system not in SAMPLED and not folder.exists():
            # Hiero's grammar has no seed, so it is reused. No stage edits a file in place.
            shutil.copytree(other_seed, folder, copy_function=os.link)
        options = self._options(system, seed, size)
        print(f"experiment {folder}", file=sys.stderr)
        if system == PARALLEL:
            flags = [f"{flag(name)}={value}" for name, value in options.items()]
            flags += [word for part, files in self.sets.items() for word in (flag(part), *files)]
            run_on_corpus(self.arguments, 2, "experiment", self.name, *flags, "--out", folder)
        else:
            run_experiment(self.corpus, folder, **self.sets, **options)
        return _read_outcome(folder)

    def _options(self, system: str, seed: int, size: int | None) -> dict[str, object]:
        options = {"tune_seed": seed, "threads": self.arguments.threads}
        if system in SAMPLED:
            options |= {"seed": seed, "iters": self.arguments.iters, **SAMPLED[system]}
            return options | ({"max_rules": size} if size else {})
        if system in PRUNED:
            options[PRUNED[system]] = size or self.outcome("type", seed).rules
        return options | {"systems": "hiero"}


def _read_outcome(folder: Path) -> Outcome:
    experiment = ExperimentFolder(folder)
    [(system, result)] = experiment.read_summary().results.items()
    translations = read_sentences(folder / experiment.system_files(system).test)
    return Outcome(result.rules, result.dev_bleu, translations)
