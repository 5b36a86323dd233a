"""A renewed language model that differs from the old one only where it matters."""

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.translation.lm.ngram_model import NgramModel, Ngrams

TOLERANCE = 0.1


def steadied(new: NgramModel, old: NgramModel) -> NgramModel:
    """`new`, with each of the `old` figures that is within TOLERANCE of it, in log10.

    A few more sentences move every figure a little, which would tip a fifth of all translations.
    """
    ids = {word: number for number, word in enumerate(new.words)}
    new_ids = np.array([ids.get(word, -1) for word in old.words], np.int32)
    orders = []
    for n, (own, before) in enumerate(zip(new.orders, old.orders, strict=True), 1):
        interner = Interner()
        _, places = (
            interner.intern_rows(Sequences(words.ravel(), np.arange(len(words) + 1) * n))
            for words in (own.words, new_ids[before.words])
        )
        is_shared = places < len(own.words)
        figures = own.log_probabilities.copy(), own.backoffs.copy()
        for now, then in zip(figures, before[1:], strict=True):
            is_close = abs(now[places[is_shared]] - then[is_shared]) < TOLERANCE
            now[places[is_shared][is_close]] = then[is_shared][is_close]
        orders.append(Ngrams(own.words, *figures))
    return NgramModel(new.words, orders)
