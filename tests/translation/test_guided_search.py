"""The default search, which has no pop limit."""

import random

import pytest

from scfg_sampler import Decoder, demo_corpus, estimate_lm, extract_hiero, filter_rules, read_arpa
from scfg_sampler.translation.decoder import search

from support.naive_decoder import random_arpa, random_grammar
from support.shared import first_pairs


def random_decoder(seed, tmp_path):
    rng = random.Random(seed)
    grammar = random_grammar(rng, ["X"] if seed % 2 else ["N", "X", "Y"], tmp_path / "grammar")
    (tmp_path / "lm").write_text(random_arpa(rng, ["A", "B", "C", "a"], 1 + seed % 4)[0])
    decoder = Decoder(grammar, read_arpa(tmp_path / "lm"), {})
    decoder.set_weights({name: rng.uniform(-1, 1) for name in decoder.feature_names})
    return decoder, [" ".join(rng.choices("aaabbbc", k=rng.randint(1, 5))) for _ in range(3)]


def scores(decoder, sentences, k, **options):
    decoder.options = search.SearchOptions(**options)
    return [best.scores.tolist() for best in decoder.decode_all(sentences, k, True, threads=1)]


@pytest.mark.parametrize("seed", range(30))
def test_with_nothing_pruned_it_is_exhaustive(seed, tmp_path, monkeypatch):
    """So rest costs cancel, and previewing a few rules loses none of the others."""
    monkeypatch.setattr(search, "_SCORES", dict.fromkeys(search._SCORES, (1e6, 1e6)))
    monkeypatch.setattr(search, "_POPS_PER_WORD", (1e5, 1e5))
    monkeypatch.setattr(search, "_RULES_PREVIEWED", 1)
    decoder, sentences = random_decoder(seed, tmp_path)
    expected = scores(decoder, sentences, 30, pop_limit=50_000)
    assert scores(decoder, sentences, 30) == [pytest.approx(each) for each in expected]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("scale", [0, 1e-30, 1, 1e90])
def test_the_least_effort_gives_a_real_derivation_under_any_weights(seed, scale, tmp_path):
    decoder, sentences = random_decoder(seed, tmp_path)
    decoder.set_weights({name: scale * weight for name, weight in decoder.weights.items()})
    best = scores(decoder, sentences, 1, pop_limit=50_000)
    for [exact], [found] in zip(best, scores(decoder, sentences, 1, effort=0.01), strict=True):
        assert found <= exact + 1e-6 * scale


@pytest.fixture(scope="module")
def hiero():
    corpus = demo_corpus(300)
    sentences = [" ".join(pair.source) for pair in demo_corpus(80, seed=1)]
    return extract_hiero(corpus), estimate_lm(corpus), sentences


def test_a_translation_depends_on_nothing_but_its_sentence(hiero):
    grammar, lm, sentences = hiero
    decoder = Decoder(grammar, lm)
    together = [best.texts for best in decoder.decode_all(sentences, 5, True, threads=3)]
    for sentence, texts in list(zip(sentences, together, strict=True))[::8]:
        alone = Decoder(filter_rules(grammar, [sentence]), lm)
        assert alone.decode(sentence, 5, True).texts == texts
        assert alone.translate(sentence) == texts[0]


def test_the_weights_scale_changes_nothing(hiero):
    grammar, lm, sentences = hiero
    decoder = Decoder(grammar, lm, effort=0.05)
    before = list(decoder.translate_all(sentences))
    decoder.set_weights({name: 64 * weight for name, weight in decoder.weights.items()})
    assert list(decoder.translate_all(sentences)) == before


def test_on_real_text_it_beats_a_low_pop_limit_and_gains_from_effort():
    corpus = first_pairs("tanaka-ja-en", 3100)
    sentences = [" ".join(pair.source) for pair in corpus.part(3000, 3100)]
    training = corpus.part(0, 3000)
    decoder = Decoder(extract_hiero(training), estimate_lm(training))
    narrow, low, usual = (
        sum(best for [best] in scores(decoder, sentences, 1, **options))
        for options in ({"pop_limit": 10}, {"effort": 0.05}, {})
    )
    assert max(narrow, low) < usual
