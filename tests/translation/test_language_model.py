import random

import pytest

from scfg_sampler.translation.lm._language_model import LanguageModel
from scfg_sampler.translation.lm.arpa import read_arpa

from support.naive_decoder import random_arpa, sentence_score
from support.shared import shared


def joinings(rng, words):
    """The same text left to right, right to left, and as random trees."""

    def tree(part):
        if len(part) < 2:
            return part
        split = rng.randint(0, len(part))
        return [tree(part[:split]), *([tree(part[split:])] if rng.random() < 0.8 else part[split:])]

    from_the_right = []
    for word in reversed(words):
        from_the_right = [word, from_the_right]
    return [words, [from_the_right], [tree(words)], [tree(words)]]


@pytest.mark.parametrize("order", [1, 2, 3, 4, 6])
@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_joining_gives_the_back_off_score(order, seed, tmp_path):
    rng, vocabulary = random.Random(seed), list("ABCD"[: 2 + seed])
    text, entries = random_arpa(rng, vocabulary, order)
    (tmp_path / "lm").write_text(text)
    model = LanguageModel(read_arpa(tmp_path / "lm"))
    for _ in range(300):
        words = rng.choices([*vocabulary * 4, "new"], k=rng.randint(0, 10))
        expected = sentence_score(entries, words)
        assert [model.score(tree) for tree in joinings(rng, words)] == [expected] * 4


@pytest.mark.parametrize("name", ["dummy.3gram.lm", "test.arpa", "test_nounk.arpa"])
def test_scores_equal_kenlms(name):
    path = shared("data", "formats", "arpa", name)
    oracle, arpa = pytest.importorskip("kenlm").Model(str(path)), read_arpa(path)
    model, rng = LanguageModel(arpa), random.Random(0)
    phrases = [["never-seen"]] * 20 + [
        [arpa.words[word] for word in row if word > 2]
        for ngrams in arpa.orders
        for row in ngrams.words.tolist()
    ]
    for _ in range(1000):
        words = [word for phrase in rng.choices(phrases, k=rng.randint(0, 4)) for word in phrase]
        expected = pytest.approx(oracle.score(" ".join(words)), rel=1e-5)
        assert [model.score(tree) for tree in joinings(rng, words)] == [expected] * 4
