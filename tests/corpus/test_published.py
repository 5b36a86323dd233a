"""Alignment sets as they are published, against a plain reading of each."""

import gzip
import re

import pytest

from scfg_sampler import InputError, corpus_from_pairs, read_bitext, read_corpus
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.corpus.alignment._symmetrise import grow_diag_final_and

from support.corpus_files import turned
from support.shared import shared


def path(name):
    return shared("data", "formats", name)


def lines(name, encoding="utf-8"):
    data = path(name).read_bytes()
    data = gzip.decompress(data) if name.endswith(".gz") else data
    return data.decode(encoding).split("\n")[:-1]


def pairs_of(rows, first=0):
    pairs = []
    for source, target, links in rows:
        found = {(int(i) - first, int(j) - first) for i, j in re.findall(r"(\d+)\D(\d+)", links)}
        pairs.append((*(re.findall(r"[^ \r]+", side) for side in (source, target)), sorted(found)))
    return [pair for pair in pairs if pair[2]]


def a3_pairs(name):
    rows, text = [], lines(name)
    for target, third in zip(text[1::3], text[2::3], strict=True):
        words = re.findall(r"(\S+) \(\{ ([\d ]*)\}\)", third)[1:]
        links = [f"{i}-{j}" for i, (_, js) in enumerate(words, 1) for j in js.split()]
        rows.append((" ".join(word for word, _ in words), target, " ".join(links)))
    return pairs_of(rows, first=1)


def naacl_files(part, sides="ef"):
    return [path(f"naacl-wpt03/{part}.{end}") for end in (*sides, "wa.nonullalign")]


@pytest.mark.parametrize("name", ["enfr", "roen", "jaen"])
def test_pharaoh_from_one(name):
    text, gold = (f"pharaoh-p/{name}.{end}" for end in ("src-tgt", "gold"))
    with pytest.raises(InputError, match=r"would fit with links_from=1\.$"):
        read_bitext(path(text), path(gold))
    rows = [(*t.split("|||"), links) for t, links in zip(lines(text), lines(gold), strict=True)]
    assert list(read_bitext(path(text), path(gold), links_from=1)) == pairs_of(rows, first=1)


@pytest.mark.parametrize(("possible", "n_links"), [("keep", 17438), ("drop", 4038)])
def test_naacl_test_set_equals_its_pharaoh_copy(possible, n_links):
    corpus = read_corpus(*naacl_files("test"), possible_links=possible)
    copy = [path(f"pharaoh-p/enfr.{end}") for end in ("src-tgt", "gold")]
    assert corpus.digest() == read_bitext(*copy, links_from=1, possible_links=possible).digest()
    assert len(corpus.links.values) == n_links


@pytest.mark.parametrize("possible", ["keep", "drop"])
def test_naacl_dev_set_equals_its_french_first_copy(possible):
    english, french, links = naacl_files("dev")
    copy = path("pharaoh-question/hansards.a")
    for sides, own, other in (((english, french), links, copy), ((french, english), copy, links)):
        with pytest.raises(InputError, match=r"would fit with link_order='target-source'\.$"):
            read_corpus(*sides, other)
        corpus = read_corpus(*sides, other, link_order="target-source", possible_links=possible)
        assert corpus.digest() == read_corpus(*sides, own, possible_links=possible).digest()


@pytest.mark.parametrize("name", ["xl-wa/en-it.test.tsv", "xl-wa/en-hu.test.tsv"])
def test_tabs(name):
    assert list(read_bitext(path(name))) == pairs_of(line.split("\t") for line in lines(name))


def test_three_files():
    names = [f"moses/extract-rules.{end}" for end in ("fr", "en", "align.fr-en")]
    assert list(read_corpus(*map(path, names))) == pairs_of(zip(*map(lines, names), strict=True))


def test_comtrans_equals_what_nltk_reads(monkeypatch):
    import nltk
    from nltk.corpus.reader import AlignedCorpusReader

    file = path("comtrans/alignment-de-en.txt")
    with pytest.raises(InputError, match="encoding"):
        read_bitext(file)
    corpus = read_bitext(file, encoding="latin-1")
    monkeypatch.setattr(nltk.data, "path", [str(file.parent)])
    sents = AlignedCorpusReader(str(file.parent), [file.name], encoding="latin-1").aligned_sents()
    assert (len(corpus), corpus.digest()) == (100, corpus_from_pairs(sents).digest())


@pytest.mark.parametrize("name", ["fr-en.A3.final.gz", "en-fr.A3.final.gz", "en-sv.A3.final"])
def test_a3(name):
    assert list(read_bitext(path(f"giza-a3/{name}"))) == a3_pairs(f"giza-a3/{name}")


def test_a3_in_both_directions():
    forward, reverse = "giza-a3/fr-en.A3.final.gz", "giza-a3/en-fr.A3.final.gz"
    packed = [
        Sequences.from_rows([[i << 16 | j for i, j in links] for *_, links in pairs])
        for pairs in (a3_pairs(forward), turned(a3_pairs(reverse)))
    ]
    corpus = read_bitext(path(forward), reverse_alignment=path(reverse))
    assert list(corpus.links) == list(grow_diag_final_and(*packed)) != list(packed[0])
