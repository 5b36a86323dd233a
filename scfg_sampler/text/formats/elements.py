"""XML as elements that know their place in the file, so that one can be edited and no other.

expat fetches nothing unless it is given a handler that does, and a file that declares an entity is
refused before any could be expanded.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import BinaryFile
from scfg_sampler.text.formats.documents import Document, Edit
from scfg_sampler.text.formats.entries import error_at

_DECLARATION = re.compile(rb"""<\?xml[^>]*?\sencoding\s*=\s*["']([\w.:-]+)["']""")
_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_NAME = re.compile(rb"<[^\s/>]++")
_ATTRIBUTE = re.compile(rb"""\s++([^\s=]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_BLOCK_BYTES = 1 << 16
_DEEPEST = 200


@dataclass(slots=True, eq=False)
class Element:
    name: str
    """Without its prefix."""
    prefix: str
    """Empty, or with its colon."""
    attributes: dict[str, str]
    parent: Element | None
    line: int
    start: int
    """Where its start tag begins."""
    close: int = 0
    """Where its end tag begins, if it has one."""
    children: list[Element | str] = field(default_factory=list)

    def all(self, name: str) -> list[Element]:
        """The children of that name. One with another prefix belongs to an extension."""
        return [
            child
            for child in self.children
            if isinstance(child, Element) and (child.name, child.prefix) == (name, self.prefix)
        ]

    def first(self, name: str) -> Element | None:
        return next(iter(self.all(name)), None)

    def inherited(self, attribute: str) -> str | None:
        element: Element | None = self
        while element and attribute not in element.attributes:
            element = element.parent
        return element.attributes[attribute] if element else None

    def text(self) -> str:
        return "".join(each if isinstance(each, str) else each.text() for each in self.children)


class Xml:
    def __init__(self, file: BinaryFile, encoding: str) -> None:
        declared = _DECLARATION.match(file.data)
        self.document = Document.of(file, declared[1].decode() if declared else None, encoding)

    def elements(self, names: Container[str]) -> Iterator[Element]:
        """Each outermost element with one of `names`. Its ancestors hold no children."""
        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        path: list[Element] = []
        done: list[Element] = []
        kept: list[Element] = []  # the end of `path` that lies within a wanted element

        def start(name: str, attributes: dict[str, str]) -> None:
            prefix, colon, name = name.rpartition(":")
            parent = path[-1] if path else None
            place = parser.CurrentLineNumber, parser.CurrentByteIndex
            path.append(element := Element(name, prefix + colon, attributes, parent, *place))
            if len(path) > _DEEPEST:
                raise fault(f"elements are nested over {_DEEPEST} deep. Export the file again.")
            if kept:
                kept[-1].children.append(element)
            if kept or name in names:
                kept.append(element)

        def end(name: str) -> None:
            element = path.pop()
            element.close = parser.CurrentByteIndex
            if kept:
                kept.pop()
                if not kept:
                    done.append(element)

        def text(characters: str) -> None:
            if kept:
                kept[-1].children.append(characters)

        def entity(name: str, *_: object) -> None:
            raise fault(
                f"the file has the entity &{name};, and entities are not expanded. Write its text "
                "in its place, and remove any declaration of it."
            )

        def fault(message: str) -> InputError:
            return error_at(self.document.name, parser.CurrentLineNumber, message)

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
        utf8 = self.document.utf8
        for at in range(0, len(utf8), _BLOCK_BYTES):
            try:
                parser.Parse(utf8[at : at + _BLOCK_BYTES], at + _BLOCK_BYTES >= len(utf8))
            except expat.ExpatError as error:
                raise fault(
                    f"the XML is not well-formed at column {error.offset + 1} "
                    f"({expat.ErrorString(error.code)}). Correct it, or export the file again."
                ) from None
            yield from done
            done.clear()

    def written(self, start: int, end: int) -> str:
        return self.document.utf8[start:end].decode()

    def inside(self, element: Element) -> int:
        """Where its start tag ends."""
        tag = _TAG.match(self.document.utf8, element.start)
        assert tag
        return tag.end()

    def has_end_tag(self, element: Element) -> bool:
        return not self.document.utf8.endswith(b"/>", 0, self.inside(element))

    def end(self, element: Element) -> int:
        if self.has_end_tag(element):
            return self.document.utf8.index(b">", element.close) + 1
        return self.inside(element)

    def set_attribute(self, element: Element, name: str, value: str) -> Edit:
        """`value` needs no escaping."""
        found = _NAME.match(self.document.utf8, element.start)
        assert found
        while following := _ATTRIBUTE.match(self.document.utf8, found.end()):
            found = following
            if found[1].decode() == name:
                return Edit(found.start(2) + 1, found.end(2) - 1, value)
        return Edit(found.end(), found.end(), f' {name}="{value}"')

    def set_content(self, element: Element, content: str) -> Edit:
        inside = self.inside(element)
        if self.has_end_tag(element):
            return Edit(inside, element.close, content)
        return Edit(inside - len("/>"), inside, f">{content}</{element.prefix}{element.name}>")

    def space_before(self, element: Element) -> str:
        start = element.start
        while self.document.utf8[start - 1] in b" \t\r\n":
            start -= 1
        return self.written(start, element.start)
