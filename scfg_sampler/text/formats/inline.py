"""The content of a TMX or XLIFF segment as text in which markup looks like tags, and back.

A code that wraps a tag of the original document is shown as that tag: `<b>`. Any other element
is shown with its name and its id alone, `<g id="1">` or `<x id="2"/>`, so that both sides of a pair
show it alike.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from scfg_sampler.text.formats.elements import Element, Xml

_CODES = ("bpt", "ept", "ph", "it", "ut")
_IDS = ("id", "i", "x", "mid", "startRef", "rid")
_TAG = re.compile(r"""</?[A-Za-z][\w:.-]*(?: +[\w:.-]+=(?:"[^"<>\n]*"|'[^'<>\n]*'))* */?>""")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})


class _Mark(NamedTuple):
    shown: str
    element: Element
    part: Literal["whole", "start", "end"]


def shown(segment: Element) -> str:
    return "".join(each if isinstance(each, str) else each.shown for each in _pieces(segment))


def is_blank(segment: Element) -> bool:
    """Whether it has no text and no code. Tools prepare targets with empty marks in them."""
    return all(
        not each.strip() if isinstance(each, str) else each.name in ("mrk", "g") and is_blank(each)
        for each in segment.children
    )


def is_sentence(element: Element) -> bool:
    """Whether it is XLIFF 1.2's mark round one sentence of a unit."""
    return element.name == "mrk" and element.attributes.get("mtype") == "seg"


def as_content(xml: Xml, source: Element, draft: str) -> str | None:
    """`draft` as XML with the elements of `source`, or None if one is lost or wrongly nested."""
    # Text of the source may look like one of its elements. Tags keep their order, so that tells.
    awaited: defaultdict[str, deque[_Mark | None]] = defaultdict(deque)
    for piece in _pieces(source):
        if isinstance(piece, str):
            for tag in _TAG.findall(piece):
                awaited[tag].append(None)
        else:
            awaited[piece.shown].append(piece)
    parts, opened, done = [], [], 0
    for found in _TAG.finditer(draft):
        mark = awaited[found[0]].popleft() if awaited[found[0]] else None
        if mark is None:
            continue
        if mark.part == "start":
            opened.append(mark.element)
        elif mark.part == "end" and (not opened or opened.pop() is not mark.element):
            return None
        parts += [draft[done : found.start()].translate(_ESCAPES), _written(xml, mark)]
        done = found.end()
    if any(mark for marks in awaited.values() for mark in marks):
        return None
    return "".join(parts) + draft[done:].translate(_ESCAPES)


def _pieces(parent: Element) -> Iterator[str | _Mark]:
    for child in parent.children:
        if isinstance(child, str):
            yield child
            continue
        if child.name in _CODES and _TAG.fullmatch(code := child.text().strip()):
            yield _Mark(code, child, "whole")
            continue
        name = re.sub(r"^[^A-Za-z]", "x", child.name)
        number = next((child.attributes[key] for key in _IDS if key in child.attributes), "")
        tag = f'{name} id="{_plain(number)}"' if number else name
        if child.name in _CODES or not child.children or _is_protected(child):
            yield _Mark(f"<{tag}/>", child, "whole")
        else:
            yield _Mark(f"<{tag}>", child, "start")
            yield from _pieces(child)
            yield _Mark(f"</{name}>", child, "end")


def _plain(number: str) -> str:
    return re.sub(r"[^\w.:-]", "_", number)


def _is_protected(element: Element) -> bool:
    attributes = element.attributes
    return attributes.get("translate") == "no" or attributes.get("mtype") == "protected"


def _written(xml: Xml, mark: _Mark) -> str:
    element = mark.element
    start = element.close if mark.part == "end" else element.start
    return xml.written(start, xml.inside(element) if mark.part == "start" else xml.end(element))
