"""Answers from outside the project."""

import re

import numpy as np
import pytest

from scfg_sampler import Chain, Forests, Settings, read_bitext, sample

from support.shared import first_pairs, shared

LAWS = [
    "coupled",
    "coupled-lexical",
    "one-pair",
    "reordered",
    "repeats",
    "span-limit",
    "wide-target",
]


def total_variation(name, schedule):
    law = shared("conformance", "posterior", f"{name}.tsv")
    given = dict(item.split("=") for item in law.read_text().splitlines()[0].split()[1:])
    values, probabilities = np.loadtxt(law, skiprows=2, unpack=True)
    run = sample(
        read_bitext(law.with_suffix(".txt")),
        schedule=schedule,
        model=given["model"],
        alpha=float(given["alpha"]),
        max_span=int(given["max_span"]),
        iters=50_000,
    )
    trace = np.array([row.log_likelihood for row in run.trace[1:]])
    nearest = np.searchsorted((values[1:] + values[:-1]) / 2, trace)
    assert np.abs(values[nearest] - trace).max() < 0.002
    bins = np.cumsum(np.diff(values, prepend=-np.inf) >= 0.002)
    expected = np.bincount(bins, probabilities)
    seen = np.bincount(bins[nearest], minlength=len(expected)) / len(trace)
    return np.abs(seen - expected).sum() / 2


@pytest.mark.parametrize("name", LAWS)
@pytest.mark.parametrize("schedule", ["token", "type", "block", "mixed"])
def test_posterior_laws(schedule, name):
    assert total_variation(name, schedule) < (0.01 if name == "one-pair" else 0.04)


def test_every_law_is_tested():
    assert {path.stem for path in shared("conformance", "posterior").glob("*.tsv")} == set(LAWS)


def test_one_stage_misses_a_law():
    assert total_variation("coupled", "type-one-stage") > 0.1


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


@pytest.mark.parametrize("name", ["multi30k-de-en", "tanaka-ja-en", "comtrans-de-en"])
def test_starting_state(name):
    text = shared("conformance", "README.md").read_text("utf-8")
    [row] = re.findall(rf"^\| `{name}` \|(.*)\|$", text, re.MULTILINE)
    corpus = first_pairs(name, 500)
    forests, chain = Forests(corpus), Chain(corpus, Settings(model="dp", seed=3))
    assert [
        sum(forest.n_nodes for forest in forests),
        sum(forest.n_hyperedges for forest in forests),
        chain.rule_tokens,
        chain.rule_types,
        round(chain.log_likelihood(), 3),
    ] == [number(cell) for cell in row.split("|")]


def test_lexical_starting_state():
    [figure] = re.findall(r"start at (\S+)", shared("conformance", "README.md").read_text("utf-8"))
    assert round(Chain(first_pairs("multi30k-de-en", 500)).log_likelihood(), 2) == number(figure)


@pytest.mark.parametrize("name", ["multi30k-de-en", "tanaka-ja-en"])
def test_type_beats_token(name):
    runs = [sample(first_pairs(name, 3000), schedule=s, iters=20) for s in ("type", "token")]
    assert runs[0].trace[-1].log_likelihood > runs[1].trace[-1].log_likelihood
