import gzip
import random
import re

import pytest

from scfg_sampler import corpus_from_pairs, demo_corpus, sample, write_cdec
from scfg_sampler.grammar.escaping import escape, unescape

SYNTAX = ["[X]", "[X,1]", "[1]", "|||", "a|||b", "<s>", "</s>"]


def symbols(side):
    return tuple(
        int(match[1]) if (match := re.fullmatch(r"\[X,(\d+)\]", token)) else unescape(token)
        for token in side.split()
    )


def check_file(grammar, text):
    for rule, line in zip(grammar, text.splitlines(), strict=True):
        head, source, target, features, links = line.split("|||")
        assert (head, symbols(source), symbols(target)) == ("[X] ", rule.source, rule.target)
        assert links.split() == [f"{i}-{j}" for i, j in rule.links]
        assert re.fullmatch(r"( \w+=\d+(\.\d{1,4})?)+ ", features)
        values = {name: float(value) for name, value in re.findall(r"(\w+)=(\S+)", features)}
        assert values == pytest.approx(rule.features, abs=6e-5)


def test_the_file_holds_the_grammar(tmp_path):
    grammar = sample(demo_corpus(300), iters=10).grammar
    write_cdec(grammar, tmp_path / "plain")
    write_cdec(grammar, tmp_path / "packed.gz")
    plain = (tmp_path / "plain").read_bytes()
    assert gzip.decompress((tmp_path / "packed.gz").read_bytes()) == plain
    check_file(grammar, plain.decode())


def test_words_that_look_like_syntax_stay_words(tmp_path):
    words = SYNTAX + [escape(word) for word in SYNTAX]
    grammar = sample(corpus_from_pairs(([w], [w], "0-0") for w in words), iters=0).grammar
    write_cdec(grammar, tmp_path / "grammar")
    text = (tmp_path / "grammar").read_text()
    check_file(grammar, text)
    assert text.count("[") == len(words)
    assert "<" not in text


@pytest.mark.parametrize("word", ["[", "]", "|", "&", "&amp;", "&#91;", "&apos;s", "<b>", "a[1]"])
def test_other_words_are_written_as_they_are(word):
    assert escape(word) == word


def test_escaping_can_be_undone():
    rng = random.Random(0)
    parts = ["[", "]", "|", "|||", "&", "amp;", "&amp;", "&#91;", "&#93;", "&#124;", "<", "s>", "x"]
    for _ in range(20_000):
        word = "".join(rng.choices(parts, k=rng.randint(1, 5)))
        assert unescape(escape(word)) == word
