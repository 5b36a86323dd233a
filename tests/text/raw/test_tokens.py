import json
import pickle
import random
from pathlib import Path

import pytest

from scfg_sampler import TextSteps, read_sentences
from scfg_sampler.text.letters import normalised
from scfg_sampler.text.raw.side import RawSide
from scfg_sampler.text.raw.steps import RawSteps
from scfg_sampler.text.raw.tokens import Splitter, is_word

from support.shared import ROOT, shared

FAULTS = Path(__file__).parent / "faults"
ENGLISH = [
    "The cat saw Ann in Paris.",
    "Ann saw the cat, and the people want peace.",
    "They paid Prof. Lee, and they left.",
    "The people know Prof. Lee and NATO.",
]
JAPANESE = [
    f"{who}は{when}{where}に行きます。"
    for who in ("私", "先生", "学生")
    for when in ("今日", "明日", "毎日")
    for where in ("学校", "東京", "図書館")
]


def fitted(lines, is_source=True):
    return RawSide.fit(lines, is_source)[0]


def plain(text):
    return " ".join(normalised(text).split())


def same_but_for_case(first, second):
    return plain(plain(first).casefold()) == plain(plain(second).casefold())


@pytest.mark.parametrize("lines", [ENGLISH, JAPANESE], ids=["spaced", "unspaced"])
def test_each_line_of_many_scripts_comes_back_as_it_was(lines):
    side = fitted(lines)
    for line in read_sentences(FAULTS / "round-trip.txt"):
        assert side.detokenize(side.tokenize(line)) == plain(line)


@pytest.mark.parametrize("lines", [ENGLISH, JAPANESE], ids=["spaced", "unspaced"])
def test_random_text_comes_back(lines):
    side, rng = fitted(lines), random.Random(0)
    pieces = [
        *"aA1 0.,'’\"%{}<>/\\&#;:@_-$￭",
        *"␣␛⟨⟩▁学校はกี่。、\t\n\x00\x1c\u00a0\u00ad\u0301\u200d\u3000\ud800",
        *("   ", "the", "<a b='", "{n, plural, one {", "} other {", "http://", " 000", "⟨number⟩"),
    ]
    for _ in range(6000):
        pick = [*pieces, *(chr(rng.randrange(rng.choice([0x3100, 0x20000]))) for _ in range(9))]
        line = "".join(rng.choices(pick, k=rng.randrange(12)))
        tokens = side.tokenize(line)
        assert tokens == " ".join(tokens.encode().decode().split())
        assert same_but_for_case(side.detokenize(tokens), line), (line, tokens)


@pytest.mark.parametrize("task", sorted(p.name for p in ROOT.parent.glob("shared/data/raw/*")))
def test_published_text_comes_back(task):
    folder = shared("data", "raw", task)
    for language in task.split("-"):
        parts = [read_sentences(folder / f"{p}.{language}") for p in ("train", "dev", "test")]
        side = fitted(parts[0], task.startswith(language))
        for line in (line for part in parts for line in part):
            assert same_but_for_case(side.detokenize(side.tokenize(line)), line)


@pytest.mark.parametrize(
    "word", ["fẹ́ràn", "kolɛ́la", "کتاب‌ها", "ශ්‍රී", "𞤆𞤵𞤤𞤢𞤪", "लड़की", "학교에", "👩🏽‍🚀", "🇳🇬"]
)
def test_marks_and_joiners_stay_in_their_word(word):
    assert fitted(ENGLISH).tokenize(f"({word}),").replace("￭", "") == f"( {word} ) ,"


def test_only_a_source_is_cut_at_an_apostrophe():
    assert fitted(ENGLISH).tokenize("de l'eau") == "de l'￭ eau"
    assert fitted(ENGLISH, is_source=False).tokenize("de l'eau") == "de l'eau"


def test_invisible_marks_and_the_form_of_an_accent_make_no_other_word():
    side = fitted(ENGLISH)
    assert side.apply("Haus\u00adtu\u0308r \u200fx\u200e") == "Haustür x"


@pytest.mark.parametrize(
    ("item", "mask"),
    [
        *((each, "number") for each in ("21", "3.5", "1,000", "10 000", "9:30", "5/6/2024", "٢١")),
        *((each, "placeholder") for each in ("%s", "%(name)s", "%1$s", "%5.2f", "%%", "%1", "%@")),
        *((each, "placeholder") for each in ("{}", "{0:>10}", "{a.b!r}", "{{ x }}", "${x}", "$x")),
        *((each, "tag") for each in ("<b>", "<a href=\"/a b\" title='>'>", "<x id='1'/>", "<0>")),
        *((each, "address") for each in ("a.b@x.org", "https://x.org/a_(b)?c=1&d", "x.com/a")),
        *((each, "name") for each in ("@ann", "#MeToo", "G20", "max_length")),
        ("$3.5", "amount"),
        ("</b>", "/tag"),
        ("&amp;", "entity"),
        ("\\n", "escape"),
    ],
)
def test_protected_text_is_one_token_with_a_mask(item, mask):
    assert fitted(ENGLISH).apply(f"see {item}.") == f"see ⟨{mask}⟩ ￭."


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("The people left. Ann saw Paris.", "the people left ￭. Ann saw Paris ￭."),
        ("THE PEOPLE WANT PEACE IN PARIS", "the people want peace in Paris"),
        ("The People Want Nato", "the people want NATO"),
        ("They know Prof. Cat well.", "they know Prof ￭. Cat well ￭."),
        ("Zorro left Paris today", "Zorro left Paris today"),
    ],
)
def test_case_is_learned(line, tokens):
    assert fitted(ENGLISH).tokenize(line) == tokens


def test_a_word_in_an_unseen_case_is_read_in_a_seen_one():
    assert fitted(ENGLISH).apply("they want PEACE in paris") == "they want peace in Paris"


def test_a_turkic_text_has_two_letters_i():
    side = fitted(["Bu iyi bir ışık.", "Işık çok iyi.", "İyi ışık yandı."])
    assert side.tokenize("İYİ IŞIK") == side.tokenize("İyi Işık") == "iyi ışık"
    assert [side.detokenize(word) for word in ("iyi", "ışık")] == ["İyi", "Işık"]


def test_text_without_spaces_is_cut_into_learned_pieces():
    side = fitted(JAPANESE)
    tokens = side.tokenize("先生は毎日 Python を図書館に持って行きます。").split()
    assert max(len(token) for token in tokens if not token.isascii()) > 1
    assert len(tokens) > 8
    assert not any("￭" in token for token in tokens)
    assert fitted([" ".join(line) for line in JAPANESE]).pieces is None


@pytest.mark.parametrize("unit", ["a", "<a ", "{", "1 ", "a.", "%", "a@", "\u0301", "学", "A. "])
def test_a_very_long_line_is_tokenised(unit):
    side, line = fitted(JAPANESE), unit * 20_000
    assert same_but_for_case(side.detokenize(side.tokenize(line)), line)


def test_the_steps_are_stored_whole():
    steps = TextSteps(raw=RawSteps.fit(JAPANESE, (ENGLISH * 7)[: len(JAPANESE)])[0])
    tokens = steps.source.tokenize(JAPANESE[0])
    stored = TextSteps.from_record(json.loads(json.dumps(steps.to_record())))
    for copy in (stored, pickle.loads(pickle.dumps(steps))):
        assert copy == steps
        assert copy.source.tokenize(JAPANESE[0]) == tokens


@pytest.mark.parametrize(
    ("text", "n_words"), [("<<Il est venu>>", 3), ("dit <<oui>>.", 2), ("<<b>oui</b>>", 1)]
)
def test_typed_guillemets_are_no_tag(text, n_words):
    assert sum(map(is_word, Splitter().split(text))) == n_words
