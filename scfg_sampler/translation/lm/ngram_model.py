"""A back-off n-gram model in flat arrays: the content of an ARPA file."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base.arrays import Ids
from scfg_sampler.base.checks import check_values, check_words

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

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Raises ValueError unless the compiled core can safely read the arrays."""
        check_words("the language model's words", self.words)
        if list(self.words[: len(SPECIAL_WORDS)]) != SPECIAL_WORDS:
            raise ValueError(f"a language model's first words must be {' '.join(SPECIAL_WORDS)}")
        for n, (words, log_probabilities, backoffs) in enumerate(self.orders, 1):
            name, n_ngrams = f"the {n}-grams'", len(words)
            for field, array, dtype, shape, least, most in (
                ("words", words, np.int32, (n_ngrams, n), 0, len(self.words) - 1),
                ("log probabilities", log_probabilities, np.float32, (n_ngrams,), -np.inf, 0),
                ("back-off weights", backoffs, np.float32, (n_ngrams,), -np.inf, np.inf),
            ):
                if (
                    not isinstance(array, np.ndarray)
                    or array.dtype != dtype
                    or array.shape != shape
                ):
                    raise ValueError(f"{name} {field} must be {dtype.__name__}, of shape {shape}")
                check_values(f"{name} {field}", array, least, most)
        if not self.orders or not np.array_equal(self.orders[0][0][:, 0], range(len(self.words))):
            raise ValueError("a language model needs a 1-gram for each word, in the words' order")

    def __repr__(self) -> str:
        return f"<{len(self.orders)}-gram model of {len(self.words):,} words>"
