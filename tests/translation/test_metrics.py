import random

import pytest
from sacrebleu import BLEU, CHRF, TER

from scfg_sampler.translation.metrics._ter import count_edits
from scfg_sampler.translation.metrics.compiled import Bleu, Chrf, Ter

WORDS = ["a", "b", "A", "ab", "c.", "é", "猫", "😀", "a\u00a0b", "\x1c", "İ", *"defghijklmnopq"]
METRICS = {
    "bleu": (Bleu, BLEU, {"tokenize": "none", "force": True}),
    "bleu-13a": (Bleu, BLEU, {"tokenize": "13a", "force": True}),
    "chrf": (Chrf, CHRF, {}),
    "ter": (Ter, TER, {}),
}


def disturbed(words, rng, n_edits):
    words = list(words)
    for _ in range(n_edits):
        start = rng.randint(0, len(words))
        phrase = words[start : start + rng.randint(0, 12)]
        del words[start : start + len(phrase)]
        place = rng.randint(0, len(words))
        words[place:place] = phrase if rng.random() < 0.7 else rng.choices(WORDS, k=2)
    return " ".join(words)


def assert_same_statistics(name, texts, references):
    ours, theirs, options = METRICS[name]
    expected = theirs(**options)._extract_corpus_statistics(texts, references)
    assert ours(**options)._extract_corpus_statistics(texts, references) == expected


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("n_references", [1, 3])
def test_each_sentence_has_sacrebleus_statistics(name, n_references):
    rng = random.Random(n_references)
    sentences = [
        rng.choices(WORDS[: rng.choice([2, 5, 25])], k=rng.randint(0, 14)) for _ in range(300)
    ]
    texts, *references = (
        [disturbed(words, rng, rng.randint(0, 3)) for words in sentences]
        for _ in range(n_references + 1)
    )
    assert_same_statistics(name, texts, references)


def test_ter_has_sacrebleus_limits_on_long_and_unequal_sentences():
    rng = random.Random(0)
    words = [f"w{n}" for n in range(104)]
    pairs = [(words[n:70] + words[:n], words[:70]) for n in (10, 11, 24, 26)]
    pairs += [(words[1 : n + 1] + words[:1] + words[n + 1 :], words) for n in (50, 51)]
    pairs += [(words[n:], words) for n in (24, 25, 26, 60)]
    pairs += [(rng.choices(words, k=n), words) for n in (1, 2, 3)]
    pairs += [(rng.choices("abc", k=n), rng.choices("abc", k=n)) for n in (22, 28)]
    pairs += [pair[::-1] for pair in pairs]
    texts, references = ([" ".join(each) for each in side] for side in zip(*pairs, strict=True))
    assert_same_statistics("ter", texts, [references])


def test_a_shift_is_one_edit():
    assert count_edits("c d e a b x", "a b c d e y") == 2
