"""From text without links to a corpus."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Integers
from scfg_sampler.base.errors import InputError
from scfg_sampler.base.options import takes
from scfg_sampler.corpus.alignment.aligner import (
    AlignerSettings,
    OnSweep,
    aligner_version,
    make_links,
)
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.formats.assembly import build_corpus
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.links import link_positions, pack_links
from scfg_sampler.corpus.options import CorpusOptions
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.text.letters import folded, stem_ids
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.raw.tokens import is_word
from scfg_sampler.text.unaligned import UnalignedText

N_OTHER_ALIGNMENTS = 2
_SHORTEST_STEM = 3
_LONGEST_PHRASE = 20


@takes(AlignerSettings)
def align(
    text: UnalignedText | RawText,
    *,
    on_sweep: OnSweep | None = None,
    settings: AlignerSettings | None = None,
    **options: Unpack[keywords.AlignerSettings],
) -> Corpus:
    """The text with links, which are learned from its pairs alone."""
    settings = AlignerSettings.of(settings, options)
    if isinstance(text, RawText):
        text = text.prepared()
    if not isinstance(text, UnalignedText):
        raise InputError(f"align takes what read_unaligned or read_raw gives, not {text!r}")
    links = _links(text, settings, on_sweep)
    sides = ParallelText(text.source, text.target, inputs=text.inputs)
    corpus = build_corpus(sides, links, CorpusOptions(), "the aligner")
    made = Preparation(text.steps, settings, aligner_version(), text.digest())
    return replace(corpus, skipped=text.skipped | corpus.skipped, preparation=made)


def other_alignments(
    text: UnalignedText, corpus: Corpus, settings: AlignerSettings, on_sweep: OnSweep
) -> list[Sequences]:
    """Links by shorter stems and other seeds, for the `corpus` that `align` made of `text`."""
    rows = np.searchsorted(text.source.file_lines() + 1, corpus.line_numbers)
    return [
        filled(
            _links(text, own, partial(_report, on_sweep, n), is_quick=True).take(rows), corpus.links
        )
        for n, own in enumerate(other_settings(settings))
    ]


def other_settings(settings: AlignerSettings) -> Iterator[AlignerSettings]:
    for n in range(1, 1 + N_OTHER_ALIGNMENTS):
        stem = max(settings.stem - n, min(settings.stem, _SHORTEST_STEM))
        yield replace(settings, stem=stem, seed=(settings.seed + n) % 2**32)


def filled(links: Sequences, others: Sequences) -> Sequences:
    """A pair that has no `links` takes those of the `others`."""
    choices = np.arange(len(links)) + len(links) * (links.lengths() == 0)
    return Sequences.joined([links, others]).take(choices)


def _report(on_sweep: OnSweep, n_before: int, done: int, total: int) -> None:
    on_sweep(n_before * total + done, N_OTHER_ALIGNMENTS * total)


def _links(
    text: UnalignedText, settings: AlignerSettings, on_sweep: OnSweep | None, is_quick: bool = False
) -> Sequences:
    if text.anchors is None:
        return make_links(text.source, text.target, settings, on_sweep)
    source, target = (side.respelt(folded) for side in text.columns())
    return completed(make_links(source, target, settings, on_sweep, is_quick), text)


def completed(links: Sequences, text: UnalignedText) -> Sequences:
    """An aligner's links for raw text, with those that are known without it."""
    assert text.anchors is not None
    named = _anchored(_with_whole_phrases(links, text), _names(text))
    return _anchored(named, text.anchors)


def _names(text: UnalignedText) -> Sequences:
    """Anchors for the words with a capital that stand once on each side of a pair."""
    source, target = text.columns()
    spellings = np.split(stem_ids([*source.tokens, *target.tokens], None), [len(source.tokens)])
    keys: list[Integers] = []
    places = []
    for side, ids in zip((source, target), spellings, strict=True):
        own = side.lines.row_numbers().astype(np.int64) << 32 | ids[side.lines.values]
        distinct, firsts, counts = np.unique(own, return_index=True, return_counts=True)
        keys.append(distinct[counts == 1])
        places.append(firsts[counts == 1])
    shared, i, j = np.intersect1d(keys[0], keys[1], assume_unique=True, return_indices=True)
    is_name = np.array([len(w) > 2 and is_word(w) and not w.islower() for w in source.tokens])
    kept = is_name[source.lines.values[places[0][i]]]
    rows = shared[kept] >> 32
    i, j = (
        places[0][i[kept]] - source.lines.offsets[rows],
        places[1][j[kept]] - target.lines.offsets[rows],
    )
    lengths = 2 * np.bincount(rows, minlength=len(text))
    return Sequences.from_lengths(np.column_stack([i, j]).ravel(), lengths)


def _with_whole_phrases(links: Sequences, text: UnalignedText) -> Sequences:
    """A short pair that the aligner left unlinked is still a translation, as one phrase."""
    n_source, n_target = (side.lines.lengths() for side in text.columns())
    is_lost = (links.lengths() == 0) & (np.maximum(n_source, n_target) <= _LONGEST_PHRASE)
    sizes = n_source * n_target * is_lost
    pairs = np.repeat(np.arange(len(links)), sizes)
    places = np.arange(len(pairs)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    new, old = (
        (pairs, *np.divmod(places, n_target[pairs])),
        (links.row_numbers(), *link_positions(links)),
    )
    rows, sources, targets = (np.append(*both) for both in zip(old, new, strict=True))
    return pack_links(rows, sources, targets, len(links))


def _anchored(links: Sequences, anchors: Sequences) -> Sequences:
    """With the `anchors` as the only links of their words."""
    found = links.row_numbers(), *link_positions(links)
    known = anchors.row_numbers()[::2], anchors.values[::2], anchors.values[1::2]
    is_kept = np.ones(len(links.values), bool)
    for side in (1, 2):
        own, taken = (each[0].astype(np.int64) << 16 | each[side] for each in (found, known))
        is_kept &= ~np.isin(own, taken)
    pairs, sources, targets = (np.append(f[is_kept], k) for f, k in zip(found, known, strict=True))
    return pack_links(pairs, sources, targets, len(links))
