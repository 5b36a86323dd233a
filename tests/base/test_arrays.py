import pickle
import random

import pytest

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences


def random_rows(seed):
    rng = random.Random(seed)
    return [rng.choices([-2, -1, 0, 1, 2**31 - 1], k=rng.randint(0, 7)) for _ in range(3000)]


@pytest.mark.parametrize("seed", range(3))
def test_ranks_are_a_stable_sort(seed):
    rows = random_rows(seed)
    order = sorted(range(len(rows)), key=rows.__getitem__)
    assert Sequences.from_rows(rows).ranks().argsort().tolist() == order


@pytest.mark.parametrize("seed", range(3))
def test_interner_numbers_keys_in_order_of_arrival(seed):
    rows, ids, interner = random_rows(seed), {}, Interner()
    expected = [ids.setdefault(tuple(row), len(ids)) for row in rows]
    assert interner.intern_rows(Sequences.from_rows(rows)).tolist() == expected
    assert [tuple(row) for row in interner.to_sequences()] == list(ids)


def test_take_and_pickle():
    rows = Sequences.from_rows([[1, 2], [], [3]])
    assert list(pickle.loads(pickle.dumps(rows.take([2, 1, 0, 2])))) == [[3], [], [1, 2], [3]]


@pytest.mark.parametrize("offsets", [[], [1, 2], [0, 3], [0, 2, 1, 2]])
def test_offsets_are_checked(offsets):
    with pytest.raises(ValueError, match="offsets"):
        Sequences([5, 6], offsets)
