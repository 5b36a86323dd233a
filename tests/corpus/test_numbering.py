import random

import pytest

from scfg_sampler import InputError, corpus_from_pairs

from support.shared import first_pairs

CORPORA = ["multi30k-de-en", "tanaka-ja-en", "kftt30k-ja-en", "pydocs-zh-en", "hansards-fr-en"]


def rotated_pairs(n_pairs):
    """Sides of equal length with an unlinked last word, so every reading is in range."""
    rng, pairs = random.Random(0), []
    for _ in range(n_pairs):
        words = rng.sample("abcdefghijkl", rng.randint(3, 6))
        target = [word.upper() for word in words[1:] + words[:1]]
        links = [(i, (i - 1) % len(words)) for i in range(len(words))]
        pairs.append(([*words, "."], [*target, "."], links))
    return pairs


def rewritten(pairs, first=0, is_reversed=False):
    step = -1 if is_reversed else 1
    return [(f, e, [(i + first, j + first)[::step] for i, j in links]) for f, e, links in pairs]


def test_links_from_one_that_are_all_in_range():
    pairs = rotated_pairs(30)
    written = rewritten(pairs, first=1)
    with pytest.raises(InputError, match=r"no link has position 0.*links_from=1.*links_from=0"):
        corpus_from_pairs(written)
    assert list(corpus_from_pairs(written, links_from=1)) == pairs
    assert list(corpus_from_pairs(written, links_from=0, link_order="source-target")) == written
    with pytest.raises(InputError, match="would fit with links_from=0"):
        corpus_from_pairs(pairs, links_from=1)


def test_reversed_links_that_are_all_in_range():
    pairs = rotated_pairs(30)
    written = rewritten(pairs, is_reversed=True)
    with pytest.raises(InputError, match=r"may be reversed.*link_order='target-source'"):
        corpus_from_pairs(written)
    assert list(corpus_from_pairs(written, link_order="target-source")) == pairs
    kept = corpus_from_pairs(written, link_order="source-target")
    assert [pair.links for pair in kept] == [sorted(links) for *_, links in written]
    assert corpus_from_pairs(pairs).notes == kept.notes == []


def test_little_evidence_gives_a_note_however_often_it_is_repeated():
    [note] = corpus_from_pairs([("a b", "A B", "1-1")] * 50).notes
    assert "links_from=1" in note
    [note] = corpus_from_pairs(rewritten(rotated_pairs(10), is_reversed=True) * 5).notes
    assert "link_order='target-source'" in note


def test_a_stray_link_does_not_hide_the_remedy():
    written = [*rewritten([(["a"], ["A"], [(0, 0)])] * 20, first=1), ("a", "A", "5-5")]
    with pytest.raises(InputError, match=r"All but 1 .* with links_from=1"):
        corpus_from_pairs(written)


@pytest.mark.parametrize("name", CORPORA)
def test_real_links(name):
    pairs = list(first_pairs(name, 6000))
    for size in (1, 2, 3, 5, 10, 20, 50):
        assert len(corpus_from_pairs(pairs[:size])) == size
    for first, is_reversed, remedy in [
        (1, False, "links_from=1"),
        (0, True, "link_order='target-source'"),
        (1, True, "links_from=1 link_order='target-source'"),
    ]:
        with pytest.raises(InputError, match=rf"would fit with {remedy}\.$"):
            corpus_from_pairs(rewritten(pairs[:100], first, is_reversed))
    square = [pair for pair in pairs if len(pair.source) == len(pair.target)]
    assert not corpus_from_pairs(square).notes
    with pytest.raises(InputError, match="may be reversed"):
        corpus_from_pairs(rewritten(square, is_reversed=True))
