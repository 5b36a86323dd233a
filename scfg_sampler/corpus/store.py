"""A corpus as a binary file of plain arrays."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scfg_sampler.base._sequences import Sequences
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
    with open_arrays(path, _VERSION, _remedy()) as arrays:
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


def save_alignments(alignments: Sequence[Sequences], path: Path) -> None:
    save_arrays(path, _VERSION, n=len(alignments), **{str(i): a for i, a in enumerate(alignments)})


def load_alignments(path: Path, corpus: Corpus) -> list[Sequences]:
    """Other links for the pairs of `corpus`."""
    with open_arrays(path, _VERSION, _remedy()) as arrays:
        return [replace(corpus, links=get_rows(arrays, str(i))).links for i in range(arrays["n"])]


def _remedy() -> str:
    return f"Put back a good copy, or start again with {option('overwrite', True)}."
