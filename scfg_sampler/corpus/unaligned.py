"""Parallel text without links: making it ready, aligning it, and writing the links."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.corpus.alignment.aligner import (
    AlignerSettings,
    OnSweep,
    aligner_version,
    make_links,
)
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.formats.assembly import build_corpus
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.formats.reader import read_joined, read_sides
from scfg_sampler.corpus.links import unpack_links
from scfg_sampler.corpus.options import CorpusOptions
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.columns import Column
from scfg_sampler.text.options import MAX_ALIGNED_WORDS
from scfg_sampler.text.steps import TextSteps, sentences_of

LINK_FORMATS = ("links", "bitext")

_UNSPLIT_END = re.compile(r"\w[.!?]$")


@dataclass(frozen=True)
class UnalignedText:
    pairs: Corpus
    """Those that can be aligned, after the steps. Each has the link 0-0 as a stand-in."""
    all_lines: Integers = field(repr=False)
    """The line number of every pair that was read."""


def read_unaligned(
    source: PathLike,
    target: PathLike | None = None,
    *,
    tokenize: tuple[str, str] | None = None,
    lowercase: bool = False,
    **options: Any,
) -> UnalignedText:
    """Reads a file for each side, or one bitext. `tokenize` names the two languages.

    The `options` are `encoding`, `skip_long` and `swap_sides`, as in `CorpusOptions`.
    """
    steps, how = TextSteps(tokenize, lowercase), CorpusOptions(**options)
    if target is None:
        return prepare_text(read_joined(source, how.encoding), steps, how)
    return prepare_text(read_sides(source, target, how.encoding), steps, how)


def unaligned_from_pairs(
    pairs: Iterable[tuple[str, str]],
    *,
    tokenize: tuple[str, str] | None = None,
    lowercase: bool = False,
    **options: Any,
) -> UnalignedText:
    """As `read_unaligned`, from (source sentence, target sentence)."""
    lines: dict[str, list[str]] = {"the sources": [], "the targets": []}
    for pair in pairs:
        for side, sentence in zip(lines.values(), pair, strict=True):
            side.append(sentence)
    source, target = map(Column.from_sentences, lines, lines.values())
    steps = TextSteps(tokenize, lowercase)
    return prepare_text(ParallelText(source, target), steps, CorpusOptions(**options))


def prepare_text(text: ParallelText, steps: TextSteps, options: CorpusOptions) -> UnalignedText:
    """Any links that the text has are left out."""
    aligner_version()  # so that a missing aligner is known before the work of tokenising
    sides = (text.target, text.source) if options.swap_sides else (text.source, text.target)
    notes = list(_doubts(sides, steps))
    source, target = steps.source.apply_to_column(sides[0]), steps.target.apply_to_column(sides[1])
    shorter, longer = np.sort([source.lines.lengths(), target.lines.lengths()], axis=0)
    is_long = longer > MAX_ALIGNED_WORDS
    if is_long.any() and not options.skip_long:
        line = int(is_long.argmax())
        raise max(source, target, key=lambda side: len(side.lines[line])).error(
            line,
            f"the sentence has {longer[line]:,} words, and the aligner's limit is "
            f"{MAX_ALIGNED_WORDS:,}. Split the pair, or give {option('skip_long', True)} to leave "
            f"out every such pair ({is_long.sum():,} of {len(is_long):,}).",
        )
    is_kept = ~is_long & (shorter > 0)
    if not is_kept.any():
        raise InputError(
            f"{source.file}: there is nothing to align. Give pairs with 1 to "
            f"{MAX_ALIGNED_WORDS:,} words on each side, a pair a line."
        )
    stand_ins = Sequences.from_lengths(np.zeros(is_kept.sum(), np.int32), is_kept.astype(int))
    ready = ParallelText(source, target, inputs=text.inputs)
    pairs = build_corpus(ready, stand_ins, CorpusOptions(skip_long=True), source.file)
    all_lines = source.file_lines() + 1
    reasons = {"empty": ~is_kept & ~is_long, "long": is_long}
    skipped = {why: all_lines[is_so].tolist() for why, is_so in reasons.items() if is_so.any()}
    pairs = replace(pairs, skipped=skipped, notes=notes, preparation=Preparation(steps))
    return UnalignedText(pairs, all_lines)


def align(text: UnalignedText, *, on_sweep: OnSweep | None = None, **options: Any) -> Corpus:
    """The text with links. The `options` are the fields of `AlignerSettings`."""
    return align_pairs(text.pairs, AlignerSettings(**options), on_sweep)


def align_pairs(pairs: Corpus, settings: AlignerSettings, on_sweep: OnSweep | None) -> Corpus:
    """With new links, which are learned from these pairs alone."""
    places = pairs.line_numbers.astype(np.int64) - 1
    source, target = (replace(side, places=places) for side in pairs.columns())
    links = make_links(source, target, settings, on_sweep)
    text = ParallelText(source, target, inputs=pairs.inputs)
    corpus = build_corpus(text, links, CorpusOptions(), "the aligner")
    made = Preparation(pairs.preparation.steps, settings, aligner_version(), pairs.digest())
    return replace(corpus, skipped=pairs.skipped | corpus.skipped, preparation=made)


def write_links(
    corpus: Corpus, path: PathLike, format: str = "links", text: UnalignedText | None = None
) -> None:
    """Writes lines of links i-j, or as "bitext" of `source ||| target ||| links`.

    With the `text` that was aligned, each pair that was skipped has a blank line.
    """
    check_choice(option("format"), format, LINK_FORMATS)
    packed, ids = np.unique(corpus.links.values, return_inverse=True)
    names = [f"{i}-{j}" for i, j in unpack_links(packed.tolist())]
    fields = [Column("", Sequences(ids.astype(np.int32), corpus.links.offsets), names)]
    if format == "bitext":
        fields[:0] = corpus.columns()
    separator = "\t" if any("|||" in field.tokens for field in fields) else " ||| "
    numbers = text.all_lines if text else corpus.line_numbers
    lines = np.full(len(numbers), "", object)
    rows = zip(*map(sentences_of, fields), strict=True)
    lines[np.searchsorted(numbers, corpus.line_numbers)] = list(map(separator.join, rows))
    write_lines(path, lines)


def _doubts(sides: Iterable[Column], steps: TextSteps) -> Iterator[str]:
    """Judges by how most lines end whether the text wants tokenising."""
    for side in sides:
        ends = side.lines.offsets[1:][side.lines.lengths() > 0]
        last, counts = np.unique(side.lines.values[ends - 1], return_counts=True)
        words = [side.tokens[token] for token in last.tolist()]
        if steps.tokenize is None:
            signs = [bool(_UNSPLIT_END.search(word)) for word in words]
            doubt = f"has its punctuation joined to words. For raw text, give {option('tokenize')}."
        else:
            signs = [word == "." for word in words]
            doubt = f"looks tokenised already. If it is, leave out {option('tokenize')}."
        if 2 * counts[np.array(signs, bool)].sum() > len(ends):
            yield f"{side.file} {doubt}"
            return
