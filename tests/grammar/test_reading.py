import gzip
import math
import re

import pytest

from scfg_sampler import InputError
from scfg_sampler.base import files
from scfg_sampler.grammar.formats import load_grammar

from support.grammars import grammar_of, random_rules, shapes
from support.shared import shared

TABLES = {
    "cdec": ["grammar.out.0.gz", "lattice.scfg", "nc-wmt11.grammar", "suffix-array.grammar.0.gz"],
    "joshua": [
        "bn-en.hiero.grammar",
        "bn-en.samt.grammar",
        "glue-grammar",
        "thrax.grammar.filtered",
        "wa_grammar",
    ],
    "moses": ["glue-grammar", "rule-table.txt", "trained.rule-table"],
}


def naive_hiero_rule(fields, sign):
    def side(tokens):
        return tuple(int(m[1]) if (m := re.fullmatch(r"\[.+,(\d)]", t)) else t for t in tokens)

    named = {t.split("=")[0]: float(t.split("=")[1]) for t in fields[3] if "=" in t}
    unnamed = [sign * float(token) for token in fields[3] if "=" not in token]
    values = named | {f"PhraseModel_{i}": value for i, value in enumerate(unnamed)}
    return fields[0][0][1:-1], side(fields[1]), side(fields[2]), values


def naive_moses_rule(fields):
    source, target = fields[0][:-1], fields[1][:-1]
    holes = [i for i, token in enumerate(source) if "][" in token]
    for i, j in (map(int, link.split("-")) for link in fields[3]):
        if i in holes:
            source[i] = target[j] = holes.index(i) + 1
    scores = [float(score) for score in fields[2]]
    names = ["FgivenE", "LexFgivenE", "EgivenF", "LexEgivenF"] if len(scores) >= 4 else []
    values = {name: -math.log10(score) for name, score in zip(names, scores, strict=False)}
    values |= {f"PhraseModel_{i}": math.log(scores[i]) for i in range(len(names), len(scores))}
    return fields[1][-1][1:-1], tuple(source), tuple(target), values


@pytest.mark.parametrize(("format", "name"), [(f, n) for f in TABLES for n in TABLES[f]])
def test_published_tables_give_what_a_naive_reader_gives(format, name):
    path = shared("data", "formats", format, name)
    data = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    grammar = load_grammar(path, format)
    zeros = dict.fromkeys(grammar.feature_names, 0)
    for rule, line in zip(grammar, data.strip().split(b"\n"), strict=True):
        fields = [[token.decode() for token in field.split()] for field in line.split(b"|||")]
        *sides, values = (
            naive_moses_rule(fields)
            if format == "moses"
            else naive_hiero_rule(fields, -1 if format == "joshua" else 1)
        )
        assert [rule.head, rule.source, rule.target] == sides
        assert rule.features == pytest.approx(zeros | values, rel=1e-6)
    if format != "moses" and "PhraseModel_0" in grammar.feature_names:
        with pytest.raises(InputError, match="could be cdec's or Joshua's"):
            load_grammar(path)
    else:
        assert shapes(load_grammar(path)) == shapes(grammar)


def test_an_unfinished_moses_table_is_refused():
    with pytest.raises(InputError, match=r"line 1: .* unfinished table"):
        load_grammar(shared("data", "formats", "moses", "score.hierarchical.half"))


def test_cdec_short_forms_and_missing_features(tmp_path):
    text = "[S] ||| [A] x [B] ||| [2] [X] [1] ||| a=1;b=-2e-1 7\n[A] ||| [,] ||| [a,b]\n"
    first, second = grammar_of(tmp_path, text, "cdec")
    assert (first.head, first.labels, first.target) == ("S", ("A", "B"), (2, "[X]", 1))
    assert first.features == pytest.approx({"a": 1, "b": -0.2, "PhraseModel_2": 7})
    assert (second.source, second.target) == (("[,]",), ("[a,b]",))
    assert set(second.features.values()) == {0}


def test_joshua_negates_and_numbers_only_unnamed_values(tmp_path):
    (rule,) = grammar_of(tmp_path, "[X] ||| -lsb- ||| a-pipe-b ||| a=1 7", "joshua")
    assert (rule.source, rule.target) == (("[",), ("a|b",))
    assert rule.features == {"a": 1, "PhraseModel_0": -7}


def test_moses_labels_counts_sparse_features_and_zeros(tmp_path):
    text = (
        "[X][NP] de [X][,] [X] ||| [X][,] of [X][NP] [S] ||| 0.1 1 0 1e-3 ||| 0-2 1-1 2-0 "
        "||| 9 8 7 ||| extra 2.5 ||| {{Tree [S]}}\n"
        "a phrase ||| une ||| 1 1 1 1\n"
    )
    rule, phrase = grammar_of(tmp_path, text)
    assert (rule.head, rule.labels, rule.target) == ("S", ("NP", ","), (2, "of", 1))
    assert (rule.links, rule.count) == ([(1, 1)], 7)
    assert list(rule.features.values()) == pytest.approx([1, 0, 100 / math.log(10), 3, 2.5])
    assert (phrase.head, phrase.source, phrase.count) == ("X", ("a", "phrase"), 0)


@pytest.mark.parametrize(
    ("line", "is_doubted"),
    [
        ("[X] ||| a ||| b ||| 1", True),
        ("[X] ||| [ ||| b ||| 1", True),
        ("[X] ||| a ||| b ||| 0 0", False),
        ("[X] ||| a [X,1] ||| b [1] ||| 1", False),
        ("[X] ||| &#45;lsb&#45; ||| b ||| f=1", True),
        ("[X] ||| -lsb- ||| b ||| f=1", True),
        ("[X] ||| -lsb-X-rsb- ||| b ||| f=1", True),
        ("[X] ||| -lsb-X-rsb- ||| [ ||| f=1", False),
        ("[X] ||| a ||| b ||| f=1", False),
        ("a [X] ||| b [X] ||| 1", False),
    ],
)
def test_a_format_that_cannot_be_told_is_refused(tmp_path, line, is_doubted):
    if is_doubted:
        with pytest.raises(InputError, match="Give format='cdec' or format='joshua'"):
            grammar_of(tmp_path, line)
        assert list(grammar_of(tmp_path, line, "cdec")) != list(
            grammar_of(tmp_path, line, "joshua")
        )
    else:
        assert len(grammar_of(tmp_path, line)) == 1


def test_two_spellings_of_a_word_are_one_word(tmp_path):
    grammar = grammar_of(tmp_path, "[X] ||| <s> &lt;s&gt; a ||| b ||| f=1")
    assert (grammar.source_words, grammar[0].source) == (["<s>", "a"], ("<s>", "<s>", "a"))


def test_rules_share_the_row_of_their_source_side(tmp_path):
    text = "".join(f"[X] ||| {side} ||| x\n" for side in ["a", "a", "a |||b", "b", "a"])
    assert grammar_of(tmp_path, text).entries[:, 0].tolist() == [0, 0, 1, 2, 0]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text.rstrip(),
        lambda text: b"\n " + text.replace(b" ", b" \t ") + b"\n\n",
        lambda text: gzip.compress(text),
    ],
)
def test_files_as_people_save_them(tmp_path, monkeypatch, save):
    text = random_rules(0).encode()
    clean = list(grammar_of(tmp_path, text))
    monkeypatch.setattr(files, "_BLOCK_BYTES", 100)
    assert list(grammar_of(tmp_path, save(text))) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"a ||| b", "start with a label"),
        (b"[X] ||| a", "no target side"),
        (b"[X] ||| ||| b", "source side needs"),
        (b"[X] ||| [X,2] a [X,1] ||| [X,1] [X,2]", "out of turn"),
        (b"[X] ||| [X,1] a ||| b", "do not pair up"),
        (b"[X] ||| [X,1] a ||| [X,2]", "do not pair up"),
        (b"[X] ||| [X,1] a [X,2] ||| [1] [1]", "do not pair up"),
        (b"[X] ||| [X,1] a ||| [S,1]", "another label"),
        (b"[X] ||| a ||| b ||| f=nan", "not a finite number"),
        (b"[X] ||| a ||| b ||| f=0,5", "not a finite number"),
        (b"[X] ||| a ||| b ||| f=", "not a finite number"),
        (b"[X] ||| a ||| b ||| f=1 ||| 0:0", "not a link"),
        (b"[X] ||| \xe9 ||| b", "not UTF-8"),
        (b"[X] ||| a ||| b ||| " + b"1 " * 1001, "at most 1000 features"),
        (b"a [X][X] [X] ||| [X][X] [X] ||| 1 ||| 0-0", "do not pair up"),
        (b"a [X] [X] ||| b [X] ||| 1", "must end its side"),
        (b"a [X] ||| b [X] ||| 1 ||| 0-1", "outside the rule"),
        (b"a [X] ||| b [X] ||| -1", "not a probability"),
        (b"a [X] ||| b [X] ||| 1 1", "has 2 scores"),
        (b"a [X] ||| b [X]", "no scores"),
        (b"a [X] ||| b [X] ||| 1 ||| ||| ||| f", "has no value"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    first = b"a [X] ||| b [X] ||| 1" if line.startswith(b"a [") else b"[X] ||| c ||| d"
    with pytest.raises(InputError, match=f"given, line 3: .*{cause}"):
        grammar_of(tmp_path, first + b"\n\n" + line)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\n", "holds no rules"),
        (gzip.compress(b"[X] ||| a ||| b\n" * 99, mtime=0)[:-9], "cannot be unpacked"),
        ("[X] ||| a ||| b\n".encode("utf-16"), "UTF-16"),
        (b"[X] ||| a ||| b\r" * 2, "CR alone"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        grammar_of(tmp_path, data)
