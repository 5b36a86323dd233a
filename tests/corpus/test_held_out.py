import pytest

from scfg_sampler import InputError, corpus_from_pairs, demo_corpus
from scfg_sampler.text.held_out import EvaluationSet, hold_out, measure_overlap, without_sentences


def texts(corpus):
    return [(" ".join(pair.source), " ".join(pair.target), pair.links) for pair in corpus]


def test_what_is_left_is_every_pair_that_shares_no_side_with_a_set():
    corpus = demo_corpus(600)
    left, sets = hold_out(corpus, ["test", "dev"], 100)
    held = [pair for s in sets.values() for pair in zip(s.sources, *s.references, strict=True)]
    sources, targets = map(set, zip(*held, strict=True))
    assert len(sources) == 200
    assert set(held) <= {pair[:2] for pair in texts(corpus)}
    expected = [p for p in texts(corpus) if p[0] not in sources and p[1] not in targets]
    assert len(expected) < 400  # the demo repeats itself
    assert left.digest() == corpus_from_pairs(expected).digest()


def test_the_seed_alone_chooses_the_first_set():
    corpus = demo_corpus(300)
    first = hold_out(corpus, ["test"], seed=1)[1]["test"]
    assert hold_out(corpus, ["test", "dev"], seed=1)[1]["test"] == first
    assert hold_out(corpus, ["test"], seed=2)[1]["test"] != first


def test_words_of_held_out_sentences_leave_the_vocabulary():
    corpus = corpus_from_pairs([(f"f{i}", f"e{i}", "0-0") for i in range(30)])
    left, sets = hold_out(corpus, ["test"])
    assert len(sets["test"].sources) == 3
    assert set(left.target_words) == set(corpus.target_words) - set(*sets["test"].references)


@pytest.mark.parametrize("size", [2, 3, 50])
def test_something_must_be_left(size):
    corpus = corpus_from_pairs([(word, word, "0-0") for word in "abcd"])
    with pytest.raises(InputError, match="leaves none"):
        hold_out(corpus, ["test", "dev"], size)


def test_overlap():
    source, target = corpus_from_pairs([("a b", "A B", "0-0"), ("c", "C", "0-0")]).columns()
    data = EvaluationSet(["a  b", "a", "x c x", ""], [["A", "A B", "C", ""], ["B", "B", "C", "X"]])
    assert measure_overlap(data, source, [target]) == (4, 1, 2, 6, 2)
    assert measure_overlap(data, source, [without_sentences(target, ["C", "D"])]) == (4, 1, 1, 6, 2)
