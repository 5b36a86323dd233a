"""Raw sentence pairs from a table, JSON Lines, a translation memory or a catalogue."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import BinaryFile, PathLike, as_text, read_binary
from scfg_sampler.text.formats.columns import Request
from scfg_sampler.text.formats.elements import Xml
from scfg_sampler.text.formats.entries import Entries, Languages
from scfg_sampler.text.formats.json_lines import json_entries
from scfg_sampler.text.formats.kinds import Kind, kind_of
from scfg_sampler.text.formats.languages import (
    SAME_SCRIPT,
    described,
    is_reversed,
    not_its_languages,
)
from scfg_sampler.text.formats.po import Catalogue, mo_entries
from scfg_sampler.text.formats.tables import table_entries
from scfg_sampler.text.formats.tmx import tmx_entries
from scfg_sampler.text.formats.xliff import xliff_entries
from scfg_sampler.text.inputs import InputFile


@dataclass(frozen=True)
class FilePairs:
    file: InputFile
    sources: list[str]
    """As written, so they may hold newlines. None is blank, nor is any target."""
    targets: list[str]
    lines: list[int]
    """Where each pair starts, from 1. In an MO file, the number of its entry."""
    skipped: dict[str, list[int]]
    """Lines by a reason that fits "Skipped 3 … pairs"."""
    languages: Languages
    """Of the sources and of the targets, as far as the file names them."""
    notes: list[str]
    """Choices that the user should know of. Each names the file."""


def read_pairs(
    path: PathLike,
    *,
    languages: tuple[str, str] | None = None,
    columns: tuple[str, str] | None = None,
    encoding: str = "utf-8",
    has_terms: bool = False,
) -> FilePairs:
    """Reads a plain or compressed file, or a pipe. It may prove to hold no pair.

    `languages` picks the direction, and `columns` picks two of a table's by name or by number
    from 1. `encoding` is for a file that does not declare its own.
    """
    request = Request(_two("languages", languages), _two("columns", columns), has_terms)
    file = read_binary(path)
    found = _entries(file, request, encoding)
    pairs = FilePairs(
        InputFile(file.name, file.sha256),
        found.sources,
        found.targets,
        found.lines,
        found.skipped,
        found.languages,
        found.notes,
    )
    if request.languages is None:
        return pairs
    is_turned = is_reversed(pairs.languages, request.languages)
    if is_turned is None:
        raise not_its_languages(file.name, described(pairs.languages), request.languages)
    return _turned(pairs) if is_turned else pairs


def read_all_pairs(
    paths: Iterable[PathLike],
    *,
    languages: tuple[str, str] | None = None,
    columns: tuple[str, str] | None = None,
    encoding: str = "utf-8",
) -> list[FilePairs]:
    """As `read_pairs`, with every file in the direction of the first that names its languages."""
    files: list[FilePairs] = []
    known: Languages = (None, None)
    witness = ""
    for path in paths:
        pairs = read_pairs(path, languages=languages, columns=columns, encoding=encoding)
        if pairs.sources:
            is_turned = is_reversed(pairs.languages, known, SAME_SCRIPT)
            if is_turned is None:
                raise InputError(
                    f"{pairs.file.path} is translated {described(pairs.languages)}, and {witness} "
                    f"{described(known)}. A model has one pair of languages: give only its files."
                )
            if is_turned:
                pairs = _turned(pairs)
                note = f"{pairs.file.path} is turned round, to agree with {witness}."
                pairs = replace(pairs, notes=[*pairs.notes, note])
            merged = (known[0] or pairs.languages[0], known[1] or pairs.languages[1])
            if merged != known:
                known, witness = merged, pairs.file.path
        files.append(pairs)
    return files


def _entries(file: BinaryFile, request: Request, encoding: str) -> Entries:
    match kind_of(file):
        case Kind.TABLE:
            return table_entries(as_text(file, encoding), request)
        case Kind.JSON_LINES:
            return json_entries(as_text(file, encoding), request)
        case Kind.TMX:
            return tmx_entries(Xml(file, encoding), request.languages)
        case Kind.XLIFF:
            return xliff_entries(Xml(file, encoding), request.languages)
        case Kind.PO:
            return Catalogue(file, encoding).entries()
        case Kind.MO:
            return mo_entries(file, encoding)


def _turned(pairs: FilePairs) -> FilePairs:
    return replace(
        pairs, sources=pairs.targets, targets=pairs.sources, languages=pairs.languages[::-1]
    )


def _two(keyword: str, names: Iterable[object] | None) -> tuple[str, str] | None:
    if names is None:
        return None
    given = [] if isinstance(names, str) else [str(name).strip() for name in names]
    if len(given) != 2 or not all(given) or given[0] == given[1]:
        raise InputError(
            f"{option(keyword)} cannot be {names!r}: give the source's, then another for the target"
        )
    return given[0], given[1]
