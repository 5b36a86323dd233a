"""A damaged file gives pairs or an InputError, and nothing else."""

from contextlib import suppress

import polib
import pytest

from scfg_sampler import InputError
from scfg_sampler.text.formats.drafts import fill_drafts, is_catalogue
from scfg_sampler.text.formats.pairs import read_pairs

from support.damage import damaged_files

PO = r"""msgid ""
msgstr "Language: de\nContent-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"

#, c-format
msgid "a"
msgid_plural "%d b"
msgstr[0] "ä"
msgstr[1] ""

msgctxt "c"
msgid "d"
msgstr ""
"""
FILES = {
    "tsv": 'id\tes\ten\n1\t"a\nb"\tc d\n2\te f\t"g ""h"""\n3\ti\tj\n',
    "csv": 'Spanish,English\n"a, b",c\nd,e\nf,g\n',
    "jsonl": '{"translation": {"es": "a", "en": "b"}}\n{"translation": {"es": "c", "en": "d"}}\n',
    "tmx": '<tmx><header srclang="en"/><tu><tuv xml:lang="en"><seg>a</seg></tuv>'
    '<tuv xml:lang="de-DE"><seg>b</seg></tuv></tu></tmx>',
    "xliff": '<?xml version="1.0" encoding="UTF-8"?><xliff><file source-language="en-US">'
    '<trans-unit><source>a <g id="1">b</g></source><target/></trans-unit></file></xliff>',
    "po": PO,
    "mo": PO.replace('[1] ""', '[1] "%d c"'),
}


@pytest.mark.parametrize("kind", FILES)
def test_damaged_file(write, kind):
    data = polib.pofile(FILES[kind]).to_binary() if kind == "mo" else FILES[kind].encode()
    for number, damaged in enumerate(damaged_files(data)):
        path = write(damaged)
        try:
            found = read_pairs(path, languages=("en", "de") if number % 3 == 0 else None)
        except InputError as error:
            assert str(error).startswith(path)
            continue
        assert len(found.sources) == len(found.targets) == len(found.lines)
        n_filled = 0
        with suppress(InputError):
            n_filled = is_catalogue(path) and fill_drafts(path, "out", list)
        if n_filled:
            assert fill_drafts("out", "out", list) == 0
