import random

import pytest
from sacremoses import MosesTokenizer

from scfg_sampler import InputError, TextSteps, corpus_from_pairs, lowercase_corpus
from scfg_sampler.base.files import TextFile
from scfg_sampler.text.columns import Column, sentences_of
from scfg_sampler.text.moses import SideSteps
from scfg_sampler.text.tokenizer import Tokenizer


@pytest.mark.parametrize(
    ("language", "raw", "tokens", "joined"),
    [
        (
            "en",
            "Mr. Lee said, “Don’t pay $5,300.”\r\n",
            'mr. lee said , " don \'t pay $ 5,300 . "',
            'mr. lee said, "don\'t pay $5,300."',
        ),
        ("en", "It rains. We stay.", "it rains . we stay .", "it rains. we stay."),
        ("fr", "L'e\u0301te\u0301\u00a0!", "l' été !", "l'été !"),
        ("de", "A&B [x] &amp", "a & b [ x ] & amp", "a & b [x] & amp"),
        ("de", "", "", ""),
    ],
)
def test_text_goes_to_tokens_and_back(language, raw, tokens, joined):
    steps = SideSteps(language, lowercase=True)
    assert steps.apply(raw) == tokens
    assert steps.detokenize(tokens) == joined


@pytest.mark.parametrize("language", ["en", "fr", "de", "zh"])
def test_tokenising_by_runs_gives_what_sacremoses_gives_for_the_sentence(language):
    pieces = [
        *"as5Aé猫𠀋😀.,'`-\"$(_\x01\u0301\u00a0\n",
        *"..''     ",
        "Mr",
        "No",
        "Nr",
        "etc",
        "e.g",
    ]
    rng, ours, moses = random.Random(0), Tokenizer(language), MosesTokenizer(language)
    for _ in range(200 if language == "zh" else 3000):
        sentence = "".join(rng.choices(pieces, k=rng.randrange(14)))
        expected = moses.tokenize(sentence, escape=False)
        assert ours(sentence) == " ".join(expected), sentence


@pytest.mark.parametrize("steps", [SideSteps("en"), SideSteps(None, True), SideSteps("en", True)])
def test_a_column_keeps_its_lines(steps):
    lines = ["The cat, the Cat.", "", "one\u2028Two\x85three\x1c", "\u00a0", "ΟΔΟΣ."]
    column = Column.of(TextFile("f", "\n".join(lines).encode(), ""))
    after = steps.apply_to_column(column)
    assert list(sentences_of(after)) == steps.apply_all(lines)
    assert len(set(after.tokens)) == len(after.tokens)


def test_each_side_has_its_language():
    steps = TextSteps(("fr", "en"))
    assert (steps.source.apply("d'or"), steps.target.apply("d'or")) == ("d' or", "d 'or")


@pytest.mark.parametrize("languages", ["de", ("de",), ("German", "en"), ("de", "train.en")])
def test_languages_are_two_codes(languages):
    with pytest.raises(InputError, match="language"):
        TextSteps(languages)


def test_lowercasing_a_corpus_keeps_its_links():
    corpus = lowercase_corpus(corpus_from_pairs([("Z z A", "B", "2-0"), ("a", "b C", "0-1")]))
    same = corpus_from_pairs([("z z a", "b", "2-0"), ("a", "b c", "0-1")])
    assert corpus.digest() == same.digest()
    assert corpus.preparation.steps == TextSteps(lowercase=True)


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("yo", "Ọ̀rẹ́ mi fẹ́ràn ọ̀gẹ̀dẹ̀."),
        ("fa", "من کتاب‌ها را می‌خوانم."),
        ("ff", "𞤀𞤣𞤤𞤢𞤥 𞤆𞤵𞤤𞤢𞤪."),
        ("sw", "Ng'ombe wanakula Ʒɮ."),
        ("ca", "Ell col·labora."),
        ("en", "나는 학교에 간다."),
    ],
)
def test_no_word_is_cut(language, line):
    assert SideSteps(language).apply(line) == f"{line[:-1]} ."
    assert SideSteps(language).apply(f"\u200f{line[0]}\u00ad{line[1:]}") == f"{line[:-1]} ."


@pytest.mark.parametrize(
    ("long", "short"), [("eng", "en"), ("fra", "fr"), ("fre", "fr"), ("kor", "ko"), ("cmn", "zh")]
)
def test_a_language_keeps_its_rules_under_any_code(long, short):
    line = "Don't, l'eau 我们 학교에."
    assert SideSteps(long).apply(line) == SideSteps(short).apply(line)


@pytest.mark.parametrize("language", ["tr", "tur", None])
def test_turkish_is_lowercased_by_its_own_rules(language):
    assert SideSteps(language, lowercase=True).apply("İyi Işık") == "iyi ışık"


def test_a_model_of_the_first_format_keeps_its_tokens():
    steps = TextSteps.from_record({"tokenize": ["yor", "eng"], "lowercase": True})
    assert steps.source.apply("İ Ọ̀rẹ́") == "i̇ ọ ̀ rẹ ́"
    assert steps.target.apply("don't") == "don ' t"
    assert TextSteps.from_record(steps.to_record()) == steps


def test_accents_in_two_forms_get_a_note_in_tokenised_text():
    pairs = [("la lámpara", "the lamp", "0-0 1-1"), ("una la\u0301mpara", "a lamp", "0-0 1-1")]
    assert "such as lámpara" in corpus_from_pairs(pairs).notes[0]
    assert not corpus_from_pairs(pairs[1:]).notes
