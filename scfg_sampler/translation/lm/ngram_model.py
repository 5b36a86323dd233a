"""A back-off n-gram model in flat arrays: the content of an ARPA file."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.arrays import Ids

UNKNOWN, BEGIN, END = 0, 1, 2
SPECIAL_WORDS = ["<unk>", "<s>", "</s>"]
NEVER = -99.0
"""The log probability that stands for zero."""


class Ngrams(NamedTuple):
    """The distinct n-grams of one order, in any order. Numbers are log10."""

    words: Ids
    """Shape (number of n-grams, n), the predicted word last."""
    log_probabilities: NDArray[np.float32]
    backoffs: NDArray[np.float32]
    """0 where the file gives none."""


@dataclass(frozen=True, eq=False, repr=False)
class NgramModel:
    words: list[str]
    """`SPECIAL_WORDS`, then the others as an ARPA file spells them: see `grammar.escaping`."""
    orders: list[Ngrams]
    """From the unigrams up. Unigram i is word i."""

    def __repr__(self) -> str:
        return f"<{len(self.orders)}-gram model of {len(self.words):,} words>"
