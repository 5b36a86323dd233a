"""Reading raw pairs, from files or from Python's strings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.formats.reader import read_sides
from scfg_sampler.corpus.formats.unaligned import two_sides
from scfg_sampler.text.columns import sentences_of
from scfg_sampler.text.inputs import InputFile
from scfg_sampler.text.raw.text import GivenPairs, LeftOut, RawText, clean_text


def read_raw(
    *files: PathLike,
    source: PathLike | None = None,
    target: PathLike | None = None,
    languages: tuple[str, str] | None = None,
    columns: tuple[str, str] | None = None,
    encoding: str = "utf-8",
    swap_sides: bool = False,
    may_be_empty: bool = False,
) -> RawText:
    """Reads `files` of pairs, such as tables, memories and catalogues, and a file for each side.

    `languages` picks the direction where a file does not settle it, and `columns` two of a table's.
    It refuses text with no pair to learn from, unless it `may_be_empty`, as for an update.
    """
    from scfg_sampler.text.formats.pairs import read_all_pairs

    if (source is None) != (target is None) or not (files or source):
        raise InputError(f"give files of pairs, or both {option('source')} and {option('target')}")
    if columns and not files:
        raise InputError(f"{option('columns')} picks among a table's columns: leave it out")
    given: list[GivenPairs] = []
    unread: list[LeftOut] = []
    inputs: dict[str, InputFile] = {}
    notes: list[str] = []
    if source is not None and target is not None:
        text = read_sides(source, target, encoding)
        sources, targets = (list(sentences_of(side)) for side in (text.source, text.target))
        given.append(_numbered(f"{source} and {target}", sources, targets))
        inputs |= text.inputs
    found = read_all_pairs(files, languages=languages, columns=columns, encoding=encoding)
    for number, pairs in enumerate(found, 1):
        name = pairs.file.path
        given.append(GivenPairs(name, pairs.sources, pairs.targets, pairs.lines))
        unread += (LeftOut(name, n, why) for why, lines in pairs.skipped.items() for n in lines)
        inputs["bitext" if len(files) == 1 else f"bitext {number}"] = pairs.file
        notes += pairs.notes
    if swap_sides:
        given = [each._replace(sources=each.targets, targets=each.sources) for each in given]
    return replace(clean_text(given, unread, may_be_empty), inputs=inputs, notes=notes)


def raw_from_pairs(pairs: Iterable[tuple[str, str]], *, may_be_empty: bool = False) -> RawText:
    """As `read_raw`, from (source sentence, target sentence)."""
    return clean_text([_numbered("the given text", *two_sides(pairs))], (), may_be_empty)


def _numbered(name: str, sources: Sequence[str], targets: Sequence[str]) -> GivenPairs:
    return GivenPairs(name, sources, targets, range(1, len(sources) + 1))
