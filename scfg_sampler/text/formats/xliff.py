"""XLIFF 1.2, whose `trans-unit` is a pair, and 2.x, whose `unit` has a `segment` for each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from typing import NamedTuple

from scfg_sampler.base.errors import option
from scfg_sampler.text.formats.documents import Blank, Edit
from scfg_sampler.text.formats.elements import Element, Xml
from scfg_sampler.text.formats.entries import Entries, Languages, error_at, listed
from scfg_sampler.text.formats.inline import as_content, is_blank, is_sentence, shown
from scfg_sampler.text.formats.languages import (
    SAME_SCRIPT,
    agreement,
    described,
    is_reversed,
    named,
    not_its_languages,
)

_DRAFT_STATE = "needs-review-translation"
_DRAFT_SUBSTATE = "scfg:needs-review"
_UNFINISHED = re.compile(r"new$|initial$|(?:x-)?(?:needs-|fuzzy|draft|rejected)")
_BY_MACHINE = re.compile(r"(?:^|[:-])(?:mt|machine|fuzzy|rejected|needs)(?:$|[:-])", re.IGNORECASE)
_APPROVED = ("final", "signed-off", "reviewed")
_NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Segment(NamedTuple):
    element: Element
    source: Element
    """`seg-source` if there is one, since a target has the marks of that."""
    target: Element | None
    languages: Languages

    def is_translatable(self) -> bool:
        return self.element.inherited("translate") != "no"

    def is_empty(self) -> bool:
        return self.target is None or is_blank(self.target)


def xliff_entries(xml: Xml, wanted: tuple[str, str] | None) -> Entries:
    entries = Entries()
    directions: dict[Languages, None] = {}
    for segment in _segments(xml):
        line, own = segment.element.line, segment.languages
        directions[own] = None
        if wanted and is_reversed(own, wanted) is None:
            entries.skip(line, "other-language")
            continue
        is_turned = is_reversed(own, entries.languages, SAME_SCRIPT)
        if is_turned is None:
            raise error_at(
                xml.document.name,
                line,
                f"this unit is {described(own)}, and earlier ones {described(entries.languages)}. "
                f"Pick the source and the target with {option('languages')}.",
            )
        source, target = own[::-1] if is_turned else own
        entries.languages = (entries.languages[0] or source, entries.languages[1] or target)
        if not segment.is_translatable():
            entries.skip(line, "untranslatable")
            continue
        for pair in _pairs(segment):
            first, second = pair[::-1] if is_turned and pair[1] else pair
            entries.add(line, first, second, "unreviewed" if _awaits_review(segment) else None)
    if wanted and directions and all(is_reversed(own, wanted) is None for own in directions):
        raise not_its_languages(xml.document.name, listed(map(described, directions)), wanted)
    return entries


def xliff_blanks(xml: Xml) -> Iterator[Blank]:
    first: Languages | None = None
    for segment in _segments(xml):
        source = shown(segment.source)
        if segment.is_translatable() and segment.is_empty() and source.strip():
            first = first or segment.languages
            if agreement(first, segment.languages, SAME_SCRIPT) < 0:
                raise error_at(
                    xml.document.name,
                    segment.element.line,
                    f"this unit is {described(segment.languages)}, and earlier ones "
                    f"{described(first)}. A model has one direction, so export a file for each.",
                )
            yield Blank([source], partial(_edits, xml, segment))


def _segments(xml: Xml) -> Iterator[_Segment]:
    for unit in xml.elements(("trans-unit", "unit")):
        if unit.attributes.get("restype") == "x-gettext-domain-header":
            continue
        is_new = unit.name == "unit"
        keys = ("srcLang", "trgLang") if is_new else ("source-language", "target-language")
        languages = named(unit.inherited(keys[0])), named(unit.inherited(keys[1]))
        for element in unit.all("segment") if is_new else [unit]:
            source = element.first("seg-source") or element.first("source")
            if source is None:
                message = f"the <{element.name}> has no <source>. Add one, or remove it."
                raise error_at(xml.document.name, element.line, message)
            yield _Segment(element, source, element.first("target"), languages)


def _pairs(segment: _Segment) -> list[tuple[str, str]]:
    if segment.target is None or segment.is_empty():
        return [(shown(segment.source), "")]
    sources, targets = (dict(_sentences(side)) for side in (segment.source, segment.target))
    if sources and targets:
        return [(text, targets.get(number, "")) for number, text in sources.items()]
    return [(shown(_unmarked(segment.source)), shown(_unmarked(segment.target)))]


def _sentences(parent: Element) -> Iterator[tuple[str | None, str]]:
    for child in parent.children:
        if isinstance(child, Element):
            if is_sentence(child):
                yield child.attributes.get("mid"), shown(child)
            else:
                yield from _sentences(child)


def _unmarked(parent: Element) -> Element:
    """Without the marks round its sentences, which the other side lacks."""
    children: list[Element | str] = []
    for child in parent.children:
        if isinstance(child, str):
            children.append(child)
        else:
            children += child.children if is_sentence(child) else [_unmarked(child)]
    return replace(parent, children=children)


def _awaits_review(segment: _Segment) -> bool:
    facts = segment.element.attributes | (segment.target.attributes if segment.target else {})
    # With no state, as many tools write, a translation counts as done.
    state = facts.get("state", "")
    if _UNFINISHED.match(state):
        return True
    if state in _APPROVED or facts.get("approved") == "yes":
        return False
    # An editor may move the state on and leave our substate behind.
    qualifier = facts.get("state-qualifier") or facts.get("subState", "")
    return qualifier != _DRAFT_SUBSTATE and bool(_BY_MACHINE.search(f"{state}:{qualifier}"))


def _edits(xml: Xml, segment: _Segment, drafts: Sequence[str]) -> list[Edit]:
    element, source, target, _ = segment
    [draft] = drafts
    if found := _NOT_IN_XML.search(draft):
        raise error_at(
            xml.document.name,
            element.line,
            f"the draft has {found[0]!r}, which XML cannot hold. Translate this unit by hand, or "
            'give it translate="no".',
        )
    content = as_content(xml, source, draft)
    if content is None:
        return []
    if b"\r\n" in xml.document.utf8[element.start : element.close]:
        content = re.sub(r"\r?\n", "\r\n", content)
    encoding = xml.document.encoding
    content = content.encode(encoding, "xmlcharrefreplace").decode(encoding)
    edits = []
    if element.name == "segment":
        state = ""
        edits.append(xml.set_attribute(element, "state", "initial"))
        edits.append(xml.set_attribute(element, "subState", _DRAFT_SUBSTATE))
    else:
        state = f' state="{_DRAFT_STATE}"'
        if element.attributes.get("approved") == "yes":
            edits.append(xml.set_attribute(element, "approved", "no"))
        if target:
            edits.append(xml.set_attribute(target, "state", _DRAFT_STATE))
    if target:
        return [*edits, xml.set_content(target, content)]
    # The source's elements and white space must mean the same in the target.
    copied = "".join(
        f' {key}="{escape(value)}"'
        for key, value in source.attributes.items()
        if key.startswith(("xmlns", "xml:space"))
    )
    name, end = f"{source.prefix}target", xml.end(source)
    text = f"{xml.space_before(source)}<{name}{copied}{state}>{content}</{name}>"
    return [*edits, Edit(end, end, text)]
