"""PO and XML files, which name their own encoding, and edits that leave the rest as it was."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import BinaryFile, decoded

# These codecs keep the mark as a character, so it is written back as it came.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"<\0?\0": "utf-16-le",
    b"\0<\0?": "utf-16-be",
}


class Edit(NamedTuple):
    """`text` takes the place of `utf8[start:end]`."""

    start: int
    end: int
    text: str


class Blank(NamedTuple):
    """An entry that awaits a translation."""

    sources: Sequence[str]
    edits: Callable[[Sequence[str]], list[Edit]]
    """Given a draft for each source. There are none if the drafts cannot stand in the entry."""


@dataclass(frozen=True)
class Document:
    name: str
    utf8: bytes
    encoding: str
    """Of the file as it is stored."""

    @classmethod
    def of(cls, file: BinaryFile, declared: str | None, encoding: str) -> Document:
        """A byte-order mark outranks what is `declared`, which outranks the user's `encoding`."""
        own = next((name for mark, name in _MARKS.items() if file.data.startswith(mark)), None)
        if declared and not own:
            own = _checked(file, declared)
        if own:
            remedy = f"Save it as {own}, or correct the encoding that it declares."
        else:
            remedy = f"Save it as UTF-8, or name its encoding with {option('encoding')}."
        return cls(file.name, decoded(file, own or encoding, remedy).encode(), own or encoding)

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes after `edits`, which do not overlap."""
        parts, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            parts += [self.utf8[done:start], text.encode()]
            done = end
        return b"".join([*parts, self.utf8[done:]]).decode().encode(self.encoding)


def _checked(file: BinaryFile, declared: str) -> str:
    try:
        is_wide = b"\0" in " ".encode(declared)
    except LookupError, UnicodeError:
        raise InputError(
            f"{file.name} declares the encoding {declared!r}, which is unknown. Correct the "
            "declaration, to UTF-8 for example."
        ) from None
    if is_wide:  # the declaration was read a byte to a letter
        raise InputError(
            f"{file.name}, line 1: the file declares {declared}, but is not saved so. Correct the "
            "declaration, to UTF-8 for example."
        )
    return declared
