"""From files, or from Python's objects, to a checked corpus."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Protocol, Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike, TextFile, read_text
from scfg_sampler.base.options import takes
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.formats.assembly import assemble
from scfg_sampler.corpus.formats.bitext import parse_bitext
from scfg_sampler.corpus.formats.naacl import is_naacl, naacl_links, untagged
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.formats.triples import a3_links, is_a3, parse_a3
from scfg_sampler.corpus.links import Link, WrittenLinks
from scfg_sampler.corpus.options import CorpusOptions
from scfg_sampler.text.columns import Column
from scfg_sampler.text.inputs import InputFile

Sentence = str | Sequence[str]

_SPACE = re.compile(r"\s", re.ASCII)


class AlignedSent(Protocol):
    """NLTK's class of that name."""

    @property
    def words(self) -> Sequence[str]: ...
    @property
    def mots(self) -> Sequence[str]: ...
    @property
    def alignment(self) -> Iterable[Link]: ...


@takes(CorpusOptions)
def read_corpus(
    source: PathLike,
    target: PathLike,
    alignment: PathLike,
    reverse_alignment: PathLike | None = None,
    *,
    settings: CorpusOptions | None = None,
    **options: Unpack[keywords.CorpusOptions],
) -> Corpus:
    """Reads two files of tokenised text, and their links in Pharaoh, NAACL or A3 format.

    With `reverse_alignment`, the two directions are symmetrised.
    """
    how = CorpusOptions.of(settings, options)
    return link_text(_read_sides(source, target, how.encoding), alignment, reverse_alignment, how)


@takes(CorpusOptions)
def read_bitext(
    path: PathLike,
    alignment: PathLike | None = None,
    reverse_alignment: PathLike | None = None,
    *,
    settings: CorpusOptions | None = None,
    **options: Unpack[keywords.CorpusOptions],
) -> Corpus:
    """Reads one file of both sides: fields parted by `|||` or tabs, comtrans or A3.

    If it has no links, they are in `alignment`. The rest is as in `read_corpus`.
    """
    how = CorpusOptions.of(settings, options)
    return link_text(read_joined(path, how.encoding), alignment, reverse_alignment, how)


def read_sides(source: PathLike, target: PathLike, encoding: str = "utf-8") -> ParallelText:
    """Reads unaligned text from a file for each side."""
    return _read_sides(source, target, encoding).matched()


def read_joined(path: PathLike, encoding: str = "utf-8") -> ParallelText:
    """Reads a bitext, with or without links."""
    text = read_text(path, encoding)
    return replace(parse_bitext(text), inputs=_inputs({"bitext": text}))


def link_text(
    text: ParallelText,
    alignment: PathLike | None,
    reverse_alignment: PathLike | None,
    options: CorpusOptions,
) -> Corpus:
    """The corpus of a text with its own links, or with those in `alignment`."""
    name = text.source.file
    if text.links and alignment is not None:
        raise InputError(f"{name} has links of its own, so leave out {option('alignment')}")
    if not text.links and alignment is None:
        raise InputError(f"{name} has no links. Name their file with {option('alignment')}.")
    directions = [text.links] if text.links else []
    numbers = None
    for role, path in {"alignment": alignment, "reverse-alignment": reverse_alignment}.items():
        if path is None:
            continue
        file = read_text(path, options.encoding)
        text = replace(text, inputs=text.inputs | _inputs({role: file}))
        if is_a3(file):
            directions.append(a3_links(parse_a3(file), text, is_reverse=bool(directions)))
        elif is_naacl(file):
            if numbers is None:
                text, numbers = untagged(text.matched())
            directions.append(naacl_links(file, numbers))
        else:
            directions.append(WrittenLinks.from_pharaoh(file.name, file.utf8))
    return assemble(text, directions, options)


@takes(CorpusOptions)
def corpus_from_pairs(
    pairs: Iterable[tuple[Sentence, Sentence, str | Iterable[Link]] | AlignedSent],
    *,
    settings: CorpusOptions | None = None,
    **options: Unpack[keywords.CorpusOptions],
) -> Corpus:
    """From (source, target, links), each as text or a list, or from NLTK's AlignedSent."""
    how = CorpusOptions.of(settings, options)
    spell = cache(_spell_link)  # a corpus has few distinct links
    lines: tuple[list[str], ...] = ([], [], [])
    for number, pair in enumerate(pairs, 1):
        *sides, links = pair if isinstance(pair, Iterable) else _fields(pair)
        for side in sides:
            if not isinstance(side, str) and (not all(side) or _SPACE.search("".join(side))):
                raise InputError(
                    f"pair {number}: a word is empty or holds white space, which would shift "
                    "the links. Split it, or join its parts with another character."
                )
        spelled = links if isinstance(links, str) else map(spell, map(tuple, links))
        for column, item in zip(lines, (*sides, spelled), strict=True):
            line = item.replace("\n", " ") if isinstance(item, str) else " ".join(item)
            column.append(line + "\n")
    names = ("the sources", "the targets", "the links")
    texts = [TextFile(name, "".join(c).encode(), "") for name, c in zip(names, lines, strict=True)]
    text = ParallelText(Column.of(texts[0]), Column.of(texts[1]))
    return assemble(text, [WrittenLinks.from_pharaoh(texts[2].name, texts[2].utf8)], how)


def _fields(pair: AlignedSent) -> tuple[Sentence, Sentence, Iterable[Link]]:
    return pair.words, pair.mots, pair.alignment


def _spell_link(link: tuple[int | None, ...]) -> str:
    # NLTK's aligners link a word to None, and its links may carry more than two items.
    return "" if None in link[:2] else "-".join(map(str, link[:2]))


def _read_sides(source: PathLike, target: PathLike, encoding: str) -> ParallelText:
    texts = {"source": read_text(source, encoding), "target": read_text(target, encoding)}
    return ParallelText(
        Column.of(texts["source"]), Column.of(texts["target"]), None, _inputs(texts)
    )


def _inputs(texts: dict[str, TextFile]) -> dict[str, InputFile]:
    return {role: InputFile(text.name, text.sha256) for role, text in texts.items()}
