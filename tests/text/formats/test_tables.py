import csv
import gzip
import io
import json
import os
import random

import pytest

from scfg_sampler import InputError
from scfg_sampler.text.formats.pairs import read_all_pairs, read_pairs

PAIRS = [
    ("el gato duerme", "the cat sleeps"),
    ("el perro come", "the dog eats"),
    ("un gato come", "a cat eats"),
    ("un niño duerme", "a boy sleeps"),
]
TURNED = [pair[::-1] for pair in PAIRS]


def lines(layout, header=None):
    rows = [layout.format(s=s, t=t, n=n) for n, (s, t) in enumerate(PAIRS, 1)]
    return "\n".join([header, *rows] if header else rows) + "\n"


def pairs(path, **options):
    found = read_pairs(path, **options)
    return list(zip(found.sources, found.targets, strict=True))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("layout", "header"),
    [
        ("{s}\t{t}", None),
        ("{s},{t}", None),
        ("{s};{t};;", None),
        ("{s} ||| {t}", None),
        ("{s} ||| {t} ||| 0-0 1p1", None),
        ("{s}\t{t}\tLicence note {n}", None),
        ("{n}\t{s}\t5{n}\t{t}", None),
        ("menu.item_{n}\t{s}\t{t}\thttps://example.org/{n}", None),
        ("{n}\tspa\t{s}\teng\t{t}", None),
        ('{n}\t"{s}"\t"{t}"', None),
        ("{s}\t{t}", "\ufeffsource\ttarget"),
        ("{t},{s}", "Target text,Source text"),
        ("{s};{t}", "sep=;\nes;en"),
        ("{s},{t}", "Exported,today\n\nSpanish,English"),
        ("{s},{t}", "Spanish,Wixarika"),
        ("{s},{t}", "sentence1,sentence2"),
        ("{s},{t}", "0,1"),
        ("{n},{s},{t}", ",Frase,Traducción"),
        ("{n},{s},{t},said {t}", "id,text_es,text_en,Remarks"),
        ("es,{s},en,{t}", "source_lang,source,target_lang,target"),
        ("the news,{s},{t}", "source,text,translation"),
        ("the {n} news,{s},{t}", "source,spa_Latn,eng_Latn"),
        ('{{"a": "{s}", "b": "{t}"}}', None),
        ('{{"tgt": "{t}", "id": {n}, "src": "{s}"}}', None),
        ('{{"id": "{n}", "translation": {{"es": "{s}", "en": "{t}"}}}}', None),
        ('{{\n "text": "{s}",\n "translation": "{t}",\n "tags": []\n}}', None),
    ],
)
def test_layouts_that_are_evident(write, layout, header, newline):
    assert pairs(write(lines(layout, header).replace("\n", newline))) == PAIRS


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("seed", range(20))
def test_what_a_csv_library_writes(write, delimiter, quoting, seed):
    rng, out = random.Random(seed), io.StringIO()
    parts = ["casa", "verde", "sí, ", "no; ", '"dijo"', "a\nb", "a\n\nb", "a\tb", "\u2028"]
    written = [tuple("x" + "".join(rng.choices(parts, k=2)) for _ in "st") for _ in range(5)]
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows([*PAIRS, *written])
    assert pairs(write(out.getvalue())) == PAIRS + written


def test_excel_quotes_the_cells_that_hold_a_comma(write):
    text = '"sí , duerme"\t"yes , it sleeps"\r\n' + lines("{s}\t{t}")
    assert pairs(write(text)) == [("sí , duerme", "yes , it sleeps"), *PAIRS]


@pytest.mark.parametrize(
    "spoken",
    [
        [('"Hola"', '"Hello"')],
        [('"Sí, ya"', '"Yes, now"'), ("no, nunca", "no, never")],
        [('"Hola", dijo.', '"Hello," he said.')],
        [('"Hola', "Hello"), ("y", "and"), ('adiós"', "goodbye")],
        [("Hola", '"Hello'), ("adiós", 'goodbye"')],
        [('"Hola', 'Hello"')],
        [('"Hola', '"Hello')],
    ],
)
@pytest.mark.parametrize("stray", ["", "a line with no translation\n"])
def test_plain_tabs_keep_their_quotation_marks(write, spoken, stray):
    text = "".join(f"{s}\t{t}\n" for s, t in spoken + PAIRS)
    assert pairs(write(text + stray)) == spoken + PAIRS


def test_lines_and_what_is_skipped(write):
    text = 'es,en\n"a\nb",c\n\nd,\n,e\nf,g,h\nes,en\n' + lines("{s},{t}")
    found = read_pairs(write(text))
    assert found.lines == [2, 9, 10, 11, 12]
    assert found.skipped == {"untranslated": [5], "empty": [6], "misshapen": [7]}
    assert found.languages == ("es", "en")


def test_a_choice_is_noted(write):
    assert read_pairs(write(lines("{s}\t{t}"))).notes == []
    [note] = read_pairs(write(lines("{n}\t{s}\t{n}\t{t}"))).notes
    assert "column 2, and the target is 4" in note
    [note] = read_pairs(write(lines("{s}\t{t}", "Frase\tTraducción"))).notes
    assert "If it is a header" in note


@pytest.mark.parametrize("first", [("Hi", "Hoi"), ("text", "Text"), ("the cat", "el gato")])
def test_a_short_first_pair_is_no_header(write, first):
    assert pairs(write(lines("{s}\t{t}", "\t".join(first)))) == [first, *PAIRS]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (lines("{s}\t{t}\tor {t}"), {"columns": ("2", "1")}),
        (lines("{s}\t{t}", "Frase\tTraducción"), {"columns": ("traducción", "Frase")}),
        (lines("{s},{t}", "es,en"), {"columns": ("2", "1")}),
        (lines("{s},{t}", "es-MX,en-US"), {"languages": ("eng", "es")}),
        (lines("{s},le {s},{t}", "Spanish,French,English"), {"languages": ("en", "es")}),
        (lines("{s},{t}", "source (es),target (en)"), {"languages": ("en", "es")}),
        (lines('{{"translation": {{"es": "{s}", "en": "{t}"}}}}'), {"languages": ("en", "es")}),
        (lines('{{"a": {{"b": "{s}"}}, "c": "{t}", "d": "{t}"}}'), {"columns": ("c", "a.b")}),
    ],
)
def test_options_pick_the_sides(write, text, options):
    assert pairs(write(text), **options) == TURNED


def test_a_record_that_lacks_a_key_does_not_turn_the_file(write):
    text = lines('{{"es": "{s}", "en": "{t}"}}', '{"en": "alone"}')
    assert pairs(write(text + json.dumps({"es": "\ud83d", "en": "half"}))) == PAIRS
    assert read_pairs("file").skipped == {"empty": [1], "garbled": [6]}


def test_a_space_after_each_comma_needs_the_name(write):
    assert pairs(write(lines("{s}, {t}"), "a.csv")) == PAIRS
    with pytest.raises(InputError, match=r"not a file of pairs.*source.*\.csv"):
        read_pairs(write(lines("{s}, {t}")))


def test_a_cell_may_be_a_chapter(write):
    assert pairs(write(lines("{s},{t}") + "a" * 200_000 + ",b"))[-1] == ("a" * 200_000, "b")


def test_a_compressed_pipe_in_another_encoding():
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as stream:
        stream.write(gzip.compress(lines("{s};{t}").encode("utf-16")))
    assert pairs(f"/dev/fd/{reading}", encoding="utf-16") == PAIRS
    os.close(reading)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (lines("{s}\t{t}\tor {t}"), {}, "not evident.*1 .'el gato duerme'.*with columns"),
        (lines("{n}\t{s}"), {}, "not evident.*source and target"),
        (lines("{s},{t},{t}", "es,en,fr"), {}, "3 languages: es, en, fr.*languages"),
        (lines("{s},{t}", "es,en"), {"languages": ("de", "en")}, "between de and en, only: es, en"),
        (lines("{s},{t}", "es,en"), {"columns": ("es", "3")}, "no column '3'.*'en'"),
        (lines("{s},{t}", "es,en"), {"columns": ("es", "1")}, "one column twice"),
        (lines("{s},{t}"), {"languages": "en"}, "languages cannot be 'en'"),
        (lines("{s},{t}") + '"open,shut\n', {}, "line 5: the row is not valid CSV"),
        (lines("{s}"), {}, "not a file of pairs.*source.*target"),
        (lines("{s},{t}").encode("latin-1"), {}, "line 4: .*encoding"),
        (lines("{s},{t}").encode("utf-16-le"), {}, "encoding"),
        ('{"a": "b", "c": "d"}\n{"a": \n', {}, "line 2: this is not JSON"),
        ('# pairs\n{"a":"b","c":"d"}\n', {}, "line 1: this is not JSON"),
        ("{'a':'b','c':'d'}\n", {}, "line 1: this is not JSON"),
        ('{"a": "b", "c": "d"}\n3\n', {}, "line 2: this is not a JSON object"),
        ('[{"a": "b", "c": "d"}]', {}, "JSON array.*JSON Lines"),
        (b"PK\x03\x04\x14\0", {}, "xlsx.*CSV"),
        ('<?xml version="1.0"?><resources/>', {}, "<resources> document.*TMX"),
        ("\n", {}, "is empty"),
    ],
)
def test_refusals(write, content, options, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write(content), **options)


def test_files_are_turned_to_agree(write):
    first, second = write(lines("{s},{t}", "es,en"), "a"), write(lines("{t},{s}", "eng,spa"), "b")
    files = read_all_pairs([write(lines("{s},{t}")), first, second])
    assert [file.sources for file in files] == 3 * [[source for source, _ in PAIRS]]
    assert files[2].languages == ("spa", "eng")
    assert files[2].notes[-1] == "b is turned round, to agree with a."
    with pytest.raises(InputError, match="c is translated from es into fr, and a from es into en"):
        read_all_pairs([first, write(lines("{s},{t}", "es,fr"), "c")])
