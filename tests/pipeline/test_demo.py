import pytest

from scfg_sampler import demo_corpus, sample
from scfg_sampler.corpus.demo import planted_rules

from support.naive_model import scope


def sides(rule):
    numbers = {name: k for k, name in enumerate(filter(str.isupper, rule.source), 1)}
    return tuple(tuple(numbers.get(s, s) for s in side) for side in (rule.source, rule.target))


@pytest.fixture(scope="module")
def counts():
    """Expected counts of the planted rules, at the start and after a run."""
    planted = {sides(rule) for rule in planted_rules() if scope(sides(rule)) <= 2}
    tables = [
        {(r.source, r.target): r.count for r in sample(demo_corpus(), iters=iters).grammar}
        for iters in (0, 100)
    ]
    return [[table.get(rule, 0) for table in tables] for rule in planted]


def test_most_planted_rules_are_recovered(counts):
    assert sum(after >= 10 for _, after in counts) > 0.8 * len(counts)


def test_most_planted_rules_that_are_not_minimal_are_recovered(counts):
    composed = [after for before, after in counts if before == 0]
    assert len(composed) > 25
    assert sum(after >= 10 for after in composed) > 0.6 * len(composed)


def test_the_demo_has_reordering_idioms_and_unaligned_words():
    pairs = list(demo_corpus())
    assert any([j for _, j in p.links] != sorted(j for _, j in p.links) for p in pairs)
    assert any("kicked the bucket" in " ".join(p.target) for p in pairs)
    for side in (0, 1):
        assert any(len({link[side] for link in p.links}) < len(p[side]) for p in pairs)
