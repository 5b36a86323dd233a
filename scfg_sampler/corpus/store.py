"""A corpus as a binary file of plain arrays."""

from pathlib import Path

from scfg_sampler.base.errors import option
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.storage.archives import get_json, get_rows, open_arrays, save_arrays
from scfg_sampler.text.inputs import InputFile

_VERSION = 2


def save_corpus(corpus: Corpus, path: Path) -> None:
    names = ("source_words", "target_words", "skipped", "inputs")
    save_arrays(
        path,
        _VERSION,
        corpus.n_words > 1_000_000,
        source=corpus.source,
        target=corpus.target,
        links=corpus.links,
        line_numbers=corpus.line_numbers,
        notes={name: getattr(corpus, name) for name in names} | corpus.preparation.to_record(),
    )


def load_corpus(path: Path) -> Corpus:
    remedy = f"Put back a good copy, or start again with {option('overwrite', True)}."
    with open_arrays(path, _VERSION, remedy) as arrays:
        notes = get_json(arrays, "notes")
        return Corpus(
            get_rows(arrays, "source"),
            get_rows(arrays, "target"),
            get_rows(arrays, "links"),
            notes["source_words"],
            notes["target_words"],
            arrays["line_numbers"],
            notes["skipped"],
            {role: InputFile(*file) for role, file in notes["inputs"].items()},
            preparation=Preparation.from_record(notes),
        )
