"""The folder of an experiment or of a run as a model to translate with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.grammar.formats import load_grammar
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.pipeline.experiment.ledger import RECORD, read_record, reporting_damage
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.decoder import Decoder, SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights
from scfg_sampler.translation.lm.arpa import read_arpa
from scfg_sampler.translation.lm.ngram_model import NgramModel

LM = "lm.arpa"


class SystemFiles(NamedTuple):
    """Paths from the experiment's folder."""

    run: str
    grammar: str
    weights: str
    dev: str
    test: str

    @classmethod
    def of(cls, system: str) -> "SystemFiles":
        names = ("run", "grammar.npz", "weights.txt", "dev.txt", "test.txt")
        return cls(*(f"{system}/{name}" for name in names))


class ModelFiles(NamedTuple):
    system: str
    grammar: Path
    lm: Path | None
    weights: Path | None
    """A run has neither."""
    options: SearchOptions
    """Those that the experiment translated with."""
    steps: TextSteps


@dataclass(frozen=True)
class Model:
    system: str
    grammar: Grammar
    lm: NgramModel | None
    weights: dict[str, float] | None
    options: SearchOptions
    steps: TextSteps

    def decoder(self) -> "ModelDecoder":
        return ModelDecoder(self)


class ModelDecoder(Decoder):
    """`translate` and `translate_all` take and give text as the corpus was before its steps.

    `decode`, `decode_all` and tuning work on the model's own tokens.
    """

    def __init__(self, model: Model) -> None:
        super().__init__(model.grammar, model.lm, model.weights, model.options)
        self.steps = model.steps

    def translate(self, sentence: str) -> str:
        return self.steps.target.detokenize(super().translate(self.steps.source.apply(sentence)))

    def translate_all(self, sentences: Iterable[str], threads: int = 1) -> Iterator[str]:
        results = self.decode_all(map(self.steps.source.apply, sentences), threads=threads)
        return (self.steps.target.detokenize(result.texts[0]) for result in results)


def load_model(folder: PathLike, system: str | None = None) -> Model:
    """A tuned system of a finished experiment: by default, the one with the best dev BLEU.

    Or a run's grammar, with no language model and untuned weights.
    """
    files = find_model(folder, system)
    weights = read_weights(files.weights) if files.weights else None
    lm = read_arpa(files.lm) if files.lm else None
    return Model(files.system, load_grammar(files.grammar), lm, weights, files.options, files.steps)


def find_model(folder: PathLike, system: str | None = None) -> ModelFiles:
    path = Path(folder)
    if not (path / RECORD).is_file():
        if RunFolder(path).record.is_file():
            return _model_of_run(RunFolder(path), system)
        raise InputError(
            f"{path} is not a folder with an {RECORD} or a run.json. Give the {option('out')} "
            "folder of scfg experiment or scfg-sample, or name the parts with "
            f"{option('grammar')}, {option('lm')} and {option('weights')}."
        )
    summary = read_record(path).summary
    if summary is None:
        raise InputError(f"the experiment in {path} is not finished. Run its command again.")
    with reporting_damage(path):
        dev_bleu = {row["system"]: row["dev_bleu"] for row in summary["results"]}
        if system is None:
            system = max(dev_bleu, key=dev_bleu.__getitem__)
        options = SearchOptions(**summary["settings"]["search"])
        steps = Preparation.from_record(summary).steps
    check_choice(option("system"), system, dev_bleu)
    files = SystemFiles.of(system)
    return ModelFiles(system, path / files.grammar, path / LM, path / files.weights, options, steps)


def _model_of_run(run: RunFolder, system: str | None) -> ModelFiles:
    record = run.read_record()
    schedule, steps = record.settings.schedule, record.preparation.steps
    check_choice(option("system"), system or schedule, [schedule])
    if not run.grammar.exists():
        raise InputError(
            f"{run.path} has no grammar yet. Finish it: scfg-sample --out {run.path} --resume"
        )
    return ModelFiles(schedule, run.grammar, None, None, SearchOptions(), steps)


def experiment_files(folder: PathLike) -> list[Path]:
    """Those that an experiment or a run has written in `folder`, if any has."""
    path = Path(folder)
    if not (path / RECORD).is_file():
        return RunFolder(path).files()
    return [path / name for name in (RECORD, *read_record(path).files)]
