"""The folder of an experiment."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.folders.folder import Folder
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.storage.archives import damage_as_input_error
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.inputs import InputFile, inputs_from_record
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.search import SearchOptions

HIERO = "hiero"
"""The one system that is not sampled."""
ALIGNED, LM, RESULTS, LEFT_OUT = "aligned.npz", "lm.arpa", "results.tsv", "left-out.tsv"
LINKS, MEMORY, NETWORK, TEST_SET = "links.npz", "memory.npz", "network", "test-set.json"
GLOSSARY, EDITS = "glossary.tsv", "edits.txt"
"""These two are the user's own."""
_UPDATES = "updates"
NETWORK_MODEL = f"{NETWORK}/model.npz"

Facts = dict[str, Any]
"""Values that JSON can hold."""


class SystemFiles(NamedTuple):
    """Paths from the experiment's folder."""

    run: str
    grammar: str
    weights: str
    dev: str
    test: str

    @classmethod
    def of(cls, system: str) -> SystemFiles:
        names = ("run", "grammar.npz", "weights.txt", "dev.txt", "test.txt")
        return cls(*(f"{system}/{name}" for name in names))


class Result(NamedTuple):
    """A row of results.tsv."""

    system: str
    rules: int
    """Before any filtering to the dev or test set."""
    dev_bleu: float
    test_bleu: float | None
    """None if there is no test set."""
    test_interval: float | None
    """Half the width of the 95% bootstrap interval. None if the test set is too small for one."""
    p_value: float | None
    """Of the difference in test BLEU from the first system, which itself has None."""
    seconds: float
    cpu_seconds: float
    """Of the system's own stages, when they ran."""
    dev_chrf: float | None = None
    test_chrf: float | None = None
    """Only raw text has these."""


@dataclass
class Stage:
    """What is recorded of a finished stage."""

    inputs: Facts
    """Settings, and digests of data."""
    outputs: dict[str, str]
    """The SHA-256 of each file."""
    facts: Facts
    seconds: float
    cpu_seconds: float


@dataclass
class ExperimentRecord:
    """What experiment.json holds."""

    corpus: str
    """The digest of the corpus as it was given."""
    files: dict[str, str | None] = field(default_factory=dict)
    """The experiment's own files, each with its SHA-256, or None while it is being written."""
    stages: dict[str, Stage] = field(default_factory=dict)
    summary: Facts | None = None
    """Of the systems that can be translated with. None until there is one."""


class Summary(NamedTuple):
    results: dict[str, Result]
    """By system, in the table's order."""
    signature: str
    settings: Facts
    search: SearchOptions
    steps: TextSteps
    inputs: dict[str, InputFile]
    n_training_pairs: int
    held_out: list[str]
    copying: Result | None
    n_alignments: int
    has_own_lm: bool
    """Whether the language model is of the pairs alone."""
    has_memory: bool
    n_found: dict[str, int]
    """By set, the lines that got a stored translation."""
    confidence: dict[str, Facts]
    """By system."""

    @property
    def best(self) -> Result:
        """On dev, by BLEU and any chrF."""
        return max(self.results.values(), key=lambda each: each.dev_bleu + (each.dev_chrf or 0))


class ExperimentFolder(Folder):
    noun = "an experiment"
    command = "scfg experiment"
    numbered_in = "experiments"
    version = 2
    marks = ("experiment.json",)

    @classmethod
    def remedy(cls) -> str:
        return "Put back a good copy, or run the experiment in another folder."

    def manifest(self) -> list[str]:
        return [*self.marks, *(self.read_record().files if self.exists() else ())]

    def files(self) -> list[Path]:
        own = (self.path / GLOSSARY, self.path / EDITS)
        return [*super().files(), *filter(Path.exists, own), *self.all_updates()]

    def all_updates(self) -> list[Path]:
        return sorted((self.path / _UPDATES).glob("*-*.npz"))

    def updates(self, system: str) -> dict[int, Path]:
        """By number, those that were made to the system as it is now trained."""
        numbered = ((path.stem.partition("-")[2], path) for path in self.all_updates())
        return {
            int(n): p
            for n, p in numbered
            if n.isdecimal() and p == self.update_file(system, int(n))
        }

    def update_file(self, system: str, number: int) -> Path:
        grammar = self.read_record().files.get(SystemFiles.of(system).grammar)
        return self.path / _UPDATES / f"{str(grammar)[:12]}-{number}.npz"

    def test_set(self) -> EvaluationSet | None:
        """Raw text as it is written, and other text in the model's tokens."""
        path, summary = self.path / TEST_SET, self.read_summary()
        if summary.best.test_bleu is None:
            return None
        if path.exists():
            with damage_as_input_error(path, self.remedy()):
                return EvaluationSet(**json.loads(path.read_bytes()))
        if "test" not in summary.held_out:  # format version 1 kept no set that was given
            return None
        sides = (read_sentences(self.path / f"held-out/test.{s}") for s in ("source", "target"))
        return EvaluationSet(next(sides), list(sides))

    def read_record(self) -> ExperimentRecord:
        with self.reading_record() as stored:
            stages = {name: Stage(**stage) for name, stage in stored["stages"].items()}
            files = dict(stored["files"].items())
            return ExperimentRecord(stored["corpus"], files, stages, stored["summary"])

    def save_record(self, record: ExperimentRecord) -> None:
        self.write_record(asdict(record))

    def read_summary(self) -> Summary:
        with self.reading_record() as stored:
            if (summary := stored["summary"]) is None:
                raise InputError(
                    f"the experiment in {self.path} has no finished system. Run its command again."
                )
            results = {row["system"]: Result(**row) for row in summary["results"]}
            if not results:
                raise ValueError("it lists no system")
            return Summary(
                results,
                str(summary["signature"]),
                summary["settings"],
                SearchOptions(**summary["settings"]["search"]),
                Preparation.from_record(summary).steps,
                inputs_from_record(summary["inputs"]),
                int(summary["training_pairs"]),
                list(summary["held_out"]),
                Result(**summary["copying"]) if summary.get("copying") else None,
                int(summary.get("alignments", 1)),
                bool(summary.get("own_language_model")),
                bool(summary.get("stored_pairs")),
                dict(summary.get("found", {})),
                dict(summary.get("confidence", {})),
            )

    def runs(self) -> dict[str, RunFolder]:
        """That of each sampled system, in the table's order."""
        systems = [name for name in self.read_summary().results if name != HIERO]
        return {name: RunFolder(self.path / SystemFiles.of(name).run) for name in systems}

    def system_files(self, system: str) -> SystemFiles:
        check_choice(option("system"), system, self.read_summary().results)
        return SystemFiles.of(system)
