import numpy as np
import pytest

from support.networks import SMALL

# isort: split
from scfg_sampler import TextSteps, demo_corpus
from scfg_sampler.neural.batches import batch_rows
from scfg_sampler.neural.settings import NeuralSettings
from scfg_sampler.neural.storage import new_model
from scfg_sampler.neural.vocabulary import UNKNOWN, learn_vocabulary
from scfg_sampler.text.columns import Column

AWKWARD = "<unk> </s> [UNK] end unknown ▁ a▁b ▅ @@ x@@ ## 日本\u3000語 a\u00a0b ( \\n É"
SENTENCES = [" ".join(pair.target) for pair in demo_corpus(60)]


def column(*sentences):
    return Column.from_sentences("text", sentences)


@pytest.mark.parametrize("kind", ["word", "bpe"])
def test_any_training_text_comes_back_as_it_was(kind):
    text = column(*SENTENCES, AWKWARD)
    settings = NeuralSettings(
        vocabulary=kind, vocabulary_size=80 if kind == "bpe" else 999, min_count=1
    )
    vocabulary = learn_vocabulary(text, settings)
    assert vocabulary == learn_vocabulary(text, settings)
    tokens = vocabulary.encode(text).tokens
    assert tokens.values.min() > UNKNOWN
    assert (len(tokens.values) > len(text.lines.values)) == (kind == "bpe")
    assert [" ".join(vocabulary.join(row, [""] * len(row))[0]) for row in tokens] == [
        *SENTENCES,
        AWKWARD,
    ]
    assert all("".join(vocabulary.pieces(word)) == word for word in text.tokens)


def test_the_commonest_words_are_kept_and_a_lowercase_vocabulary_ignores_case():
    vocabulary = learn_vocabulary(column("b a c a", "d b c a"), NeuralSettings(vocabulary_size=2))
    [tokens] = vocabulary.encode(column("A c b")).tokens
    assert vocabulary.join(tokens, ["", "C", ""]) == (["a", "C", "b"], [0, 1, 2])
    cased = learn_vocabulary(column("a a B B"), NeuralSettings())
    assert [token == UNKNOWN for token in cased.encode(column("a A B b")).tokens[0]] == [0, 1, 0, 1]


@pytest.mark.parametrize("seed", range(3))
def test_batches_hold_each_sentence_once_within_the_budget_and_with_little_padding(seed):
    random = np.random.default_rng(seed)
    target = np.append(random.integers(1, 20, 3000), 500)
    source = target + random.integers(0, 3, len(target))
    batches = batch_rows([source, target], 300, random)
    assert sorted(np.concatenate(batches)) == list(range(len(target)))
    sizes = [len(rows) * (source[rows].max() + 1) for rows in batches]
    assert sorted(sizes)[-2] <= 300
    assert sum(sizes) < 1.05 * (source + 1).sum()
    assert len(batches) < 1.15 * sum(sizes) / 300
    assert [target[rows[0]] for rows in batches] != sorted(target[rows[0]] for rows in batches)


@pytest.mark.parametrize("decoder", ["prpn", "on-lstm"])
def test_a_word_has_the_distance_of_its_first_piece_whatever_the_batch(decoder):
    settings = NeuralSettings(decoder=decoder, vocabulary="bpe", vocabulary_size=50, **SMALL)
    vocabulary = learn_vocabulary(column(*SENTENCES), settings)
    model = new_model(settings, TextSteps(), vocabulary, vocabulary)
    texts = [SENTENCES[0], "", "The 語 (x)", "a", *SENTENCES[1:5]]
    for text, words, pieces in zip(
        texts, model.distances(texts), model.distances(texts, pieces=True), strict=True
    ):
        assert words.leaves == text.split()
        assert " ".join(pieces.leaves).replace("@@ ", "") == text.lower()
        before = ["", *pieces.leaves][:-1]
        firsts = [place for place, leaf in enumerate(before) if not leaf.endswith("@@")]
        assert np.array_equal(words.values, pieces.values[:, firsts])
        assert np.allclose(words.values, model.distances([text], [""])[0].values, atol=1e-4)
        assert len(words.tree().spans) == max(0, len(words.leaves) - 1)


def test_a_distance_belongs_to_the_word_after_the_boundary():
    settings = NeuralSettings(decoder="on-lstm", min_count=1, **SMALL)
    model = new_model(settings, TextSteps(), None, learn_vocabulary(column("a b"), settings))
    one, other = model.distances(["a a a a", "a a b a"])
    assert (one.values[0] == other.values[0]).tolist() == [True, True, False, False]


@pytest.mark.parametrize("kind", ["word", "bpe"])
def test_an_unknown_word_gives_way_to_the_source_word_and_a_blank_line_stays(kind):
    settings = NeuralSettings(decoder="lstm", vocabulary=kind, vocabulary_size=50, **SMALL)
    vocabulary = learn_vocabulary(column(*SENTENCES), settings)
    model = new_model(settings, TextSteps(), vocabulary, vocabulary)
    model.network.bias.data[UNKNOWN] = 100
    found = model.translate(["Zoë", "", " ", "Yvette Yvette", "Xi"], beam=1)
    assert [set(line.split()) for line in found] == [{"Zoë"}, set(), set(), {"Yvette"}, {"Xi"}]


def test_a_word_that_only_looks_known_is_pointed_out(caplog):
    vocabulary = learn_vocabulary(column("café café"), NeuralSettings())
    vocabulary.encode(column("Café thé"))
    assert not caplog.text
    vocabulary.encode(column("Cafe\u0301"))
    assert "NFD" in caplog.text
