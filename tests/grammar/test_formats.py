import math
import random
import re

import numpy as np
import pytest

from scfg_sampler import InputError, corpus_from_pairs, demo_corpus, sample
from scfg_sampler.grammar.dictionary import add_dictionary
from scfg_sampler.grammar.escaping import ESCAPES
from scfg_sampler.grammar.formats import FORMATS, load_grammar, write_grammar
from scfg_sampler.translation.decoder.decoder import Decoder

from support.grammars import grammar_of, random_rules, shapes

each_format = pytest.mark.parametrize("format", FORMATS)
AWKWARD = ["[X]", "[X][X]", "[X,1]", "[1]", "[]", "[", "|", "|||", "<s>", "</s>", "<unk>", "-lsb-"]


@pytest.fixture(scope="module")
def sampled():
    return sample(demo_corpus(200), iters=10).grammar


def read_back(grammar, folder, format, is_told=False, **options):
    write_grammar(grammar, folder / "out.gz", format, **options)
    return load_grammar(folder / "out.gz", format if is_told else None)


def check_same(loaded, grammar, **tolerance):
    assert shapes(loaded) == shapes(grammar)
    for name, values in zip(grammar.feature_names, grammar.features, strict=True):
        found = loaded.features[loaded.feature_names.index(name)]
        np.testing.assert_allclose(found, values, **tolerance)


@each_format
def test_an_export_reads_back_as_the_cdec_file_does(tmp_path, caplog, sampled, format):
    loaded = read_back(sampled, tmp_path, format)
    check_same(loaded, sampled, atol=6e-5)
    check_same(loaded, read_back(sampled, tmp_path, "cdec"), atol=3e-6)
    np.testing.assert_allclose(loaded.counts, sampled.counts, rtol=2e-3)
    assert not caplog.text


@each_format
def test_an_export_decodes_as_the_grammar_does(tmp_path, sampled, format):
    (tmp_path / "words").write_text("".join(f"{word}\t{word} x\n" for word in AWKWARD))
    grammar = add_dictionary(sampled, tmp_path / "words")
    rng = random.Random(0)
    weights = {name: rng.uniform(-1, 0) for name in grammar.feature_names} | {"PassThrough": -9}
    given = Decoder(grammar, None, weights)
    loaded = Decoder(read_back(grammar, tmp_path, format, is_told=True), None, weights)
    for word in AWKWARD:
        sentence = " ".join([word, *rng.choices(sampled.source_words, k=6)])
        expected, found = given.decode(sentence, 5), loaded.decode(sentence, 5)
        assert found.texts[0] == expected.texts[0]
        assert f"{word} x" in found.texts[0]
        np.testing.assert_allclose(found.scores, expected.scores, atol=2e-3)


@each_format
def test_labels_and_other_features_read_back(tmp_path, format):
    grammar = grammar_of(tmp_path, random_rules(1))
    check_same(read_back(grammar, tmp_path, format), grammar, atol=0)


@each_format
def test_unrounded_values_keep_their_digits(tmp_path, format):
    text = "[X] ||| a ||| b ||| 1.1253517471925912E-7 -5.989329917 3e20 0 9.99999999e-6 12345.678"
    grammar = grammar_of(tmp_path, text, "joshua")
    check_same(read_back(grammar, tmp_path, format, rounded=False), grammar, rtol=1e-6)


@each_format
def test_words_that_look_like_syntax_stay_words(tmp_path, format):
    words = AWKWARD + [escapes.escape(word) for escapes in ESCAPES.values() for word in AWKWARD]
    grammar = sample(corpus_from_pairs(([w], [w], "0-0") for w in words), iters=0).grammar
    assert {rule.source for rule in read_back(grammar, tmp_path, format, is_told=True)} == {
        (w,) for w in words
    }


@each_format
def test_escaping_can_be_undone(format):
    rng, escapes = random.Random(0), ESCAPES[format]
    parts = ["[", "]", "|", "&", "amp;", "&#45;", "&#124;", "<", "s>", "-", "lsb", "pipe", "-rsb-"]
    for _ in range(20_000):
        word = "".join(rng.choices(parts, k=rng.randint(1, 6)))
        assert escapes.unescape(escapes.escape(word)) == word


def test_each_tool_gets_its_own_escapes():
    words = ["[a]", "a|b", "&apos;s"]
    assert [*map(ESCAPES["moses"].escape, words)] == ["&#91;a&#93;", "a&#124;b", "&apos;s"]
    assert [*map(ESCAPES["joshua"].escape, words)] == ["-lsb-a-rsb-", "a-pipe-b", "&apos;s"]


RULE = (
    "[S] ||| [X,1] de [S,2] ||| [S,2] of [X,1] ||| "
    "EgivenF=1 FgivenE=2 LexEgivenF=0 LexFgivenE=60.5 CountEF=1 ||| 1-1"
)


def test_moses_gets_probabilities_links_for_nonterminals_and_glue(tmp_path):
    glue, _ = write_grammar(grammar_of(tmp_path, RULE), tmp_path / "table", "moses")
    assert (tmp_path / "table").read_text() == (
        "[X][X] de [X][S] [X] ||| [X][S] of [X][X] [S] ||| 0.01 3.16228e-61 0.1 1 "
        "||| 0-2 1-1 2-0 ||| 9 9 9 ||| CountEF 1\n"
    )
    rules = load_grammar(glue)
    assert {rule.head for rule in rules} == {"S1"}
    assert [rule.labels for rule in rules] == [(), ("S1",), ("S1", "S"), ("S1", "X")]
    assert rules.features[0] == pytest.approx([0, 0, 1, 1], abs=1e-5)


def test_moses_ini_scores_a_rule_as_our_weights_do(tmp_path):
    grammar = grammar_of(tmp_path, RULE)
    weights = dict(zip(grammar.feature_names, [-0.1, -0.2, -0.3, -0.4, 0.5], strict=True))
    given = weights | {"LanguageModel": 2}
    _, ini = write_grammar(grammar, tmp_path / "table", "moses", lm="lm.arpa", weights=given)
    theirs = dict(re.findall(r"^(\w+)= (.*)", ini.read_text(), re.MULTILINE))
    scores = (tmp_path / "table").read_text().split("|||")[2].split()
    pairs = zip(theirs["TranslationModel0"].split(), scores, strict=True)
    total = sum(float(weight) * math.log(float(score)) for weight, score in pairs)
    total += float(theirs["TranslationModel0_CountEF"])
    ours = sum(weights[name] * value for name, value in grammar[0].features.items())
    assert total == pytest.approx(ours, rel=1e-5)
    assert float(theirs["LM0"]) == pytest.approx(2 / math.log(10), rel=1e-5)


def test_another_moses_ini_is_left_alone(tmp_path, sampled):
    for _ in range(2):
        assert write_grammar(sampled, tmp_path / "t.gz", "moses")[1].name == "moses.ini"
    (tmp_path / "moses.ini").write_text("tuned")
    assert write_grammar(sampled, tmp_path / "t.gz", "moses")[1].name == "t.moses.ini"
    assert (tmp_path / "moses.ini").read_text() == "tuned"


def test_joshua_can_part_every_line_and_gets_glue(tmp_path):
    (glue,) = write_grammar(grammar_of(tmp_path, random_rules(2)), tmp_path / "g", "joshua")
    for line in (tmp_path / "g").read_text().splitlines():
        assert len(re.split(r"\s\|{3}\s", line)) == 5
    rules = load_grammar(glue, "joshua")
    assert [rule.labels for rule in rules] == [(), ("GOAL", "S"), ("GOAL", "X"), ("GOAL",)]
    assert rules.features[0].tolist() == [0, 1, 1, 0]


def test_a_comma_in_a_moses_label_is_renamed_for_cdec(tmp_path):
    grammar = grammar_of(tmp_path, "[X][,] a [X] ||| [X][,] [,] ||| 1 ||| 0-0")
    (rule,) = read_back(grammar, tmp_path, "cdec")
    assert (rule.head, rule.labels) == ("COMMA", ("COMMA",))


def test_a_feature_with_no_weight_in_moses_ini_is_reported(tmp_path, caplog):
    write_grammar(grammar_of(tmp_path, RULE), tmp_path / "t", "moses", weights={"EgivenF": 1})
    assert "no weight for FgivenE, LexEgivenF" in caplog.text


@pytest.mark.parametrize(
    ("format", "name", "message"),
    [
        ("moses", "table.xz", "only plain and gzipped"),
        ("moses", "table.GZ", "only plain and gzipped"),
        ("joshua", "table.zst", "only plain and gzipped"),
        ("moses", "my table.gz", "a space or #"),
        ("cdec", "table.npz", "binary store"),
    ],
)
def test_a_name_that_its_decoder_could_not_load_is_refused(
    tmp_path, sampled, format, name, message
):
    with pytest.raises(InputError, match=message):
        write_grammar(sampled, tmp_path / name, format)
    assert not list(tmp_path.iterdir())


def test_a_misspelt_weight_does_not_reach_moses_ini(tmp_path, sampled):
    with pytest.raises(InputError, match="LangModel, and LanguageModel has no weight"):
        write_grammar(sampled, tmp_path / "table", "moses", weights={"LangModel": 1, "Glue": 1})
    assert not list(tmp_path.iterdir())
