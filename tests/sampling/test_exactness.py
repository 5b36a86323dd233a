"""The chains against the posterior, and the proof that this comparison can fail."""

import importlib.util
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from scfg_sampler import Chain, Settings
from scfg_sampler.sampling import _derivations
from scfg_sampler.sampling.moves import (
    OTHER_MODELS,
    SCHEDULES,
    EdgeMove,
    RuleMove,
    TokenMove,
    moves_of,
)
from scfg_sampler.sampling.moves._move import sweep

from support.enumeration import N_VISITS, TOLERANCE, chain_distance, distance, random_case
from support.naive_model import NaiveModel, chain_rules, chain_state, log_likelihoods
from support.pairs import corpus_of
from support.shared import ROOT

EXACT = ["token", "type", "block", "mixed"]
SEEDS = range(12)
COUPLED = corpus_of(*["a b ||| A B ||| 0-0 1-1"] * 5)
BY_HAND = {
    "coupled sites": (COUPLED, 7),
    "one rule with other links": (
        corpus_of(
            *["a b ||| A A ||| 0-0 1-1", "a b ||| A A ||| 0-1 1-0"] * 2,
            "a b ||| A A ||| 0-0 0-1 1-1",
        ),
        7,
    ),
    "one rule in either slot": (corpus_of(*["a u a ||| A A ||| 0-0 2-1"] * 4), 7),
    "sites that chain": (corpus_of("a a a a ||| A A A A ||| 0-0 1-1 2-2 3-3"), 7),
    "one type twice in a sentence": (
        corpus_of("a b a b ||| A B A B ||| 0-0 1-1 2-2 3-3", "a b ||| A B ||| 0-0 1-1"),
        7,
    ),
    "one rule narrow and wide": (
        corpus_of(
            *["c a b ||| C A B ||| 0-0 1-1 2-2"] * 2, "c a b ||| C A B B ||| 0-0 1-1 2-2 2-3"
        ),
        2,
    ),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("schedule", EXACT)
def test_random_corpora(schedule, seed):
    corpus, settings = random_case(seed)
    assert chain_distance(corpus, replace(settings, schedule=schedule)) < TOLERANCE


def test_random_corpora_have_every_hard_feature():
    pairs = [pair for seed in SEEDS for pair in random_case(seed)[0]]
    sources, targets = ([[link[side] for link in p.links] for p in pairs] for side in (0, 1))
    assert any(len(set(pair.source)) < len(pair.source) for pair in pairs)
    assert any(len(set(js)) == len(js) and js != sorted(js) for js in targets)
    for side, linked in enumerate((sources, targets)):
        assert any(len(set(at)) < len(p[side]) for p, at in zip(pairs, linked, strict=True))
        assert any(len(set(at)) < len(at) for at in linked)


@pytest.mark.parametrize("name", BY_HAND)
@pytest.mark.parametrize("model", ["dp", "lexical"])
@pytest.mark.parametrize("schedule", EXACT)
def test_hard_cases(schedule, model, name):
    corpus, max_span = BY_HAND[name]
    settings = Settings(schedule=schedule, model=model, max_span=max_span)
    assert chain_distance(corpus, settings) < TOLERANCE


@pytest.mark.parametrize("model", ["dp", "lexical"])
@pytest.mark.parametrize("schedule", ["token", "type"])
def test_moves_that_are_skipped_under_wide_nodes(schedule, model, monkeypatch):
    # The first root is prime, with two children. The second pair shares types with it.
    corpus = corpus_of(
        "a b c u d ||| U A B C D U ||| 0-1 1-2 2-3 3-0 3-5 4-4", "a b c ||| A B C ||| 0-0 1-1 2-2"
    )
    monkeypatch.setattr(_derivations, "MAX_ARITY", 1)
    assert chain_distance(corpus, Settings(schedule=schedule, model=model)) < TOLERANCE


def test_pyp_is_exact_while_its_tables_are_fixed():
    corpus, settings = random_case(2)[0], Settings(schedule="type", model="pyp")
    chain, visits, bits = Chain(corpus, settings), Counter(), np.random.SFC64(0)
    tables = NaiveModel(corpus, settings).tables(chain_rules(chain))
    for _ in range(N_VISITS):
        sweep(chain.state, chain.moves, bits, 0, len(corpus))
        visits[chain_state(chain)] += 1
    assert distance(log_likelihoods(corpus, settings, tables), visits) < TOLERANCE


@pytest.mark.parametrize("model", ["dp", "lexical"])
def test_one_stage_fails(model):
    assert chain_distance(COUPLED, Settings(schedule="type-one-stage", model=model)) > 2 * TOLERANCE


def mutant(folder, source, old, new):
    """A move's own source, compiled with one change."""
    shutil.copytree(ROOT / "cython_src", folder / "scfg_sampler")
    original, name = folder / "scfg_sampler/sampling/moves" / source, folder.name
    assert original.read_text().count(old) == 1
    header = f"# distutils: language=c++\n# distutils: include_dirs={np.get_include()}\n"
    (folder / f"{name}.pyx").write_text(header + original.read_text().replace(old, new))
    if original.with_suffix(".pxd").exists():
        shutil.copy(original.with_suffix(".pxd"), folder / f"{name}.pxd")
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-3", "-i", f"{name}.pyx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    spec = importlib.util.spec_from_file_location(name, next(folder.glob(f"{name}*.so")))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def without_binomial(tmp_path_factory):
    binomial = "log(<double>(n - m) / (m + 1))"
    return mutant(tmp_path_factory.mktemp("mutant"), "_type.pyx", binomial, "0")


@pytest.mark.parametrize("model", ["dp", "lexical"])
def test_dropped_binomial_coefficient_fails(model, without_binomial, monkeypatch):
    *others, type_move = moves_of("type", model, 1)
    moves = (*others, getattr(without_binomial, type_move.__name__))
    monkeypatch.setitem(SCHEDULES["type"], model, moves)
    assert chain_distance(COUPLED, Settings(schedule="type", model=model)) > 2 * TOLERANCE


ROWS = {
    "a long row": (
        corpus_of("a b c d ||| A B C D ||| 0-0 1-1 2-2 3-3", "a b c ||| A B C ||| 0-0 1-1 2-2"),
        7,
    ),
    "a row wider than the limit": (corpus_of(*["a b c d ||| A B C D ||| 0-0 1-1 2-2 3-3"] * 2), 2),
    "inverted, with a gap": (corpus_of(*["a u b c ||| C B A ||| 0-2 2-1 3-0"] * 2), 7),
    "neighbours that only the sites have": (corpus_of(*["a b c ||| A B C ||| 0-0 1-1 2-2"] * 3), 2),
}


def mostly(rule_move, monkeypatch):
    """Makes `mixed` a schedule of little but this move, which alone cannot reach every state."""

    def eager(state):
        return rule_move(state, budget=99, least=1)

    eager.uses_root_index = True
    moves = (EdgeMove, TokenMove, *[eager] * 12)
    monkeypatch.setitem(SCHEDULES, "mixed", {OTHER_MODELS: moves})


@pytest.mark.parametrize("name", [*ROWS, *BY_HAND, *SEEDS])
def test_the_rule_move(name, monkeypatch):
    if name in SEEDS:
        corpus, settings = random_case(name)
    else:
        corpus, max_span = (ROWS | BY_HAND)[name]
        settings = Settings(max_span=max_span)
    mostly(RuleMove, monkeypatch)
    assert chain_distance(corpus, replace(settings, schedule="mixed")) < TOLERANCE


def test_a_rule_move_that_forgets_the_bracketings_fails(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("mutant")
    mostly(mutant(folder, "rule/_rule.pyx", "log(n_long / n_short)", "0").RuleMove, monkeypatch)
    assert chain_distance(ROWS["a long row"][0], Settings(schedule="mixed")) > 2 * TOLERANCE
