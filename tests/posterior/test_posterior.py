"""The posterior's figures against those of enumeration."""

import math
import multiprocessing
import random
import shutil
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import scfg_sampler as scfg
from scfg_sampler.cli.main import main
from scfg_sampler.sampling import history
from scfg_sampler.trees._expected_f1 import choose_spans

from support.naive_model import log_likelihoods, rules_of, sentence_states
from support.pairs import corpus_of, random_pair
from support.shared import ROOT

CORPUS = corpus_of(
    "a b c ||| A B C ||| 0-0 1-1 2-2", "a b a b ||| A B B A ||| 0-0 1-1 2-3 3-2", "c ||| C ||| 0-0"
)
SETTINGS = scfg.Settings(schedule="mixed", alpha=2)
DEMO = scfg.demo_corpus(60)


@cache
def enumerated():
    scores = log_likelihoods(CORPUS, SETTINGS)
    total = sum(map(math.exp, scores.values()))
    return {state: math.exp(score) / total for state, score in scores.items()}


@pytest.fixture(scope="module")
def posterior():
    return scfg.sample(CORPUS, settings=SETTINGS, iters=12_000, burn_in=100, chains=2).posterior


def test_the_moments_of_rules(posterior):
    sums = [Counter(), Counter(), Counter()]
    for state, p in enumerated().items():
        pairs = zip(CORPUS, state, strict=True)
        for rule, n in Counter(r for pair, nodes in pairs for r in rules_of(pair, nodes)).items():
            for total, value in zip(sums, (n, n * n, 1), strict=True):
                total[rule] += p * value
    found = {(rule.source, rule.target): rule for rule in posterior.rules}
    assert {rule for rule, p in sums[2].items() if p > 0.002} <= found.keys() <= sums[0].keys()
    for key, rule in found.items():
        mean, square, in_use = (total[key] for total in sums)
        expected = mean, math.sqrt(max(square - mean**2, 0)), in_use
        assert (rule.count, *rule.features.values()) == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("index", range(len(CORPUS)))
def test_the_probabilities_of_brackets_and_cuts(posterior, index):
    cuts, sources, targets = Counter(), Counter(), Counter()
    for state, p in enumerated().items():
        for span, is_cut in state[index]:
            cuts[span] += p * is_cut
            sources[span[:2]] += p
            targets[span[2:]] += p
    found = posterior.sentence(index)
    assert found.cuts == pytest.approx(dict(+cuts), abs=0.025)
    assert found.brackets("source") == pytest.approx(dict(sources), abs=0.025)
    assert found.brackets("target") == pytest.approx(dict(targets), abs=0.025)


def best_f1(spans, n_true):
    def crosses(a, b):
        return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]

    trees = (tree for size in range(6) for tree in combinations(spans, size))
    sound = (tree for tree in trees if not any(crosses(*two) for two in combinations(tree, 2)))
    return {frozenset(t): 2 * sum(map(spans.get, t)) / (len(t) + n_true) for t in sound}


@pytest.mark.parametrize("seed", range(20))
def test_no_tree_has_a_higher_expected_f1(seed):
    rng = random.Random(seed)
    spans = {
        span: rng.random() ** 3 for span in combinations(range(7), 2) if 1 < span[1] - span[0] < 6
    }
    keys = np.array([start << 16 | end for start, end in spans])
    is_chosen = choose_spans(keys, np.array([*spans.values()]), np.array([6]))
    scores = best_f1(spans, sum(spans.values()))
    chosen = frozenset(span for span, is_in in zip(spans, is_chosen, strict=True) if is_in)
    assert scores[chosen] == pytest.approx(max(scores.values()))


@pytest.mark.parametrize("side", ["source", "target"])
def test_the_trees_are_those_of_the_sentences_figures(posterior, side):
    found = posterior.sentence(1)
    spans = {s: p for s, p in found.brackets(side).items() if 1 < s[1] - s[0] < 4}
    scores = best_f1(spans, sum(spans.values()))
    assert set(posterior.trees(side)[1].spans) == max(scores, key=scores.get)
    majority = {(n.span(side).start, n.span(side).stop) for n, p in found.cuts.items() if p > 0.5}
    assert set(posterior.trees(side, "majority")[1].spans) == majority


@pytest.mark.parametrize("seed", range(8))
def test_the_held_out_likelihood_is_the_sum_over_all_sets_of_cuts(seed):
    rng = random.Random(seed)
    pairs = [random_pair(rng, 5) for _ in range(14)]
    corpus, held = scfg.corpus_from_pairs(pairs[:12]), scfg.corpus_from_pairs(pairs[10:])
    posterior = scfg.sample(corpus, iters=60).posterior
    known = {(r.source, r.target): r.count - r.features["probability"] / 2 for r in posterior.rules}
    n_types = float(posterior.rules.feature("probability").sum())
    counts = [Counter(word for pair in corpus for word in pair[side]) for side in (0, 1)]

    def words(sides):
        return math.prod(
            (own[word] + 1) / (own.total() + len(own) + 1) / 2
            for side, own in zip(sides, counts, strict=True)
            for word in side
            if isinstance(word, str)
        )

    def probability(rule):
        k = sum(isinstance(symbol, int) for symbol in rule[0])
        new = words(rule) / 8 ** (k + 1) / math.factorial(k)
        return (known.get(rule, 0) + (5 + n_types / 2) * new) / (posterior.rules.counts.sum() + 5)

    expected = 0
    for pair in held:
        sets = {frozenset(n for n in state if n[1]) for state in sentence_states(pair, 99)}
        total = sum(math.prod(map(probability, rules_of(pair, cuts))) for cuts in sets)
        [((a, b, c, d), _)] = min(sets, key=len)
        outside = pair.source[:a] + pair.source[b:], pair.target[:c] + pair.target[d:]
        expected += math.log(total * words(outside) / 16)
    assert posterior.held_out(held) == (pytest.approx(expected), held.n_words, 0)


def test_neither_the_start_nor_the_annealing_is_in_the_posterior():
    assert scfg.sample(DEMO, iters=30, burn_in=0).posterior.iterations == list(range(21, 31))
    assert scfg.sample(DEMO, iters=6, model="dp").posterior.iterations == [4, 5, 6]
    with pytest.raises(scfg.InputError, match=r"end at sweep 20\. Resume it for more sweeps"):
        scfg.sample(DEMO, iters=20).posterior.sentence(0)


def test_a_resumed_run_keeps_the_states_of_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "_WORDS_KEPT", 1)
    options = {"schedule": "mixed", "chains": 2}
    whole = scfg.sample(DEMO, iters=75, **options)
    scfg.sample(DEMO, iters=33, out=tmp_path, **options)
    parts = scfg.sample(DEMO, iters=75, out=tmp_path, resume=True)
    assert whole.posterior.iterations == [40, 48, 56, 64, 72, 75]
    assert list(parts.grammar) == list(whole.grammar)
    assert list(scfg.run_posterior(tmp_path).rules) == list(whole.posterior.rules)
    assert list(scfg.run_grammar(tmp_path, len(whole.grammar))) == list(whole.grammar)


def test_chains_are_the_runs_of_their_seeds_pooled(tmp_path):
    options = {"iters": 30, "rules": "plain"}
    pooled = scfg.sample(DEMO, seed=5, chains=3, out=tmp_path, **options)
    runs = [scfg.sample(DEMO, seed=seed, **options) for seed in (5, 6, 7)]
    for grammar in (lambda run: run.grammar), (lambda run: run.posterior.rules):
        means = Counter()
        for rule in (rule for run in runs for rule in grammar(run)):
            means[str(rule)] += rule.count / 3
        assert {str(rule): rule.count for rule in grammar(pooled)} == pytest.approx(means)
    [apart], [together], [stored] = map(scfg.diagnose, (runs, pooled, tmp_path))
    assert apart.mixing == together.mixing
    assert stored.mixing["rule_types"] == apart.mixing["rule_types"]
    assert len(scfg.plot_runs([pooled, runs[0]]).axes[0].lines) == 4


def test_the_commands_show_the_posterior(tmp_path, capfd):
    out = str(tmp_path)
    assert main(["sample", "--iters=40", "--chains=2", "--burn-in=30", "--out", out]) == 0
    assert "R-hat" in capfd.readouterr().out
    posterior = scfg.run_posterior(out)
    assert str(posterior) == "20 samples from sweeps 31 to 40 of 2 chains"
    means = {str(rule): f"{rule.count:.1f}" for rule in posterior.rules}
    for more in ([], ["--posterior"]):
        assert main(["show", out, "--word", "casa", *more]) == 0
        for line in capfd.readouterr().out.splitlines():
            assert line.split()[0] == means.get(line.rpartition("  ")[2], "0.0")
    assert main(["show", out, "--sentence=2", "--posterior"]) == 0
    assert len(capfd.readouterr().out.splitlines()) == 1 + len(posterior.sentence(1).nodes)


def test_a_released_run_says_that_its_posterior_needs_more_sweeps(tmp_path, capfd):
    folder = shutil.copytree(ROOT / "tests/released/88b8fa8/run", tmp_path / "run")
    assert main(["show", str(folder), "--posterior"]) == 2
    assert "format version 1" in capfd.readouterr().err
    assert main(["sample", "--resume", "--iters=60", "--out", str(folder)]) == 0
    assert scfg.run_posterior(folder).iterations == list(range(31, 61))


def test_a_corpus_can_be_sliced():
    assert list(DEMO[5:9]) == list(DEMO)[5:9] == list(DEMO[[5, 6, 7, 8]])
    assert DEMO[5:9].digest() == scfg.corpus_from_pairs(list(DEMO)[5:9]).digest()


def test_runs_and_models_go_through_multiprocessing():
    run = scfg.sample(DEMO, iters=30)
    assert run.derivations[0]
    model = scfg.load_model(ROOT / "tests/released/88b8fa8/experiment")
    expected = model.decoder().translate("la casa")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        same_run, same_model, made = (
            *pool.apply(tuple, [[run, model]]),
            pool.apply(scfg.sample, [DEMO], {"iters": 30}),
        )
    assert same_model.decoder().translate("la casa") == expected
    for other in (same_run, made):
        assert list(other.posterior.rules) == list(run.posterior.rules)
        assert str(other.derivations[0]) == str(run.derivations[0])
