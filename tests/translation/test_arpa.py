import gzip

import numpy as np
import pytest

from scfg_sampler import InputError
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa

from support.ngrams import log_probability, table_of
from support.shared import shared

SMALL = """\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-1.5\tä\t-0.25
-99\t<s>\t2.5e-1
-0.5\t</s>
-2\t1.0

\\2-grams:
-0.125\t<s> ä
-.75\tä 1.0

\\end\\
"""
TABLE = {
    ("<unk>",): (-100, 0),
    ("<s>",): (-99, 0.25),
    ("</s>",): (-0.5, 0),
    ("ä",): (-1.5, -0.25),
    ("1.0",): (-2, 0),
    ("<s>", "ä"): (-0.125, 0),
    ("ä", "1.0"): (-0.75, 0),
}
FILES = ["test.arpa", "test_nounk.arpa", "dummy.3gram.lm"]


def read(tmp_path, content):
    path = tmp_path / "lm.arpa"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_arpa(path)


@pytest.mark.parametrize(
    "content",
    [
        SMALL,
        SMALL.rstrip(),
        "\ufeff" + SMALL.replace("\n", "\r\n"),
        SMALL.replace("\t", "  ").replace("\n", " \n\n"),
        SMALL.replace("\n\n", "\n").replace("1=4", " 1=   4"),
        "Made by a toolkit that mentions \\data\\ first\n" + SMALL,
        SMALL.replace("-99", "-inf"),
        SMALL.replace("ä 1.0", "ä 1.0\t0"),
        gzip.compress(SMALL.encode(), mtime=0),
    ],
    ids=range(9),
)
def test_spellings_of_one_model(tmp_path, content):
    model = read(tmp_path, content)
    assert model.words == ["<unk>", "<s>", "</s>", "ä", "1.0"]
    assert model.orders[0].words.tolist() == [[0], [1], [2], [3], [4]]
    assert table_of(model) == TABLE


def test_unknown_word_in_capitals(tmp_path):
    table = table_of(read(tmp_path, SMALL.replace("1.0", "<UNK>")))
    assert table["<unk>",] == (-2, 0)
    assert table["ä", "<unk>"] == (-0.75, 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("\\data\\", "iARPA\n\\data\\", "not an ARPA file"),
        ("ngram 2", "ngram 3", "line 3: expected 'ngram 2="),
        ("1=4", "1=5", "line 11: only 4 of the 5 1-grams"),
        ("1=4", "1=3", r"line 9: expected \\2-grams: after 3 1-grams, not -2"),
        ("1=4", "1=99999999999999999999", "line 2: .* under a billion"),
        ("-1.5", "1.5", "line 6: '1.5' is not a log probability"),
        ("-1.5", "-1,5", "line 6: '-1,5' is not a log probability"),
        ("-1.5", "-", "line 6: '-' is not a log probability"),
        ("-0.25", "nan", "line 6: 'nan' is not a back-off weight"),
        ("-0.25", "-0.25 x", "line 6: 'x' follows"),
        ("<s> ä", "<s>", "line 12: this 2-gram ends after 1"),
        ("<s> ä", "<s> b", "line 12: the word 'b' is not among"),
        ("ä 1.0", "<s> ä", "line 13: this 2-gram is there twice"),
        ("\t1.0\n", "\tä\n", "line 9: this 1-gram is there twice"),
        ("</s>", "b", "</s> is not among"),
        ("\\end\\\n", "", "not the end of the file"),
        ("\\end\\\n", "\\end\\\n\\data\\\n", "line 16: expected the end of the file"),
    ],
)
def test_damage_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, SMALL.replace(old, new))


def test_other_encodings_are_named(tmp_path):
    with pytest.raises(InputError, match="line 6: the text is not UTF-8"):
        read(tmp_path, SMALL.encode("latin-1"))


def test_a_file_of_many_blocks_with_bars_for_a_word(tmp_path):
    long = SMALL.replace("1.0", "|||").replace("\n", "\n" * 100_000)
    assert table_of(read(tmp_path, long))["ä", "|||"] == (-0.75, 0)
    with pytest.raises(InputError, match="line 1100001:"):
        read(tmp_path, long.replace("<s> ä", "<s> b"))


def test_every_truncation_is_refused(tmp_path):
    for size in range(len(SMALL) - 1):
        with pytest.raises(InputError):
            read(tmp_path, SMALL[:size])


@pytest.mark.parametrize("name", FILES)
def test_content_is_what_kenlm_reads(name):
    kenlm = pytest.importorskip("kenlm")
    path = shared("data", "formats", "arpa", name)
    table, oracle = table_of(read_arpa(path)), kenlm.Model(str(path))
    for ngram in table:
        words = [*ngram, "unseen", *ngram]
        expected = [score for score, _, _ in oracle.full_scores(" ".join(words), False, False)]
        found = [log_probability(table, words[: i + 1]) for i in range(len(words))]
        assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_round_trip(tmp_path, name, suffix):
    model = read_arpa(shared("data", "formats", "arpa", name))
    path = tmp_path / f"copy{suffix}"
    write_arpa(model, path)
    assert path.read_bytes().startswith(b"\x1f\x8b" if suffix else b"\\data\\\n")
    copy = read_arpa(path)
    assert copy.words == model.words
    for ours, theirs in zip(copy.orders, model.orders, strict=True):
        for a, b in zip(ours, theirs, strict=True):
            np.testing.assert_allclose(a, b, rtol=0, atol=1e-7)


def test_both_spellings_of_the_unknown_word(tmp_path):
    table = table_of(read(tmp_path, SMALL.replace("1.0", "<unk>").replace("ä", "<UNK>")))
    assert table["<unk>",] == (-2, 0)


def test_a_log_probability_that_rounding_made_positive_is_0(tmp_path):
    text = "\\data\\\nngram 1=3\n\\1-grams:\n-99 <s>\n-1 </s>\n{} a\n\\end\\\n"
    (tmp_path / "lm").write_text(text.format("2.0788e-07"))
    assert read_arpa(tmp_path / "lm").orders[0].log_probabilities[-1] == 0
    (tmp_path / "lm").write_text(text.format("0.01"))
    with pytest.raises(InputError, match=r"line 6: '0\.01' is not a log probability"):
        read_arpa(tmp_path / "lm")
