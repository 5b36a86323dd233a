from pathlib import Path

import pytest

from scfg_sampler import InputError
from scfg_sampler.text.formats.drafts import fill_drafts
from scfg_sampler.text.formats.pairs import read_pairs

REVIEW = 'state="needs-review-translation"'


def tmx(*units, source="en", prolog='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'):
    body = "".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items())
        + "</tu>\n"
        for unit in units
    )
    return f'{prolog}\n<tmx version="1.4"><header srclang="{source}"/><body>\n{body}</body></tmx>'


def old(*files):
    """XLIFF 1.2, from the target language and the body of each file."""
    body = "".join(
        f'<file source-language="en" target-language="{code}"><body>\n{units}</body></file>'
        for code, units in files
    )
    return f"<xliff version='1.2' xmlns='urn:oasis:names:tc:xliff:document:1.2'>{body}</xliff>\n"


def new(units):
    return f'<xliff version="2.1" srcLang="en" trgLang="de"><file id="f">\n{units}</file></xliff>'


def unit(source, rest="", attributes=""):
    return f'<trans-unit id="u"{attributes}><source>{source}</source>{rest}</trans-unit>\n'


def segment(source, rest="", attributes=""):
    return f"<unit><segment{attributes}><source>{source}</source>{rest}</segment></unit>\n"


def pairs(path, **options):
    found = read_pairs(path, **options)
    return list(zip(found.sources, found.targets, strict=True))


def mark(strings):
    return [f"é{string}" for string in strings]


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "windows-1252", "GB18030"])
def test_a_memory_in_its_own_encoding(write, encoding):
    units = {"de-DE": "Maß", "EN-US": "size"}, {"en": "a"}, {"en": "b &amp;\nc", "de": "d"}
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + tmx(*units)
    assert pairs(write(text.encode(encoding))) == [("size", "Maß"), ("b &\nc", "d")]
    found = read_pairs("file")
    assert (found.lines, found.skipped, found.notes) == ([3, 5], {"untranslated": [4]}, [])
    assert found.languages == ("EN-US", "de-DE")


def test_the_languages_of_a_memory(write):
    path = write(tmx({"en-US": "a", "en-GB": "b", "de": "c", "fr": "d"}))
    assert pairs(path, languages=("fra", "de")) == [("d", "c")]
    assert pairs(path, languages=("en-GB", "de")) == [("b", "c")]
    assert pairs(path, languages=("en-GB", "en-US")) == [("b", "a")]
    with pytest.raises(InputError, match=r"3 languages: en-US, de, fr\..*languages"):
        read_pairs(path)
    with pytest.raises(InputError, match="no translations between en and ja"):
        read_pairs(path, languages=("en", "ja"))
    assert pairs(write(tmx({"en-GB": "b", "en-US": "a"}, source="en-US"))) == [("a", "b")]
    [note] = read_pairs(write(tmx({"de": "c", "en": "a"}, source="*all*"))).notes
    assert "from de into en" in note


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ('<bpt i="1">&lt;b></bpt>a<ept i="1">&lt;/b></ept>', "<b>a</b>"),
        ('<bpt i="1">{\\b </bpt>a<ept i="1">}</ept>', '<bpt id="1"/>a<ept id="1"/>'),
        ('a<ph>&lt;br/></ph><it pos="end" x="2"/>', 'a<br/><it id="2"/>'),
        (
            "<g ctype='bold' id='1'>a<x id='2' equiv-text='a > b'/></g>",
            '<g id="1">a<x id="2"/></g>',
        ),
        ('<sc id="1"/>a<ec startRef="1"/>', '<sc id="1"/>a<ec id="1"/>'),
        ('<pc id="1">a</pc><mrk id="m" translate="no">b</mrk>', '<pc id="1">a</pc><mrk id="m"/>'),
        ('&lt;x id="1"/&gt; &amp;amp; <x id="1"/>', '<x id="1"/> &amp; <x id="1"/>'),
    ],
)
def test_inline_markup_is_shown_as_tags_and_comes_back_as_it_was(write, markup, shown):
    assert pairs(write(tmx({"en": markup, "de": markup}))) == [(shown, shown)]
    calls = []
    fill_drafts(write(old(("de", unit(markup)))), "out", lambda s: calls.extend(s) or mark(s))
    assert calls == [shown]
    target = f"<target {REVIEW}>é{markup}</target>"
    assert Path("out").read_text("utf-8") == old(("de", unit(markup, target)))


def test_what_xliff_marks_for_review_is_skipped(write):
    done = ["", 'state="translated"', 'state="final" state-qualifier="leveraged-mt"']
    doubted = ['state="new"', REVIEW, 'state="translated" state-qualifier="mt-suggestion"']
    units = [unit("a", f"<target {state}>b</target>") for state in done + doubted]
    units += [unit("a", "<alt-trans><target>b</target></alt-trans>")]
    units += [f'<group translate="no">{unit("a", "<target>a</target>")}</group>']
    found = read_pairs(write(old(("de", "".join(units)))))
    assert found.lines == [2, 3, 4]
    assert found.skipped == {"unreviewed": [5, 6, 7], "untranslated": [8], "untranslatable": [9]}
    states = ["", ' state="translated" subState="scfg:needs-review"', ' state="initial"']
    states += [' state="translated" subState="tool:mt"']
    found = read_pairs(write(new("".join(segment("a", "<target>b</target>", s) for s in states))))
    assert (found.lines, found.skipped) == ([2, 3], {"unreviewed": [4, 5]})
    assert found.languages == ("en", "de")


def test_the_sentences_of_a_segmented_unit_are_pairs(write):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    rest = f"<seg-source>{marks.format(*'ab')}</seg-source><target>{marks.format(*'AB')}</target>"
    assert pairs(write(old(("de", unit("a b", rest))))) == [("a", "A"), ("b", "B")]
    fill_drafts(write(old(("de", unit("a b", rest.replace("A", "").replace("B", ""))))), "o", list)
    assert f"<target {REVIEW}>{marks.format(*'ab')}</target>" in Path("o").read_text()


def test_xliff_with_several_targets(write):
    path = write(old(*((c, unit("a", f"<target>{c}</target>") + unit("b")) for c in ("de", "fr"))))
    assert pairs(path, languages=("fr", "en")) == [("fr", "a")]
    with pytest.raises(InputError, match=r"line 5: this unit is from en into fr.*languages"):
        read_pairs(path)
    with pytest.raises(InputError, match="no translations between en and ja"):
        read_pairs(path, languages=("en", "ja"))
    with pytest.raises(InputError, match="one direction"):
        fill_drafts(path, "out", mark)


@pytest.mark.parametrize(
    "prolog",
    [
        '<!DOCTYPE tmx [<!ENTITY e "expanded">]>',
        '<!DOCTYPE tmx [<!ENTITY e SYSTEM "other">]>',
        '<!DOCTYPE tmx SYSTEM "other.dtd">',
    ],
)
def test_no_entity_is_expanded(write, prolog):
    write("expanded", "other")
    write('<!ENTITY e "expanded">', "other.dtd")
    with pytest.raises(InputError, match=r"line \d: .*&e;.*not expanded"):
        read_pairs(write(tmx({"en": "&e;", "de": "a"}, prolog=prolog)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx({"en": "a & b", "de": "c"}), "line 3: the XML is not well-formed"),
        (tmx({"en": "a", "de": "c"})[:-9], "line 4: the XML is not well-formed"),
        (tmx({"en": "<hi>" * 500, "de": "c"}), "nested"),
        (tmx({"en": "a"}), "in en alone"),
        (tmx({"": "a"}), "line 3: the <tuv> has no language"),
        (old(("de", "<trans-unit/>")), "line 2: the <trans-unit> has no <source>"),
        ('<?xml version="1.0" encoding="UTF-16"?><tmx/>', "declares UTF-16, but"),
    ],
)
def test_faults(write, text, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write(text))


UNITS = """<!-- kept -->
<trans-unit id = 'a' approved='%s'>
\t<source xml:space="preserve"> a &lt; b
c </source>%s
\t<note>&#228;</note>
</trans-unit>
<trans-unit id="b"><source>b</source>%s</trans-unit>
<trans-unit id="c"><source><![CDATA[<b>]]></source>%s</trans-unit>
<trans-unit id="d" translate="no"><source>d</source></trans-unit>
<trans-unit id="e"><source>e</source><target state="new">e</target></trans-unit>
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("encoding", "codec"),
    [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("ISO-8859-1", "latin-1"), ("ASCII", "ascii")],
)
def test_drafts_change_nothing_else(write, newline, encoding, codec):
    def stored(*parts):
        text = f"<?xml version='1.0' encoding='{encoding}'?>\n" + old(("de", UNITS % parts))
        return text.replace("\n", newline).encode(codec, "xmlcharrefreplace")

    path = write(stored("yes", "", "<target/>", "<target state='new' xml:lang='de'> </target >"))
    assert fill_drafts(path, path, mark) == 3
    assert Path(path).read_bytes() == stored(
        "no",
        f'\n\t<target xml:space="preserve" {REVIEW}> éa &lt; b\nc </target>',
        f"<target {REVIEW}>éb</target>",
        "<target state='needs-review-translation' xml:lang='de'>é&lt;b&gt;</target >",
    )
    assert pairs(path) == []


def test_drafts_in_xliff_2_with_a_prefix(write):
    def prefixed(text):
        return text.replace("<", "<x:").replace("<x:/", "</x:")

    source, states = 'a <pc id="1">b</pc>', ' state="initial" subState="scfg:needs-review"'
    assert fill_drafts(write(prefixed(new(segment(source)))), "out", mark) == 1
    expected = new(segment(source, f"<target>é{source}</target>", states))
    assert Path("out").read_text("utf-8") == prefixed(expected)
    assert read_pairs("out").skipped == {"unreviewed": [2]}


@pytest.mark.parametrize("draft", ["a", '</g>a<g id="1">', '<g id="1">a'])
def test_a_draft_with_broken_elements_is_not_written(write, draft):
    text = old(("de", unit('<g id="1">a</g>')))
    assert fill_drafts(write(text), "out", lambda _: [draft]) == 0
    assert Path("out").read_text() == text


def test_a_draft_that_xml_cannot_hold(write):
    with pytest.raises(InputError, match=r"line 2: the draft has '\\x07'"):
        fill_drafts(write(new(segment("a"))), "out", lambda _: ["\a"])
    assert not Path("out").exists()
