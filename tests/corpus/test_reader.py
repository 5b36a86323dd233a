import gzip
import hashlib

import pytest

from scfg_sampler import InputError, corpus_from_pairs, read_bitext, read_corpus
from scfg_sampler.text.options import MAX_WORDS

from support.corpus_files import write

SOURCE, TARGET, LINKS = "das große haus\nja\n", "the big house\nyes sir\n", "0-0 1-1 2-2\n0-0\n"
PAIRS = [
    (["das", "große", "haus"], ["the", "big", "house"], [(0, 0), (1, 1), (2, 2)]),
    (["ja"], ["yes", "sir"], [(0, 0)]),
]
BITEXT = "das große haus ||| the big house ||| 0-0 1-1 2-2\nja ||| yes sir ||| 0-0\n"
VARIANTS = {
    "clean": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "no last newline": lambda text: text[:-1].encode(),
    "extra newlines": lambda text: f"{text}\n \n".encode(),
    "loose spaces": lambda text: text.replace(" ", " \t ").replace("\n", " \n ").encode(),
}


def read(f=SOURCE, e=TARGET, a=LINKS, **options):
    return read_corpus(write("f", f), write("e", e), write("a", a), **options)


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_people_save_them(variant):
    save = VARIANTS[variant]
    for corpus in (
        read(f=save(SOURCE)),
        read(e=save(TARGET)),
        read(a=save(LINKS)),
        read_bitext(write("b", save(BITEXT))),
    ):
        assert list(corpus) == PAIRS
        assert corpus.skipped == {}
        assert corpus.digest() == corpus_from_pairs(PAIRS).digest()


def test_links_are_sorted_and_made_distinct():
    assert list(read(a="2-2 0-0 1-1 0-0\n0-0 00-0\n")) == PAIRS


@pytest.mark.parametrize("space", ["\u00a0", "\u3000", "\u2028", "\u0085", "\x1c"])
def test_only_ascii_white_space_parts_tokens(space):
    assert read(f=f"a{space}b {space} c\nja\n")[0].source == [f"a{space}b", space, "c"]


def test_empty_and_unlinked_pairs_are_skipped_and_counted():
    corpus = read(f"\nx\nx\n{SOURCE}", f"y\n\ny\n{TARGET}", f"\n\n\n{LINKS}")
    assert corpus.skipped == {"empty": [1, 2], "unlinked": [3]}
    assert corpus.line_numbers.tolist() == [4, 5]
    assert corpus.digest() == read().digest()
    bitext = read_bitext(write("b", f"\n||| y |||\nx ||| y |||\n{BITEXT}"))
    assert (bitext.skipped, bitext.digest()) == (corpus.skipped, corpus.digest())


def test_digests_are_of_the_stored_files():
    packed = gzip.compress(SOURCE.encode())
    assert read(f=packed).inputs["source"] == ("f", hashlib.sha256(packed).hexdigest())


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_encodings(encoding):
    assert list(
        read(*(t.encode(encoding) for t in (SOURCE, TARGET, LINKS)), encoding=encoding)
    ) == (PAIRS)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"e": "the big house\n"}, "e, line 2: .* f has 2, e has 1, a has 2"),
        ({"a": "0-0\n"}, "a, line 2: .*line counts differ"),
        ({"f": "\n" + SOURCE}, "e, line 3: .* f has 3"),
        ({"a": "0-0\n0-0 0-2\n"}, "a, line 2: link 0-2 is out of range.* 1 words .* 2.*Check"),
        ({"a": "0-0\n70000-0\n"}, "a, line 2: link 70000-0 is out of range"),
        ({"a": "1-1 3-3\n1-2\n"}, "a, line 1: link 3-3 .*links_from=1"),
        ({"a": "0-0\n1-0\n"}, "a, line 2: link 1-0 .*link_order='target-source'"),
        ({"a": "0-0\n0:0\n"}, "a, line 2: malformed link '0:0'"),
        ({"a": "0-0 -1-0\n0-0\n"}, "a, line 1: malformed link '-1-0'"),
        ({"a": "0-0\n0-٠\n"}, "a, line 2: malformed"),
        ({"a": "0-0\n0-" + "9" * 5000}, "a, line 2: malformed"),
        ({"a": "\n\n"}, "a: no sentence pair has a link"),
        ({"f": "", "e": "", "a": ""}, "a: no sentence pair has a link"),
        ({"f": b"a b c\ngro\xdfe\n"}, "f, line 2: .*not utf-8.*encoding"),
        ({"f": SOURCE.replace("\n", "\r")}, "f, line 1: lines end with CR"),
        ({"f": gzip.compress(SOURCE.encode(), mtime=0)[:-9]}, "f cannot be unpacked"),
        ({"f": "a b c\n" + "a " * (MAX_WORDS + 1)}, "f, line 2: .*2,001 words.*2,000"),
        ({"encoding": "klingon"}, "encoding='klingon' is unknown"),
    ],
)
def test_bad_files(files, message):
    with pytest.raises(InputError, match=f"^{message}"):
        read(**files)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a ||| A", "expected 3 fields.* not 2"),
        ("a|||A|||0-0", "expected 3 fields.* not 1.*space on each side"),
        ("a ||| ||| A ||| 0-0", "expected 3 fields.* not 4.*source"),
        ("a ||| A ||| 0-1", "link 0-1 is out of range"),
        ("a ||| A ||| a", "malformed link 'a'"),
    ],
)
def test_bad_bitext(line, message):
    with pytest.raises(InputError, match=f"^b, line 3: {message}"):
        read_bitext(write("b", BITEXT + line))


def test_missing_file():
    with pytest.raises(InputError, match="nowhere: No such file"):
        read_bitext("nowhere")


@pytest.mark.parametrize("words", [["new york", "x"], ["", "x"], ["a\nb"]])
def test_a_listed_word_cannot_shift_the_links(words):
    with pytest.raises(InputError, match="pair 2: a word is empty or holds white space"):
        corpus_from_pairs([("a", "A", "0-0"), (words, "A", [(0, 0)])])
