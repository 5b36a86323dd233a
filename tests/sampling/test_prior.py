"""A user's own base measure."""

import math

import pytest

import scfg_sampler as scfg

from support.enumeration import TOLERANCE, chain_distance
from support.pairs import corpus_of

CORPUS = corpus_of(*["a b c ||| A B C ||| 0-0 1-1 2-2"] * 2, "a b ||| B A ||| 0-1 1-0")
PRIOR = scfg.Prior(
    source_weight={"a": 0.05, "b": 3},
    target_weight=lambda word: 1 / (ord(word) - 64),
    length=lambda n: 0.6**n * (1 + n % 2),
)


@pytest.mark.parametrize("schedule", ["token", "type", "block", "mixed"])
@pytest.mark.parametrize(
    ("model", "prior"), [("lexical", PRIOR), ("dp", scfg.Prior(length=PRIOR.length))]
)
def test_every_schedule_reaches_its_posterior(schedule, model, prior):
    assert chain_distance(CORPUS, scfg.Settings(schedule=schedule, model=model), prior) < TOLERANCE


def test_a_run_keeps_it_and_refuses_another(tmp_path):
    whole = scfg.sample(CORPUS, prior=PRIOR, iters=40)
    assert whole.trace[0] != scfg.sample(CORPUS, iters=0).trace[0]
    scfg.sample(CORPUS, prior=PRIOR, iters=10, out=tmp_path)
    with pytest.raises(scfg.InputError, match="the prior is not the same"):
        scfg.sample(CORPUS, prior=scfg.Prior(length=math.exp), out=tmp_path, resume=True)
    resumed = scfg.sample(CORPUS, iters=40, out=tmp_path, resume=True)
    assert [row[:4] for row in resumed.trace] == [pytest.approx(row[:4]) for row in whole.trace]


@pytest.mark.parametrize(
    ("prior", "model", "phrase"),
    [
        (scfg.Prior(source_weight={"a": -2.3}), "lexical", r"source_weight\('a'\) is -2.3"),
        (scfg.Prior(source_weight={"A": 1}), "lexical", "no word of the corpus's source"),
        (scfg.Prior(length=lambda n: math.nan), "lexical", r"length\(0\) is nan"),
        (PRIOR, "dp", "does not charge for words"),
    ],
)
def test_a_mistake_is_named(prior, model, phrase):
    with pytest.raises(scfg.InputError, match=phrase):
        scfg.sample(CORPUS, prior=prior, model=model)
