"""From text without links to a corpus."""

from dataclasses import replace
from typing import Unpack

import numpy as np

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base._sequences import Sequences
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
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.unaligned import UnalignedText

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
    links = make_links(text.source, text.target, settings, on_sweep)
    if text.anchors is not None:
        links = _anchored(_with_whole_phrases(links, text), text.anchors)
    sides = ParallelText(text.source, text.target, inputs=text.inputs)
    corpus = build_corpus(sides, links, CorpusOptions(), "the aligner")
    made = Preparation(text.steps, settings, aligner_version(), text.digest())
    return replace(corpus, skipped=text.skipped | corpus.skipped, preparation=made)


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
