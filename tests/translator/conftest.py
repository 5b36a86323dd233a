import shutil

import pytest

from scfg_sampler import EvaluationSet, demo_corpus, train
from scfg_sampler.corpus.demo import as_raw_text

pytest.importorskip("thot")

NUMBERED = [
    ("Tengo 3 libros y %s.", "I own %s and 3 books."),
    ("Tengo 7 gatos.", "I own seven cats."),
    *[("Buenas noches.", "Good night.")] * 2,
    ("Buenas noches.", "Good evening."),
]


@pytest.fixture(scope="session")
def pairs():
    return [*as_raw_text(demo_corpus(400)), *NUMBERED]


@pytest.fixture(scope="session")
def unseen(pairs):
    known = dict(pairs)
    return [pair for pair in as_raw_text(demo_corpus(560)) if pair[0] not in known][:120]


@pytest.fixture(scope="session")
def trained(tmp_path_factory, pairs, unseen):
    """Its test set is the last half of `unseen`, and one stored pair."""
    dev, test = (
        EvaluationSet([f for f, _ in part], [[e for _, e in part]])
        for part in (unseen[:60], [*unseen[60:], pairs[0]])
    )
    out = tmp_path_factory.mktemp("model")
    return train(pairs, out, dev=dev, test=test, iters=10, tune_passes=2, threads=1)


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained.folder, tmp_path / "model")
