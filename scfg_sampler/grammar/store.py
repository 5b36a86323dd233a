"""A grammar as a binary file of plain arrays, which opens with no parsing."""

from pathlib import Path
from typing import Any

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar.grammar import Grammar, check_grammar
from scfg_sampler.storage.archives import Arrays, get_json, get_rows, open_arrays, save_arrays

STORE_VERSION = 2

_PACKED_BYTES = 1 << 26
"""A smaller grammar is not compressed, so that it opens sooner."""

_REMEDY = "Put back a good copy, or make the grammar again."
_LISTS = ("source_words", "target_words")
_TUPLES = ("feature_names", "labels")
_ROWS = ("sources", "targets", "links")
_ARRAYS = ("entries", "counts", "features", "heads")


def is_store(path: PathLike) -> bool:
    return Path(path).suffix == ".npz"


def save_grammar(grammar: Grammar, path: PathLike) -> None:
    """Saves every field exactly. The name must end in .npz, by which `load_grammar` knows it."""
    if not is_store(path):
        raise InputError(
            f"{path} would be read as text. End the name with .npz, or call write_grammar."
        )
    check_grammar(grammar)
    save_arrays(
        Path(path), STORE_VERSION, grammar.n_bytes > _PACKED_BYTES, **grammar_arrays(grammar)
    )


def open_grammar(path: PathLike) -> Grammar:
    with open_arrays(Path(path), STORE_VERSION, _REMEDY) as arrays:
        return grammar_from(arrays)


def grammar_arrays(grammar: Grammar) -> dict[str, Any]:
    strings = {name: getattr(grammar, name) for name in _LISTS + _TUPLES}
    return {"strings": strings, **{name: getattr(grammar, name) for name in _ROWS + _ARRAYS}}


def grammar_from(arrays: Arrays) -> Grammar:
    fields = get_json(arrays, "strings")
    fields |= {name: tuple(fields[name]) for name in _TUPLES}
    fields |= {name: get_rows(arrays, name) for name in _ROWS}
    fields |= {name: arrays[name] for name in _ARRAYS}
    return Grammar(**fields)
