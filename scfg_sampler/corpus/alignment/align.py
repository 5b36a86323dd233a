"""From text without links to a corpus."""

from dataclasses import replace
from typing import Unpack

from scfg_sampler.base import _keywords as keywords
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
from scfg_sampler.corpus.options import CorpusOptions
from scfg_sampler.corpus.preparation import Preparation
from scfg_sampler.text.unaligned import UnalignedText


@takes(AlignerSettings)
def align(
    text: UnalignedText,
    *,
    on_sweep: OnSweep | None = None,
    settings: AlignerSettings | None = None,
    **options: Unpack[keywords.AlignerSettings],
) -> Corpus:
    """The text with links, which are learned from its pairs alone."""
    settings = AlignerSettings.of(settings, options)
    if not isinstance(text, UnalignedText):
        raise InputError(f"align takes what read_unaligned gives, not {text!r}")
    links = make_links(text.source, text.target, settings, on_sweep)
    sides = ParallelText(text.source, text.target, inputs=text.inputs)
    corpus = build_corpus(sides, links, CorpusOptions(), "the aligner")
    made = Preparation(text.steps, settings, aligner_version(), text.digest())
    return replace(corpus, skipped=text.skipped | corpus.skipped, preparation=made)
