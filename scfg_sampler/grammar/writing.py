"""What the three formats' writers share."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar._writer import RuleWriter
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.store import is_store
from scfg_sampler.storage.outputs import packing

_RULES_PER_WRITE = 4096


def check_text_name(path: PathLike) -> None:
    if is_store(path):
        raise InputError(f"{path} would be taken for a binary store. Give it another ending.")


def write_rules(writer: RuleWriter, n_rules: int, path: PathLike) -> None:
    check_text_name(path)
    with packing(path) as out:
        out.writelines(batches(writer, n_rules))


def batches(writer: RuleWriter, n_rules: int) -> Iterator[bytes]:
    return (writer.lines(first, _RULES_PER_WRITE) for first in range(0, n_rules, _RULES_PER_WRITE))


def glue_labels(grammar: Grammar, goal: str) -> tuple[str, list[str]]:
    """A name like `goal` that no rule uses, and the labels to glue. Unknown words get X."""
    names = (f"{goal}{number or ''}" for number in count())
    heads = [grammar.labels[i] for i in np.flatnonzero(np.bincount(grammar.heads))]
    return next(name for name in names if name not in grammar.labels), sorted({"X", *heads})
