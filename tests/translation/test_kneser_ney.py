import math
import random
from collections import Counter, defaultdict

import pytest

from scfg_sampler import InputError, corpus_from_pairs
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm

from support.ngrams import log_probability, table_of
from support.shared import shared


def random_text(seed, n_sentences):
    rng = random.Random(seed)
    return [
        " ".join(f"w{int(rng.paretovariate(0.5))}" for _ in range(rng.randrange(8)))
        for _ in range(n_sentences)
    ] + ["w1"]


def naive_probabilities(text, order):
    padded = [("<s>", *sentence.split(), "</s>") for sentence in text]
    raw = Counter(
        s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1)
    )
    del raw["<s>",]
    preceded = Counter(ngram[1:] for ngram in raw)
    counts = {g: c if len(g) == order or g[0] == "<s>" else preceded[g] for g, c in raw.items()}
    counts["<unk>",] = 0
    probabilities = {(): 1 / sum(len(ngram) == 1 for ngram in counts)}
    for n in range(1, order + 1):
        level = {ngram: count for ngram, count in counts.items() if len(ngram) == n}
        t = Counter(level.values())
        d = [0, 0.5, 1, 1.5]
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            estimates = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            d = [0, *estimates] if min(estimates) > 0 else d
        totals, freed = defaultdict(float), defaultdict(float)
        for ngram, count in level.items():
            totals[ngram[:-1]] += count
            freed[ngram[:-1]] += d[min(count, 3)]
        for ngram, count in level.items():
            mass = count - d[min(count, 3)] + freed[ngram[:-1]] * probabilities[ngram[1:]]
            probabilities[ngram] = mass / totals[ngram[:-1]]
    del probabilities[()]
    return probabilities


@pytest.mark.parametrize("order", range(1, 9))
@pytest.mark.parametrize("n_sentences", [0, 3, 400])
def test_equals_the_definition(order, n_sentences):
    text = random_text(order, n_sentences)
    table = table_of(estimate_lm(text, order=order))
    assert table.pop(("<s>",))[0] == -99
    expected = {g: math.log10(p) for g, p in naive_probabilities(text, order).items()}
    assert {ngram: logs[0] for ngram, logs in table.items()} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("order", [1, 2, 4, 6])
@pytest.mark.parametrize("n_sentences", [0, 3, 150])
def test_every_context_of_the_written_model_sums_to_one(tmp_path, order, n_sentences):
    write_arpa(estimate_lm(random_text(0, n_sentences), order=order), tmp_path / "lm")
    model = read_arpa(tmp_path / "lm")
    table = table_of(model)
    for context in list(table)[::7]:
        total = sum(10 ** log_probability(table, (*context, word)) for word in model.words)
        assert total == pytest.approx(1, abs=1e-5)


def test_fallback_discounts_are_announced():
    notices = []
    estimate_lm(random_text(0, 2000), order=2, on_notice=notices.append)
    assert not notices
    estimate_lm(["a b"], order=2, on_notice=notices.append)
    assert "order 1, 2" in notices[0]


def test_a_corpus_a_file_and_sentences_add_up(tmp_path):
    (tmp_path / "text").write_bytes(b"\xef\xbb\xbf c  a \r\n\r\nd\r\n\r\n\r\n")
    corpus = corpus_from_pairs([("x", "b a", "0-0")])
    joined = estimate_lm(corpus, tmp_path / "text", ["e b"])
    assert table_of(joined) == table_of(estimate_lm(["b a", "c a", "", "d", "e b"]))


def test_special_tokens_in_the_text_stay_words(tmp_path):
    write_arpa(estimate_lm(["<s> </s> <unk> <UNK> &lt;s&gt; \\end\\ a\u00a0b"]), tmp_path / "lm")
    model = read_arpa(tmp_path / "lm")
    assert len(model.words) == 3 + 7
    assert "<UNK>" not in model.words  # which KenLM would read as <unk>
    assert ("<s>", "&lt;s&gt;", "&lt;/s&gt;", "&lt;unk&gt;") in table_of(model)


@pytest.mark.parametrize(
    ("texts", "order", "message"),
    [([], 4, "needs a text"), ([["", " "]], 4, "no words"), ([["a"]], 0, "order")],
)
def test_mistakes(texts, order, message):
    with pytest.raises(InputError, match=message):
        estimate_lm(*texts, order=order)


def test_perplexity_is_that_of_lmplz(tmp_path):
    kenlm = pytest.importorskip("kenlm")
    data = shared("data", "multi30k-de-en")
    write_arpa(estimate_lm(data / "train.en.gz"), tmp_path / "lm")
    model = kenlm.Model(str(tmp_path / "lm"))
    lines = (data / "dev.en").read_text().splitlines()
    mean = sum(map(model.score, lines)) / sum(len(line.split()) + 1 for line in lines)
    assert 10**-mean == pytest.approx(36.0212, rel=1e-4)  # of the model from lmplz -o 4
