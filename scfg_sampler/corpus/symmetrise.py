"""One alignment from an aligner's two directions."""

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.corpus._symmetrise import grow_diag_final_and


def symmetrise(forward: Sequences, reverse: Sequences) -> Sequences:
    """Grow-diag-final-and, as `atools -i forward -j reverse` computes it.

    Both hold each pair's links packed, sorted and distinct, with the source position first.
    """
    return grow_diag_final_and(forward, reverse)
