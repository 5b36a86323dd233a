"""An experiment's folder as a model to translate with."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, check_choice
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import open_grammar
from scfg_sampler.pipeline.ledger import RECORD, read_record, reporting_damage
from scfg_sampler.translation.arpa import read_arpa
from scfg_sampler.translation.decoder import Decoder, SearchOptions
from scfg_sampler.translation.ngram_model import NgramModel
from scfg_sampler.translation.weights import read_weights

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
    lm: Path
    weights: Path
    options: SearchOptions
    """Those that the experiment translated with."""


@dataclass(frozen=True)
class Model:
    system: str
    grammar: Grammar
    lm: NgramModel
    weights: dict[str, float]
    options: SearchOptions

    def decoder(self) -> Decoder:
        return Decoder(self.grammar, self.lm, self.weights, self.options)


def load_model(folder: PathLike, system: str | None = None) -> Model:
    """A tuned system of a finished experiment: by default, the one with the best dev BLEU."""
    files = find_model(folder, system)
    weights, grammar = read_weights(files.weights), open_grammar(files.grammar)
    return Model(files.system, grammar, read_arpa(files.lm), weights, files.options)


def find_model(folder: PathLike, system: str | None = None) -> ModelFiles:
    path = Path(folder)
    if not (path / RECORD).is_file():
        raise InputError(
            f"{path} is not a folder with an {RECORD}. Give the --out folder of scfg experiment, "
            "or name the parts with --grammar, --lm and --weights."
        )
    summary = read_record(path).summary
    if summary is None:
        raise InputError(f"the experiment in {path} is not finished. Run its command again.")
    with reporting_damage(path):
        dev_bleu = {row["system"]: row["dev_bleu"] for row in summary["results"]}
        if system is None:
            system = max(dev_bleu, key=dev_bleu.__getitem__)
        options = SearchOptions(**summary["settings"]["search"])
    check_choice("--system", system, dev_bleu)
    files = SystemFiles.of(system)
    return ModelFiles(system, path / files.grammar, path / LM, path / files.weights, options)


def experiment_files(folder: PathLike) -> list[Path]:
    """Those that an experiment has written in `folder`, if any has."""
    path = Path(folder)
    names = [RECORD, *read_record(path).files] if (path / RECORD).is_file() else []
    return [path / name for name in names]
