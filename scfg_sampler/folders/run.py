"""The folder of a sampling run."""

from dataclasses import asdict
from shlex import join
from typing import NamedTuple

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.corpus.store import load_corpus
from scfg_sampler.folders.folder import CHECKPOINT, Folder
from scfg_sampler.sampling.prior import BaseMeasure
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.inputs import InputFile, inputs_from_record, inputs_to_record


class RunRecord(NamedTuple):
    """What run.json says of a run."""

    package_version: str
    settings: Settings
    n_ranks: int
    """The most that any part of the run has used."""
    inputs: dict[str, InputFile]
    preparation: Preparation
    corpus_digest: str
    n_pairs: int
    n_skipped: dict[str, int]
    """By reason."""
    is_finished: bool
    prior_digest: str | None
    """If a user gave a prior, which the checkpoint holds."""


class RunFolder(Folder):
    noun = "a run"
    command = "scfg-sample"
    numbered_in = "runs"
    version = 2
    marks = ("run.json",)
    results = ("grammar.gz", "grammar.npz", "convergence.png")
    other_files = ("corpus.npz", "trace.tsv", CHECKPOINT)

    def __init__(self, path: PathLike) -> None:
        super().__init__(path)
        self.grammar, self.exact_grammar, self.plot = (self.path / name for name in self.results)
        self.corpus, self.trace, _ = (self.path / name for name in self.other_files)

    @property
    def resume_command(self) -> str:
        return join([self.command, "--resume", "--out", str(self.path)])

    def describe(
        self,
        corpus: Corpus,
        settings: Settings,
        n_ranks: int,
        prior: BaseMeasure | None = None,
        n_rules: int | None = None,
    ) -> None:
        """Writes run.json. A run is finished once it has `n_rules`."""
        skipped = corpus.skipped.items()
        record = {
            "settings": asdict(settings),
            "approximations": settings.approximations(n_ranks),
            "prior_sha256": prior and prior.digest(),
            "ranks": n_ranks,
            "inputs": inputs_to_record(corpus.inputs),
            **corpus.preparation.to_record(),
            "corpus": {"pairs": len(corpus), "words": corpus.n_words, "sha256": corpus.digest()},
            "skipped": {why: {"count": len(lines), "lines": lines} for why, lines in skipped},
            "finished": n_rules is not None,
            "rules": n_rules,
        }
        self.write_record(record)

    def read_record(self) -> RunRecord:
        with self.reading_record() as record:
            return RunRecord(
                str(record["package_version"]),
                Settings(**record["settings"]),
                int(record["ranks"]),
                inputs_from_record(record["inputs"]),
                Preparation.from_record(record),
                str(record["corpus"]["sha256"]),
                int(record["corpus"]["pairs"]),
                {why: int(each["count"]) for why, each in record["skipped"].items()},
                bool(record["finished"]),
                record.get("prior_sha256"),
            )

    def read_corpus(self) -> Corpus:
        corpus = load_corpus(self.corpus)
        if corpus.digest() != self.read_record().corpus_digest:
            raise InputError(f"{self.corpus} is another run's. Put back this run's own copy.")
        return corpus
