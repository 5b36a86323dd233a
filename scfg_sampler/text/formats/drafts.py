"""Drafts for the empty entries of a PO or XLIFF file, marked for review. No other byte changes."""

from collections.abc import Callable
from pathlib import Path

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import BinaryFile, PathLike, read_binary
from scfg_sampler.storage.outputs import check_output, packing
from scfg_sampler.text.formats.documents import Blank, Document
from scfg_sampler.text.formats.elements import Xml
from scfg_sampler.text.formats.kinds import Kind, kind_of
from scfg_sampler.text.formats.po import Catalogue
from scfg_sampler.text.formats.xliff import xliff_blanks

_SUFFIXES = {".po", ".pot", ".xlf", ".xliff"}


def is_catalogue(path: PathLike) -> bool:
    """Whether it is PO or XLIFF. A pipe can be read only once, so it is judged by its name."""
    if Path(path).exists() and not Path(path).is_file():
        return bool(_SUFFIXES & {suffix.lower() for suffix in Path(path).suffixes})
    file = read_binary(path)
    try:
        return kind_of(file) in (Kind.PO, Kind.XLIFF)
    except InputError:
        return False


def fill_drafts(
    path: PathLike,
    out: PathLike,
    translate: Callable[[list[str]], list[str]],
    *,
    encoding: str = "utf-8",
) -> int:
    """Writes the file to `out`, which may be `path` itself, and returns the entries filled.

    `translate` is called at most once, with distinct strings that have no white space at their
    ends. An entry stays empty if its draft is blank, or has lost or crossed an XLIFF element.
    """
    check_output(out)
    document, blanks = _blanks(read_binary(path), encoding)
    sources = list(dict.fromkeys(source.strip() for blank in blanks for source in blank.sources))
    drafts = dict(zip(sources, map(str.strip, translate(sources) if sources else []), strict=True))
    filled = [
        blank.edits([_spaced_as(source, drafts[source.strip()]) for source in blank.sources])
        for blank in blanks
        if all(drafts[source.strip()] for source in blank.sources)
    ]
    data = document.edited(edit for edits in filled for edit in edits)
    with packing(out) as stream:
        stream.write(data)
    return sum(map(bool, filled))


def _blanks(file: BinaryFile, encoding: str) -> tuple[Document, list[Blank]]:
    try:
        kind = kind_of(file)
    except InputError:  # whose remedy is for training
        kind = None
    if kind is Kind.PO:
        catalogue = Catalogue(file, encoding)
        return catalogue.document, list(catalogue.blanks())
    if kind is Kind.XLIFF:
        xml = Xml(file, encoding)
        return xml.document, list(xliff_blanks(xml))
    raise InputError(
        f"{file.name} is not a PO or XLIFF file, so it has no entries to fill. Export it as one."
    )


def _spaced_as(source: str, draft: str) -> str:
    return source[: len(source) - len(source.lstrip())] + draft + source[len(source.rstrip()) :]
