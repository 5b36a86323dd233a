import random
from itertools import product

import pytest

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.corpus.alignment._symmetrise import grow_diag_final_and
from scfg_sampler.corpus.links import unpack_links


def naive(forward, reverse):
    taken = forward & reverse

    def n_unlinked(i, j):
        return all(i != a for a, _ in taken) + all(j != b for _, b in taken)

    size = None
    while size != len(taken):
        size = len(taken)
        for i, j in sorted(forward | reverse):
            if n_unlinked(i, j) and taken & set(product((i - 1, i, i + 1), (j - 1, j, j + 1))):
                taken.add((i, j))
    for link in [*sorted(forward), *sorted(reverse)]:
        if n_unlinked(*link) == 2:
            taken.add(link)
    return sorted(taken)


def fast(forwards, reverses):
    packed = [
        Sequences.from_rows([sorted(i << 16 | j for i, j in links) for links in direction])
        for direction in (forwards, reverses)
    ]
    return [unpack_links(links) for links in grow_diag_final_and(*packed)]


def test_each_step_by_hand():
    forward = {(0, 0), (1, 1), (5, 5), (0, 8)}
    reverse = {(0, 0), (1, 2), (5, 6), (8, 8)}
    # 1-1 and 1-2 grow from 0-0. Of the rest, 0-8 and then 5-6 have a word that is linked.
    assert fast([forward], [reverse]) == [[(0, 0), (1, 1), (1, 2), (5, 5), (8, 8)]]


def test_agrees_with_the_naive_twin():
    rng = random.Random(0)
    forwards, reverses = [], []
    for _ in range(1500):
        cells = list(product(range(rng.randint(1, 9)), range(rng.randint(1, 9))))
        both = rng.choices(cells, k=rng.randint(0, 2))
        for direction in (forwards, reverses):
            direction.append({*both, *rng.choices(cells, k=rng.randint(0, 14))})
    assert fast(forwards, reverses) == list(map(naive, forwards, reverses, strict=True))


def test_growth_against_the_order_of_a_pass():
    # Each link here takes a pass of its own, and the final step alone would take none beside 0-0.
    column = {(i, 0) for i in range(2000)}
    assert fast([column], [{(1999, 0)}]) == [sorted(column)]


@pytest.mark.parametrize("rows", [[[2, 1]], [[1, 1]], [[-1]], [[0], [0]]])
def test_links_that_are_not_in_the_packed_form(rows):
    with pytest.raises(ValueError, match="must"):
        grow_diag_final_and(Sequences.from_rows(rows), Sequences.from_rows([[0]]))
