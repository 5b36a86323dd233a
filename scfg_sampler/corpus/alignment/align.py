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
        links = _anchored(links, text.anchors)
    sides = ParallelText(text.source, text.target, inputs=text.inputs)
    corpus = build_corpus(sides, links, CorpusOptions(), "the aligner")
    made = Preparation(text.steps, settings, aligner_version(), text.digest())
    return replace(corpus, skipped=text.skipped | corpus.skipped, preparation=made)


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
