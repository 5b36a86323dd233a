import gzip
import os
import shutil
import subprocess
from pathlib import Path

import polib
import pytest

from scfg_sampler import InputError
from scfg_sampler.text.formats.drafts import fill_drafts, is_catalogue
from scfg_sampler.text.formats.pairs import read_all_pairs, read_pairs

RULES = {
    "de": "nplurals=2; plural=(n != 1);",
    "fr": "nplurals=2; plural=(n > 1);",
    "ja": "nplurals=1; plural=0;",
    "ru": "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;",
    "ar": "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n<=10 ? 3 : n<100 ? 4 : 5;",
}
ENTRIES = r"""#. a note
#: a.py:1
msgctxt "menu"
msgid "Size"
msgstr "Größe"

#,fuzzy
msgid "Old"
msgstr "Alt"

#comment
msgid "Empty"
msgstr ""

msgid ""
"Say \"a\"\n"
"\101\a"
msgstr "Sag\fes"

#, fuzzy
#~ msgid "Gone"
#~ msgstr "Weg"

msgid "One file"
msgid_plural "%d files"
msgstr[0] "Eine Datei"
msgstr[1] "%d Dateien"
"""
PAIRS = [
    ("Size", "Größe"),
    ('Say "a"\nA\a', "Sag\fes"),
    ("One file", "Eine Datei"),
    ("%d files", "%d Dateien"),
]


def header(language="de", charset="UTF-8"):
    fields = f"Language: {language}", f"Content-Type: text/plain; charset={charset}"
    fields += (f"Plural-Forms: {RULES.get(language, RULES['de'])}",)
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields) + "\n"


def plural(singular, several, *forms, flag="c-format"):
    lines = [f"#, {flag}", f'msgid "{singular}"', f'msgid_plural "{several}"']
    return "\n".join(lines + [f'msgstr[{i}] "{form}"' for i, form in enumerate(forms)]) + "\n\n"


def pairs(path, **options):
    found = read_pairs(path, **options)
    return list(zip(found.sources, found.targets, strict=True))


def mark(strings):
    return [f"é{string}" for string in strings]


@pytest.mark.parametrize("charset", ["UTF-8", "ISO-8859-1"])
def test_pairs_in_the_files_own_charset(write, charset):
    assert pairs(write((header(charset=charset) + ENTRIES).encode(charset))) == PAIRS
    found = read_pairs("file")
    assert found.lines == [10, 21, 30, 30]
    assert found.skipped == {"fuzzy": [14], "untranslated": [18]}
    assert found.languages == (None, "de")


def test_only_a_newline_ends_a_line(write):
    assert pairs(write('msgid "a\u2028b"\nmsgstr "c\x85\fd"')) == [("a\u2028b", "c\x85\fd")]


def test_a_compiled_catalogue(write):
    text = header() + plural("One file", "%d files", "Eine Datei", "%d Dateien")
    compiled = polib.pofile(text + 'msgctxt "m"\nmsgid "Size"\nmsgstr "Größe"').to_binary()
    assert pairs(write(compiled)) == [*PAIRS[2:], PAIRS[0]]
    assert read_pairs("file").lines == [1, 1, 2]
    for size in (10, 40, len(compiled) - 3):
        with pytest.raises(InputError, match="damaged MO"):
            read_pairs(write(compiled[:size]))


@pytest.mark.parametrize(
    ("language", "forms", "sources"),
    [
        ("ja", ["%d A"], ["%d files"]),
        ("ru", ["%d A", "%d B", "%d C"], 3 * ["%d files"]),
        ("ar", ["%d A", "B", "%d C"], ["%d files", "One file", "%d files"]),
    ],
)
def test_each_form_is_paired_with_the_string_that_it_renders(write, language, forms, sources):
    path = write(header(language) + plural("One file", "%d files", *forms))
    assert pairs(path) == list(zip(sources, forms, strict=True))


def test_languages(write):
    de, fr = (write(header(code) + ENTRIES, code) for code in ("de", "fr"))
    assert pairs(de, languages=("en", "deu")) == PAIRS
    assert pairs(de, languages=("de", "en")) == [pair[::-1] for pair in PAIRS]
    with pytest.raises(InputError, match="between en and fr, only: into de"):
        read_pairs(de, languages=("en", "fr"))
    with pytest.raises(InputError, match="fr is translated into fr, and de into de"):
        read_all_pairs([de, fr])
    assert (
        len(read_all_pairs([de, write(header("de_AT") + ENTRIES), write(header("fr"), "t")])) == 3
    )
    for codes in (("zh_CN", "zh_TW"), ("sr", "sr@latin")):
        with pytest.raises(InputError, match="one pair of languages"):
            read_all_pairs([write(header(code) + ENTRIES, code) for code in codes])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (header() + 'msgid "a"\nmsgstr "cut', "line 8: this is not valid"),
        (header() + 'msgid "a"\nmsgid "b"\nmsgstr ""', "line 8: this is not valid"),
        (header() + 'msgid "a"\n', "line 7: the entry has no msgstr"),
        (header() + 'msgid "a"\nmsgstr[0] ""', "line 8: this is not valid"),
        (header(charset="EBCDIK"), "'EBCDIK', which is unknown"),
        (header(charset="ASCII") + ENTRIES, "line 11: the text is not ASCII"),
        (header().replace("!= 1", "!= m"), "Plural-Forms"),
    ],
)
def test_faults(write, text, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write(text))


BEFORE = r"""# Kept   as it is
msgid "Done"
msgstr ""
  "Fertig"

#: a.py:1
#| msgid "Older"
msgctxt "menu"
msgid " Open "
msgstr ""
#,python-format
msgid "\nSay \"%s\"\nnow\n"
msgstr ""
""

#, fuzzy
msgid "Open"
msgstr ""

#~ msgid "Gone"
#~ msgstr ""

msgid "%d cat"
msgid_plural "%d cats"
msgstr[0] "%d Katze"
"""
AFTER = r"""# Kept   as it is
msgid "Done"
msgstr ""
  "Fertig"

#: a.py:1
#, fuzzy
#| msgid "Older"
msgctxt "menu"
msgid " Open "
msgstr " éOpen "
#, fuzzy,python-format
msgid "\nSay \"%s\"\nnow\n"
msgstr ""
"\n"
"éSay \"%s\"\n"
"now\n"

#, fuzzy
msgid "Open"
msgstr "éOpen"

#~ msgid "Gone"
#~ msgstr ""

#, fuzzy
msgid "%d cat"
msgid_plural "%d cats"
msgstr[0] "%d Katze"
msgstr[1] "é%d cats"
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize(
    ("charset", "codec"), [("UTF-8", "utf-8"), ("CHARSET", "utf-8-sig"), ("CP1252", "cp1252")]
)
def test_drafts_change_nothing_else(write, newline, ending, charset, codec):
    def stored(entries):
        text = header(charset=charset) + entries.rstrip() + ending
        return text.replace("\n", newline).encode(codec)

    calls = []
    path = write(stored(BEFORE))
    assert fill_drafts(path, path, lambda strings: calls.append(strings) or mark(strings)) == 4
    assert calls == [["Open", 'Say "%s"\nnow', "%d cats"]]
    assert Path(path).read_bytes() == stored(AFTER)
    assert pairs(path) == [("Done", "Fertig")]
    assert fill_drafts(path, "again", None) == 0
    assert Path("again").read_bytes() == stored(AFTER)


@pytest.mark.parametrize(
    ("language", "forms"),
    [("de", "sp"), ("fr", "pp"), ("ja", "p"), ("ru", "ppp"), ("ar", "pspppp")],
)
def test_the_singular_is_drafted_only_for_a_form_that_means_one(write, language, forms):
    slots = [""] * min(len(forms), 2)
    fill_drafts(write(header(language) + plural("One file", "%d files", *slots)), "out", list)
    [entry] = polib.pofile("out")
    assert [*entry.msgstr_plural.values()] == [{"s": "One file", "p": "%d files"}[f] for f in forms]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is absent")
@pytest.mark.parametrize("language", RULES)
def test_drafts_pass_msgfmt(write, language):
    strings = [
        ("One a", "%d a", "c-format"),
        ("One b in %s", "%d b in %s", "c-format"),
        ("One c", "%d c", "python-format"),
        ("One d in %(dir)s", "%(n)d d in %(dir)s", "python-format"),
        ("%(name)s is", "%(names)s are", "python-format"),
        ("One e\\n", "{n} e\\n", "python-brace-format"),
        ("%d f", "%d fs", "python-format"),
    ]
    slots = [""] * (1 if language == "ja" else 2)
    text = header(language) + "".join(plural(s, p, *slots, flag=flag) for s, p, flag in strings)
    assert fill_drafts(write(text), "out", mark) == len(strings)
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", "out.mo", "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_template_loses_the_forms_that_the_language_lacks(write):
    fill_drafts(write(header("ja") + plural("a", "b", "", "")), "out", list)
    assert Path("out").read_text() == header("ja") + plural("a", "b", "b", flag="fuzzy, c-format")


def test_a_draft_that_the_charset_cannot_hold_leaves_the_file(write):
    text = header(charset="ASCII") + BEFORE
    with pytest.raises(InputError, match=r"line 15: the draft has 'é'.*ASCII.*msgconv"):
        fill_drafts(write(text), "file", mark)
    assert Path("file").read_text() == text
    assert [path.name for path in Path().iterdir()] == ["file"]


def test_a_blank_draft_fills_nothing(write):
    assert fill_drafts(write(header() + BEFORE), "out", lambda strings: [""] * len(strings)) == 0
    assert Path("out").read_text() == header() + BEFORE


def test_compressed_files_and_standard_output(write, capfd):
    path = write(gzip.compress((header() + BEFORE).encode()), "a.po.gz")
    fill_drafts(path, "/dev/stdout", mark)
    fill_drafts(path, path, mark)
    assert capfd.readouterr().out == gzip.decompress(Path(path).read_bytes()).decode()


def test_what_is_a_catalogue(write):
    assert is_catalogue(write(BEFORE))
    assert is_catalogue(write('<?xml version="1.0"?><!-- <tmx> --><xliff/>'.encode("utf-16")))
    for other in ("msgid is a keyword", "<tmx/>", '[{"a": 1}]', ""):
        assert not is_catalogue(write(other))
        with pytest.raises(InputError, match="not a PO or XLIFF"):
            fill_drafts("file", "out", mark)
    os.mkfifo("pipe.po")
    assert is_catalogue("pipe.po")
