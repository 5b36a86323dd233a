"""From parallel text and its links to a checked corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.lookalikes import twin_notes
from scfg_sampler.corpus.alignment._symmetrise import grow_diag_final_and
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.formats.numbering import Numbering, settle_numbering
from scfg_sampler.corpus.formats.parallel import ParallelText
from scfg_sampler.corpus.links import WrittenLinks, pack_links, transpose_links
from scfg_sampler.corpus.options import CorpusOptions


def assemble(
    text: ParallelText, directions: Sequence[WrittenLinks], options: CorpusOptions
) -> Corpus:
    """The corpus that one file of links gives, or two that are to be symmetrised."""
    if options.reverse_link_order and len(directions) < 2:
        raise InputError(f"{option('reverse_link_order')} needs {option('reverse_alignment')}")
    text = text.matched(*directions)
    is_long = text.long_pairs(options.skip_long)
    numberings = (
        Numbering(options.links_from, options.link_order, "link_order"),
        Numbering(options.links_from, options.reverse_link_order, "reverse_link_order"),
    )
    packed, notes = [], []
    for written, said in zip(directions, numberings, strict=False):
        links, doubts = settle_numbering(written.where(~is_long[written.pairs]), text, said)
        notes += doubts
        if options.possible_links == "drop":
            links = links.where(~links.is_possible)
        elif links.is_possible.any():
            notes.append(
                f"{links.file}: {links.is_possible.sum():,} of {len(links.pairs):,} links are "
                f"marked possible, and are kept. {option('possible_links', 'drop')} leaves them "
                "out."
            )
        packed.append(pack_links(links.pairs, links.first, links.second, len(is_long)))
    for side in (text.source, text.target):
        notes += twin_notes(side.file, side.tokens)
    joined = grow_diag_final_and(*packed) if len(packed) == 2 else packed[0]
    return replace(build_corpus(text, joined, options, directions[0].file), notes=notes)


def build_corpus(text: ParallelText, links: Sequences, options: CorpusOptions, file: str) -> Corpus:
    """The pairs that can be learned from. `links` are packed and in range, and came from `file`."""
    source, target = text.source, text.target
    is_long = text.long_pairs(options.skip_long)
    is_empty = ~is_long & ((source.lines.lengths() == 0) | (target.lines.lengths() == 0))
    is_unlinked = ~is_long & ~is_empty & (links.lengths() == 0)
    kept = np.flatnonzero(~(is_long | is_empty | is_unlinked))
    if not len(kept):
        which = "within the limit on length " if is_long.any() else ""
        raise InputError(
            f"{file}: no sentence pair {which}has a link, so there is nothing to learn from. "
            "Give word-aligned text, with links such as 0-0 1-2."
        )
    line_numbers = (source.file_lines() + 1).astype(np.int32)
    reasons = {"empty": is_empty, "unlinked": is_unlinked, "long": is_long}
    links = links.take(kept)
    if options.swap_sides:
        source, target, links = target, source, transpose_links(links)
    source, target = source.compact(kept), target.compact(kept)
    return Corpus(
        source.lines,
        target.lines,
        links,
        source.tokens,
        target.tokens,
        line_numbers=line_numbers[kept],
        skipped={
            why: line_numbers[is_so].tolist() for why, is_so in reasons.items() if is_so.any()
        },
        inputs=text.inputs,
    )
