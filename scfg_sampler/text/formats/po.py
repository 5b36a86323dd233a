"""gettext's catalogues: PO and POT, and the MO files that are compiled from them.

polib reads the entries. It writes a file anew in its own layout, so drafts are spliced in.
"""

import codecs
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import BinaryFile
from scfg_sampler.text.formats.documents import Blank, Document, Edit
from scfg_sampler.text.formats.entries import Entries, error_at
from scfg_sampler.text.formats.languages import named
from scfg_sampler.text.formats.plurals import Plurals

if TYPE_CHECKING:
    from polib import MOEntry, POEntry

_CHARSET = re.compile(rb'Content-Type:[^\n]*?charset=(?:"\s*")?([\w:.-]+)', re.IGNORECASE)
_STRING_LINE = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)?\s*("(?:[^"\\]|\\.)*+")')
_ESCAPES = re.compile(r"((?:\\(?:a|[0-3]?[0-7]{1,2}(?![0-7])|[0-3][0-7]{2}|x[0-9a-fA-F]{2}))+)|\\.")
_CHECK = "Correct it; msgfmt --check shows such faults."


class _Layout(NamedTuple):
    """Where the parts of an entry are, by lines from 0."""

    flags: int | None
    head: int
    """The line above which flags belong."""
    msgid: int
    translations: dict[int, tuple[int, int]]
    """The first and last line of each form."""


class _Lines(str):
    """Text for polib, which would otherwise also end a line at U+2028 or a form feed."""

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.split("\n")


class Catalogue:
    def __init__(self, file: BinaryFile, encoding: str) -> None:
        import polib

        self.document = Document.of(file, _charset(file), encoding)
        written = self.document.utf8.split(b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in written)]
        self._starts[0] = len(codecs.BOM_UTF8) * written[0].startswith(codecs.BOM_UTF8)
        self._lines = [line.decode().lstrip("\ufeff").strip() for line in written]
        text = _Lines("\n".join(map(self._plain, range(len(written)))))
        try:
            parsed = polib.pofile(text, encoding="utf-8")
        except OSError as error:
            line = re.search(r"\(line (\d+)\)", str(error))
            raise self._fault(int(line[1]) - 1 if line else 0) from None
        self._header = parsed.metadata
        self._plurals = _plurals(file.name, parsed.metadata)
        self._entries = [entry for entry in parsed if entry.msgid and not entry.obsolete]

    def entries(self) -> Entries:
        found = _no_entries(self._header)
        for entry in self._entries:
            doubt = "fuzzy" if entry.fuzzy else None
            for source, target in _pairs(entry, self._plurals):
                found.add(self._layout(entry).msgid + 1, source, target, doubt)
        return found

    def blanks(self) -> Iterator[Blank]:
        for entry in self._entries:
            layout = self._layout(entry)
            if entry.msgid_plural:
                n_forms = self._plurals.n_forms or max(2, len(entry.msgstr_plural))
                sources = {
                    form: self._plurals.source_for(
                        form, entry.msgid, entry.msgid_plural, entry.flags
                    )
                    for form in range(n_forms)
                    if not entry.msgstr_plural.get(form)
                }
            else:
                sources = {} if entry.msgstr else {0: entry.msgid}
            if sources and all(map(str.strip, sources.values())):
                yield Blank([*sources.values()], partial(self._edits, entry, layout, [*sources]))

    def _plain(self, number: int) -> str:
        """The line as polib needs it: it refuses some valid comments, and takes cut strings."""
        line = self._lines[number]
        if line.startswith("#,"):
            return f"#, {line[2:]}"
        if re.match(r'#~\s*(?:msg|")', line):
            return f"#~ {line[2:]}"
        if not line or line.startswith("#"):
            return ""
        if not (found := _STRING_LINE.fullmatch(line)):
            raise self._fault(number)
        try:
            return f"{found[1] or ''} {_ESCAPES.sub(self._simple_escape, found[2])}"
        except UnicodeError:
            raise self._fault(number) from None

    def _simple_escape(self, found: re.Match[str]) -> str:
        """polib knows no escape that gives a byte by its number."""
        from polib import escape

        if not found[1]:
            return found[0]
        data = found[1].encode().decode("unicode_escape").encode("latin-1")
        return str(escape(data.decode(self.document.encoding)))

    def _fault(self, number: int) -> InputError:
        return error_at(self.document.name, number + 1, f"this is not valid in a PO file. {_CHECK}")

    def _layout(self, entry: POEntry) -> _Layout:
        flags = head = msgid = form = None
        translations: dict[int, tuple[int, int]] = {}
        for number in range(max((entry.linenum or 0) - 1, 0), len(self._lines)):
            line = self._lines[number]
            if line.startswith("msgstr"):
                if line.startswith("msgstr[") != bool(entry.msgid_plural):
                    raise self._fault(number)
                form = int(line[len("msgstr[")]) if entry.msgid_plural else 0
                translations[form] = (number, number)
            elif form is not None:
                if line.startswith('"'):
                    translations[form] = (translations[form][0], number)
                elif line:
                    break
            elif line.startswith("#,"):
                flags = number
            elif line.startswith("msg") and msgid is None:
                head = number if head is None else head
                msgid = number if line.startswith("msgid") else None
        if head is None or msgid is None or not translations:
            message = f"the entry has no msgstr. {_CHECK}"
            raise error_at(self.document.name, (msgid or 0) + 1, message)
        while head and self._lines[head - 1].startswith("#|"):
            head -= 1
        return _Layout(flags, head, msgid, translations)

    def _edits(
        self, entry: POEntry, layout: _Layout, forms: list[int], drafts: Sequence[str]
    ) -> list[Edit]:
        newline = "\r\n" if self._has_return(layout.msgid) else "\n"
        edits = [] if entry.fuzzy else [self._fuzzy_flag(layout, newline)]
        for form, draft in zip(forms, drafts, strict=True):
            self._check_charset(draft, layout.msgid)
            keyword = f"msgstr[{form}]" if entry.msgid_plural else "msgstr"
            text = f"{keyword} {newline.join(_quoted(draft))}"
            if form in layout.translations:
                first, last = layout.translations[form]
                edits.append(Edit(self._starts[first], self._end(last), text))
            else:
                before = [span[1] for each, span in layout.translations.items() if each < form]
                end = self._end(max(before, default=min(layout.translations.values())[0] - 1))
                edits.append(Edit(end, end, newline + text))
        # A template has two forms, and msgfmt refuses a translation with more than its language.
        for form, (first, last) in layout.translations.items():
            if form >= (self._plurals.n_forms or inf) and not entry.msgstr_plural[form]:
                edits.append(Edit(self._end(first - 1), self._end(last), ""))
        return edits

    def _fuzzy_flag(self, layout: _Layout, newline: str) -> Edit:
        if layout.flags is None:
            return Edit(self._starts[layout.head], self._starts[layout.head], "#, fuzzy" + newline)
        comma = self.document.utf8.index(b",", self._starts[layout.flags])
        return Edit(comma, comma, ", fuzzy")

    def _has_return(self, number: int) -> bool:
        return self.document.utf8.endswith(b"\r", 0, self._starts[number + 1] - 1)

    def _end(self, number: int) -> int:
        return self._starts[number + 1] - 1 - self._has_return(number)

    def _check_charset(self, draft: str, number: int) -> None:
        try:
            draft.encode(self.document.encoding)
        except UnicodeEncodeError as error:
            raise error_at(
                self.document.name,
                number + 1,
                f"the draft has {draft[error.start]!r}, which the file's charset, "
                f"{self.document.encoding}, cannot hold. Convert the file first, with "
                "msgconv --to-code=UTF-8.",
            ) from None


def mo_entries(file: BinaryFile, encoding: str) -> Entries:
    import polib

    try:
        if not file.data.endswith(b"\0"):  # as each string does
            raise EOFError
        parsed = polib.mofile(file.data, encoding=_charset(file) or encoding)
    except EOFError, OSError, LookupError, UnicodeError, struct.error:
        raise InputError(
            f"{file.name} is a damaged MO file, or is not in its own charset. Give its PO file, "
            "or compile it again."
        ) from None
    found, plurals = _no_entries(parsed.metadata), _plurals(file.name, parsed.metadata)
    for number, entry in enumerate(parsed, 1):
        for source, target in _pairs(entry, plurals):
            found.add(number, source, target)
    return found


def _charset(file: BinaryFile) -> str | None:
    found = _CHARSET.search(file.data)
    return found[1].decode() if found and found[1] != b"CHARSET" else None  # as templates have


def _no_entries(header: Mapping[str, str]) -> Entries:
    return Entries((named(header.get("X-Source-Language")), named(header.get("Language"))))


def _plurals(file: str, header: Mapping[str, str]) -> Plurals:
    try:
        return Plurals.of(header.get("Plural-Forms", ""))
    except ValueError:
        raise InputError(
            f"{file}: the header's Plural-Forms, {header['Plural-Forms']!r}, is not a valid rule. "
            "Write it as in 'nplurals=2; plural=(n != 1);'."
        ) from None


def _pairs(entry: POEntry | MOEntry, plurals: Plurals) -> list[tuple[str, str]]:
    if not entry.msgid_plural:
        return [(entry.msgid, entry.msgstr)]
    return [
        (plurals.source_of(form, entry.msgid, entry.msgid_plural, text), text)
        for form, text in sorted(entry.msgstr_plural.items())
    ] or [(entry.msgid, "")]


def _quoted(text: str) -> list[str]:
    """As gettext lays a string out: one of several lines begins below its keyword."""
    from polib import escape

    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    return [f'"{escape(line)}"' for line in ([""] if len(lines) > 1 else []) + lines]
