"""Real corpora and outside answers, which lie beside the checkout. Without them, tests skip."""

import gzip
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from scfg_sampler import corpus_from_pairs

ROOT = Path(__file__).resolve().parents[2]


def shared(*parts):
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"../shared/{'/'.join(parts)} is absent")
    return path


def training_files(name):
    _, source, target = name.split("-")
    return [shared("data", name, f"train.{part}.gz") for part in (source, target, "align")]


@cache
def first_pairs(name, n_pairs):
    columns = []
    for path in training_files(name):
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            columns.append(list(islice(lines, n_pairs)))
    return corpus_from_pairs(zip(*columns, strict=True))
