import bz2
import codecs
import csv
import gzip
import io
import json
import lzma
import os
import random
from pathlib import Path

import pytest

from scfg_sampler import InputError, corpus_from_pairs, read_bitext
from scfg_sampler.cli.main import main
from scfg_sampler.text.options import MAX_WORDS

from support.corpus_files import a3, layouts, lines_of, naacl, read_files, tagged, turned, write
from support.pairs import random_pair

# Words that are syntax in some format, or white space to Python.
WORDS = ["a", "ß", "NULL", "({", "})", "#", '"', "7", "0-0", "||||", "x\u00a0y", "\u3000", "\u2028"]
_RNG = random.Random(0)
PAIRS = [random_pair(_RNG, 7, WORDS) for _ in range(12)]
LAYOUTS = layouts(PAIRS)
SAVED = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda data: codecs.BOM_UTF8 + data,
    "no last newline": lambda data: data[:-1],
    "extra newlines": lambda data: data + b"\n \n\n\n",
    "loose spaces": lambda data: data.replace(b" ", b" \r ").replace(b"\n", b" \n "),
}
SMALL = [(["a", "b"], ["A", "B", "C"], [(0, 0), (1, 2)]), (["c"], ["C"], [(0, 0)])]
SIDES = {"source": lines_of(SMALL, 0), "target": lines_of(SMALL, 1)}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_format_as_people_save_it(layout):
    files = LAYOUTS[layout]
    clean = read_files(files)
    assert list(clean) == PAIRS
    assert clean.digest() == corpus_from_pairs(PAIRS).digest()
    assert list(clean.inputs) == [name.replace("_", "-") for name in files]
    for name, text in files.items():
        for how, save in SAVED.items():
            corpus = read_files(files | {name: save(text.encode())})
            assert (corpus.digest(), corpus.skipped) == (clean.digest(), {}), (name, how)
    wide = {name: text.encode("utf-16") for name, text in files.items()}
    assert list(read_files(wide, encoding="utf-16")) == PAIRS
    assert list(read_files(files, swap_sides=True)) == turned(PAIRS)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_format_through_pipes_on_the_command_line(layout):
    argv, ends = ["hiero", "--out", "piped"], []
    for name, text in LAYOUTS[layout].items():
        reading, writing = os.pipe()
        os.write(writing, gzip.compress(text.encode()))
        os.close(writing)
        ends.append(reading)
        argv += ["--" + name.replace("_", "-"), f"/dev/fd/{reading}"]
    assert main(argv) == 0
    for end in ends:
        os.close(end)
    assert main(["hiero", "--out", "plain", "--bitext", write("b", lines_of(PAIRS, 0, 1, 2))]) == 0
    assert Path("piped").read_bytes() == Path("plain").read_bytes()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_long_empty_and_unlinked_pairs(layout):
    long = (["a"] * 70_000, ["A"], [(69_999, 0)])
    pairs = [SMALL[0], long, ([], ["A"], []), SMALL[1], (["a"], ["A"], [])]
    files = layouts(pairs)[layout]
    lines = {"a3": [6, 9, 15], "two a3": [6, 9, 15], "comtrans": [4, 7, 13]}.get(layout, [2, 3, 5])
    with pytest.raises(InputError, match=f"line {lines[0]}: .*70,000 words.*2,000.*skip_long=True"):
        read_files(files)
    corpus = read_files(files, skip_long=True)
    assert list(corpus) == SMALL
    assert corpus.skipped == {"long": lines[:1], "empty": lines[1:2], "unlinked": lines[2:]}


def test_the_record_counts_long_pairs():
    pairs = [*SMALL, (["a"], ["A"] * (MAX_WORDS + 1), [(0, 0)])]
    argv = ["sample", "--bitext", write("b", lines_of(pairs, 0, 1, 2)), "--iters=1", "--out=run"]
    assert main(argv) == 2
    assert main([*argv, "--skip-long"]) == 0
    skipped = json.loads(Path("run/run.json").read_text())["skipped"]
    assert skipped == {"long": {"count": 1, "lines": [3]}}


@pytest.mark.parametrize(
    "links",
    ["0-0 1?2 1p1 0p0\n0-0\n", "1 1 1\n2 1 1 0.5\n1 2 3 P 1e-3\n\n1 2 2 P\n1 0 1 S\n1 1 0\n"],
)
def test_possible_links(links):
    files = SIDES | {"alignment": links}
    kept, dropped = read_files(files), read_files(files, possible_links="drop")
    assert [pair.links for pair in kept] == [[(0, 0), (1, 1), (1, 2)], [(0, 0)]]
    assert [pair.links for pair in dropped] == [[(0, 0)], [(0, 0)]]
    assert "possible_links='drop'" in kept.notes[0]
    assert not dropped.notes


def test_two_directions_are_symmetrised():
    files = {"bitext": "a b c d ||| A B C D E\n", "alignment": "0-0 1-1 0-3\n"}
    joined = [(0, 0), (1, 1), (3, 4)]
    assert read_files(files | {"reverse_alignment": "0-0 3-4\n"})[0].links == joined
    files["reverse_alignment"] = "0-0 4-3\n"
    with pytest.raises(InputError, match="with reverse_link_order='target-source'"):
        read_files(files)
    assert read_files(files, reverse_link_order="target-source")[0].links == joined


def test_a3_direction_is_told_by_the_words_when_the_lengths_tie():
    pairs = [(["a", "b", "c"], ["x", "y", "z"], [(0, 1), (1, 2), (2, 0)])]
    sides = {"source": "A B C\n", "target": "X Y Z\n"}
    for written in (pairs, turned(pairs)):
        assert read_files(sides | {"alignment": a3(written)})[0].links == pairs[0][2]


def test_a3_parts_are_put_in_order_and_runs_are_not():
    lines = a3(PAIRS).split("\n")[:-1]
    assert list(read_files({"bitext": "\n".join(lines[12:] + lines[:12])})) == PAIRS
    assert list(read_files({"bitext": a3(PAIRS) + a3(SMALL)})) == PAIRS + SMALL


def test_a3_alone_as_the_alignment(capsys):
    assert main(["hiero", "--out", "g", "--alignment", write("a", a3(PAIRS))]) == 0
    assert main(["hiero", "--out", "g", "--alignment", write("a", lines_of(PAIRS, 2))]) == 2
    assert "a holds only links" in capsys.readouterr().err


def test_naacl_links_follow_the_numbers_in_tagged_text():
    files = LAYOUTS["tagged naacl"]
    renumbered = {name: text.replace("0001", "0500") for name, text in files.items()}
    assert list(read_files(renumbered)) == PAIRS


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_tabs_from_a_spreadsheet(quoting):
    pairs = [(['"', "a", '"'], ["A", '"B"'], [(0, 1), (1, 0)]), *SMALL]
    out = io.StringIO()
    rows = (line.split("\t") for line in lines_of(pairs, 0, 1, 2, separator="\t").splitlines())
    csv.writer(out, "excel-tab", quoting=quoting).writerows([*row, ""] for row in rows)
    assert list(read_bitext(write("b", out.getvalue()))) == pairs


def test_a_quoted_sentence_between_tabs_keeps_its_marks():
    assert read_bitext(write("b", '" a "\tA\t1-0 0-0\n'))[0].source == ['"', "a", '"']


def test_cells_quoted_for_a_comma():
    corpus = read_bitext(write("b", '"sí , a"\t"yes , A"\t0-0\r\nb\tB\t0-0\r\n'))
    assert corpus[0] == (["sí", ",", "a"], ["yes", ",", "A"], [(0, 0)])
    assert read_bitext(write("b", '" a , b "\tA\t0-0\n'))[0].source == ['"', "a", ",", "b", '"']


def test_cells_of_several_lines():
    text = '"a\nb"\tA\t1-0\nc\tC\t0-0\n'
    expected = [(["a", "b"], ["A"], [(1, 0)]), (["c"], ["C"], [(0, 0)])]
    assert list(read_bitext(write("b", text))) == expected
    for links, fault in [("0-7", "out of range"), ("x", "malformed")]:
        with pytest.raises(InputError, match=f"b, line 4: .*{fault}"):
            read_bitext(write("b", f"{text}d\tD\t{links}\n"))


def test_a_speech_over_several_lines_swallows_none():
    corpus = read_bitext(write("b", '" a\tA\t0-0\nb "\tB\t0-0\t\n'))
    assert [pair.source for pair in corpus] == [['"', "a"], ["b", '"']]


def test_aligned_sents():
    from nltk.translate import AlignedSent, Alignment

    sents = [AlignedSent(source, target, Alignment(links)) for source, target, links in PAIRS]
    assert list(corpus_from_pairs(sents)) == PAIRS
    with_null = AlignedSent(["a", "b"], ["A"], Alignment([(0, 0), (1, None)]))
    assert corpus_from_pairs([with_null])[0].links == [(0, 0)]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (SIDES | {"alignment": "1 1 1 S\n1 2 X\n"}, "alignment, line 2: malformed link '1 2 X'"),
        (SIDES | {"alignment": "1 1 1\n1 2 2 Q\n"}, "alignment, line 2: malformed.*NAACL"),
        (SIDES | {"alignment": "1 1 1\n\n3 1 1\n"}, "alignment, line 3: .*no sentence 3 among"),
        (SIDES | {"alignment": "0 1 1\n"}, "alignment, line 1: .*no sentence 0"),
        (SIDES | {"alignment": "1 1 1\n2 5 5\n"}, "alignment, line 2: link 5-5 .*counted from 1"),
        (SIDES | {"alignment": "1 0 0\n1 1 2\n"}, "alignment, line 1: .*links_from=0"),
        (SIDES | {"alignment": a3(SMALL[:1])}, "alignment has 1 sentence pairs.*path"),
        (SIDES | {"alignment": a3(SMALL[::-1])}, "alignment, line 3: the pair has 1 and 1 words"),
        (SIDES | {"source": "a b\n", "alignment": a3(SMALL)}, "alignment has 2 .*source has 1"),
        (
            {"source": tagged(SMALL, 0)[:-5], "target": tagged(SMALL, 1), "alignment": "1 1 1"},
            "source, line 2: expected '<s snum",
        ),
        ({"bitext": a3(SMALL).rpartition("NULL")[0][:-1]}, "bitext, line 5: the file ends inside"),
        ({"bitext": a3(SMALL)[:-5]}, "bitext, line 6: malformed GIZA"),
        ({"bitext": a3(SMALL).replace("A B", "A")}, "bitext, line 2: .*2 words.*header says 3"),
        ({"bitext": a3(SMALL).replace("{ 3", "{ 4")}, "bitext, line 3: link 2-4 is out of range"),
        ({"bitext": a3(SMALL).replace("\n#", "\n\n#")}, "bitext, line 4: expected '# Sentence"),
        ({"bitext": "a\nA\n0-0\n" * 2 + "a\nA\n0-1\n"}, "bitext, line 9: link 0-1 is out of range"),
        ({"bitext": "a\nA\n0-0\na\n"}, "bitext, line 5: the file ends inside"),
        ({"bitext": "f\te\tlinks\na\tA\t0-0\n"}, "bitext, line 1: malformed link.*header"),
        ({"bitext": "a\tA\t0-0\na\tb\tA\t0-0\n"}, "bitext, line 2: expected 3 fields.*<tab>"),
        ({"bitext": "a\tA\tLicence 0\n"}, "bitext, line 1: .*'Licence 0'.*raw=True.*columns"),
        ({"bitext": "1\ta\t51\tA\n"}, "bitext, line 1: .*'51'.*raw=True.*columns"),
        ({"bitext": "a ||| A\na ||| A\na ||| A ||| B\n"}, "bitext, line 3: expected 2 fields"),
        ({"bitext": "a ||| A ||| 0-0\n", "alignment": "0-0\n"}, "bitext has links of its own"),
        ({"bitext": "a ||| A\n"}, "bitext has no links.*alignment"),
        ({"bitext": "a ||| A\nb ||| B\n", "alignment": "0-0"}, "alignment, line 2: .*counts"),
        ({"bitext": naacl(SMALL)}, "bitext holds only links"),
        ({"bitext": "a,A,0-0\n"}, "bitext, line 1: expected .*tabs.*comtrans"),
        ({"bitext": "a\u00a0b c ||| A ||| 2-0 3-1"}, "bitext, line 1: link 2-0 .*holds U.00A0"),
        ({"bitext": " \n"}, "bitext is empty"),
    ],
)
def test_bad_files(files, message):
    with pytest.raises(InputError, match=f"^{message}"):
        read_files(files)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"links_from": 2}, "links_from cannot be 2"),
        ({"link_order": "backwards"}, "link_order cannot be"),
        ({"possible_links": "all"}, "possible_links cannot be"),
        ({"reverse_link_order": "target-source"}, "needs reverse_alignment"),
        ({"link_order": "target-source"}, "A3.*leave out link_order.*swap_sides=True"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        read_files(LAYOUTS["a3"], **options)
