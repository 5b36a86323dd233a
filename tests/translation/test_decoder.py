import random
from collections import defaultdict

import pytest

from scfg_sampler import InputError, corpus_from_pairs, demo_corpus, sample
from scfg_sampler.grammar.formats import load_grammar
from scfg_sampler.translation.decoder import decoder as decoder_module
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights, write_weights
from scfg_sampler.translation.lm.arpa import read_arpa

from support.grammars import grammar_of
from support.naive_decoder import all_derivations, random_arpa, random_grammar


def load(tmp_path, rules):
    (tmp_path / "grammar").write_text("".join(rules))
    return load_grammar(tmp_path / "grammar", "cdec")


def yield_of(tree):
    parts = [
        [s] if isinstance(s, str) else yield_of(tree.children[s - 1]) for s in tree.rule.target
    ]
    return [word for part in parts for word in part]


def cover_of(tree):
    parts = [
        [s] if isinstance(s, str) else cover_of(tree.children[s - 1]) for s in tree.rule.source
    ]
    assert sum(map(len, parts)) == tree.end - tree.start
    return [word for part in parts for word in part]


@pytest.mark.parametrize("seed", range(40))
def test_equals_exhaustive_search(seed, tmp_path):
    rng = random.Random(seed)
    labels = ["X"] if seed % 2 else ["N", "X", "Y"]
    grammar = random_grammar(rng, labels, tmp_path / "grammar")
    text, entries = random_arpa(rng, ["A", "B", "C", "a"], 1 + seed % 4)
    (tmp_path / "lm").write_text(text)
    options = SearchOptions(pop_limit=50_000, span_limit=rng.choice([2, 3, 10]))
    decoder = Decoder(grammar, read_arpa(tmp_path / "lm"), {}, options)
    for _ in range(3):
        weights = {name: rng.uniform(-1, 1) for name in decoder.feature_names}
        decoder.set_weights(weights)
        words = rng.choices("aaabbbc", k=rng.randint(1, 5))
        by_text = defaultdict(list)
        for text, features in all_derivations(list(grammar), entries, words, options.span_limit):
            score = sum(weights[name] * value for name, value in features.items())
            by_text[text].append((score, [features[name] for name in decoder.feature_names]))
        for unique in (False, True):
            scores = [[score for score, _ in found] for found in by_text.values()]
            expected = map(max, scores) if unique else (s for group in scores for s in group)
            result = decoder.decode(" ".join(words), 60, unique)
            assert result.scores.tolist() == pytest.approx(sorted(expected, reverse=True)[:60])
            assert not unique or len(set(result.texts)) == len(result.texts)
            assert result.texts[0] == decoder.translate(" ".join(words))
            for rank, text in enumerate(result.texts):
                values = pytest.approx(result.features[rank].tolist(), abs=1e-6)
                assert any(features == values for _, features in by_text[text])
                trees = result.derivation(rank)
                assert [word for tree in trees for word in yield_of(tree)] == text.split()
                assert [word for tree in trees for word in cover_of(tree)] == words


@pytest.fixture(scope="module")
def demo_decoder():
    return Decoder(sample(demo_corpus(500), iters=20).grammar, None)


def test_threads_change_nothing(demo_decoder):
    sentences = [" ".join(pair.source) for pair in demo_corpus(300, seed=1)] + ["", "zzz"]
    runs = [
        [(r.texts, r.scores.tolist()) for r in demo_decoder.decode_all(sentences, 5, True, threads)]
        for threads in (1, 3)
    ]
    assert runs[0] == runs[1]
    assert [texts for texts, _ in runs[0][-2:]] == [[""], ["zzz"]]


def test_an_error_in_the_input_comes_after_the_results_before_it(demo_decoder):
    def sentences():
        yield "zzz"
        raise InputError("bad line")

    results = demo_decoder.decode_all(sentences(), threads=2)
    assert next(results).texts == ["zzz"]
    with pytest.raises(InputError, match="bad line"):
        next(results)


def test_a_very_long_line_is_translated_whole(demo_decoder):
    n = decoder_module.MAX_WORDS + 3
    result = demo_decoder.decode("zzz libro " * n, k=3)
    assert result.texts == [" ".join(["zzz book"] * n)]
    assert [tree.start for tree in result.derivation()] == list(range(2 * n))


def test_words_that_look_like_syntax_stay_words():
    words = ["[X]", "[1]", "|||", "<s>", "</s>", "<unk>", "[X,1]"]
    pairs = list(zip(words, words[1:] + words[:1], strict=True))
    grammar = sample(corpus_from_pairs(([f], [e], "0-0") for f, e in pairs), iters=0).grammar
    assert Decoder(grammar, None).translate(" ".join(words)).split() == [e for _, e in pairs]


def test_unary_cycles_are_counted_and_end(tmp_path):
    rules = ["[X] ||| [X,1] ||| the [X,1]", "[X] ||| [Y,1] ||| [Y,1]", "[Y] ||| [X,1] ||| [X,1]"]
    decoder = Decoder(load(tmp_path, [f"{rule} ||| F=1\n" for rule in rules]), None, {"F": 1})
    assert (decoder.n_cyclic_rules, decoder.translate("a")) == (2, "a")


def test_a_grammars_own_pass_through_feature_adds_to_the_decoders(tmp_path):
    grammar = load(tmp_path, ["[X] ||| a ||| A ||| PassThrough=0.5\n"])
    decoder = Decoder(grammar, None, {"PassThrough": -1})
    result = decoder.decode("a b")
    assert (result.texts, result.scores[0]) == (["A b"], -1.5)
    assert result.features[0, decoder.feature_names.index("PassThrough")] == 1.5


def test_foreign_features_need_weights(tmp_path):
    with pytest.raises(InputError, match=r"no default weights .* F\. Give weights"):
        Decoder(load(tmp_path, ["[X] ||| a ||| A ||| F=1\n"]), None)


def test_weights_files(tmp_path):
    path = tmp_path / "weights"
    write_weights({"A": 0.1 + 0.2, "B": -3}, path)
    assert read_weights(path) == {"A": 0.1 + 0.2, "B": -3}
    path.write_bytes(b"\xef\xbb\xbf# tuned\r\nA\t1e-2 \r\n\r\nB=2")
    assert read_weights(path) == {"A": 0.01, "B": 2}


@pytest.mark.parametrize("line", ["B", "B 0,5", "B nan", "B 1 2", "A 2"])
def test_bad_weights(line, tmp_path):
    (tmp_path / "weights").write_text(f"A 1\n{line}\n")
    with pytest.raises(InputError, match="weights, line 2: "):
        read_weights(tmp_path / "weights")


def test_input_that_only_looks_like_the_grammar_s_words_is_pointed_out_once(tmp_path, caplog):
    decoder = Decoder(grammar_of(tmp_path, "[X] ||| e\u0301 ||| x"), None)
    assert (decoder.translate("e\u0301 \u00e8"), caplog.text) == ("x \u00e8", "")
    assert decoder.translate("\u00e9") == decoder.translate("\u00e9") == "\u00e9"
    assert caplog.text.count("the input has accents composed (NFC)") == 1
