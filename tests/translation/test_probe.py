import numpy as np
import pytest

from scfg_sampler.translation.tuning.candidates import length_ratio
from scfg_sampler.translation.tuning.probe import choose_probes, fit_real_length


def stats_of(length, reference_length=1000):
    return np.array([[round(length), reference_length, *[0] * 11]])


@pytest.mark.parametrize("start", [-3, -0.5, 0, 0.5, 6])
@pytest.mark.parametrize("slope", [0.04, 0.1, 0.3])
def test_the_length_is_found_though_it_runs_away_on_one_side(start, slope):
    def decode(weights):
        return stats_of(7000 if weights[0] < -1 else 1000 * np.exp(-slope * weights[0]))

    weights, stats = fit_real_length(decode, np.array([start, 5.0]), np.array([1.0, 0]), 1)
    assert length_ratio(stats) == length_ratio(decode(weights)) == pytest.approx(1, abs=0.03)
    assert weights[1] == 5


def test_a_length_that_nothing_changes_leaves_the_weights_alone():
    weights, _ = fit_real_length(lambda _: stats_of(500), np.array([2.0]), np.array([1.0]), 1)
    assert weights.tolist() == [2]


def test_probes_have_references_and_come_from_all_over():
    stats = np.concatenate([stats_of(0, 20 * (n % 2)) for n in range(2000)])
    probes = choose_probes(stats)
    assert (stats[probes, 1].sum(), probes[0], probes[-1]) == (2000, 1, 1981)
