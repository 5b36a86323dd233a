from statistics import NormalDist

import numpy as np
import pytest

from scfg_sampler.report.diagnosis import diagnose

from support.runs import make_run, make_seeds, noise


@pytest.mark.parametrize(
    ("chains", "status"),
    [
        (noise(4, 1001), "converged"),
        (np.sign(noise(4, 1001)), "converged"),
        (noise(4, 1001) + 100 * (np.arange(1001) <= 500), "converged"),
        (np.tile(np.arange(41) % 10, (2, 1)), "few samples"),
        (noise(3, 101) + np.arange(101), "rising"),
        (noise(2, 401) + np.array([[0], [3]]), "disagree"),
        ([[1] * 41, [2] * 41], "disagree"),
        ([[1] * 41, noise(41)], "disagree"),
        (np.zeros((2, 41)), "constant"),
        (noise(2, 20), "too short"),
        (noise(2, 1), "too short"),
    ],
)
def test_verdicts(tmp_path, chains, status):
    (diagnosis,) = diagnose(make_seeds(tmp_path, chains))
    assert diagnosis.status == status
    assert "nan" not in str(diagnosis).replace(str(tmp_path), "")


def test_r_hat_is_that_of_the_ranks_of_the_split_second_halves(tmp_path):
    chains = np.exp(noise(3, 81) + np.array([[0], [1], [2]]))
    halves = chains[:, 41:].reshape(6, 20)
    ranks = halves.ravel().argsort().argsort().reshape(6, 20) + 1
    z = np.vectorize(NormalDist().inv_cdf)((ranks - 3 / 8) / (120 + 1 / 4))
    expected = np.sqrt(19 / 20 + z.mean(axis=1).var(ddof=1) / z.var(axis=1, ddof=1).mean())
    (diagnosis,) = diagnose(make_seeds(tmp_path, chains))
    assert diagnosis.mixing["log_likelihood"].r_hat == pytest.approx(expected)
    assert diagnosis.mixing["rule_types"] is None


def test_draws_that_repeat_count_once(tmp_path):
    (diagnosis,) = diagnose(make_seeds(tmp_path, noise(4, 500).repeat(10, axis=1)))
    assert diagnosis.mixing["log_likelihood"].ess == pytest.approx(1000, rel=0.25)


def test_runs_of_unequal_length_are_compared_where_they_overlap(tmp_path):
    runs = make_seeds(tmp_path, [noise(1001), noise(101), noise(61), noise(4)])
    (diagnosis,) = diagnose(runs)
    assert diagnosis.iterations == (31, 60)
    assert diagnosis.left_out == [str(runs[3])]


def test_only_other_seeds_of_the_same_chain_are_compared(tmp_path):
    first = make_run(tmp_path / "first")
    others = {"schedule": "token", "alpha": 1, "ranks": 2, "words": "b"}
    runs = [make_run(tmp_path / key, seed=1, **{key: value}) for key, value in others.items()]
    runs += [first, make_run(tmp_path / "same seed", range(25))]
    assert diagnose(runs) == []
    second = make_run(tmp_path / "second", seed=1, iters=7, max_scope=1)
    (diagnosis,) = diagnose([*runs, second])
    assert diagnosis.runs == [str(first), str(second)]
