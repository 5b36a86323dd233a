"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), as lmplz computes it."""

from collections.abc import Callable

import numpy as np

from scfg_sampler.base.arrays import Floats, Ids, Integers
from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.base.memory import explaining_memory
from scfg_sampler.translation.lm.ngram_counts import NgramCounts, Text, count_ngrams, join_texts
from scfg_sampler.translation.lm.ngram_model import BEGIN, NEVER, NgramModel, Ngrams

DEFAULT_ORDER = 4
MAX_ORDER = 8
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


def estimate_lm(
    *texts: Text,
    order: int = DEFAULT_ORDER,
    encoding: str = "utf-8",
    on_notice: Callable[[str], None] = lambda message: None,
) -> NgramModel:
    """An unpruned model of all the texts: corpora (their target side), files or lists of sentences.

    `on_notice` gets a message if an order has too few counts to estimate its discounts.
    """
    check_range(option("order"), order, 1, MAX_ORDER)
    if not texts:
        raise InputError("a language model needs a text: give a corpus, a file or sentences")
    with explaining_memory("estimating the language model", f"Lower {option('order')}"):
        return _estimate(*join_texts(texts, encoding), order, on_notice)


def _estimate(
    tokens: Ids, words: list[str], order: int, on_notice: Callable[[str], None]
) -> NgramModel:
    levels = list(count_ngrams(tokens, len(words), order))
    orders: list[Ngrams] = []
    fallbacks = []
    # Below the unigrams lies the uniform distribution over all words but <s>.
    probabilities = np.array([1 / (len(words) - 1)])
    for n, level in enumerate(levels, 1):
        counts = _adjusted_counts(level, levels[n] if n < order else None)
        discounts = _discounts(counts)
        if discounts is None:
            discounts = _FALLBACK_DISCOUNTS
            fallbacks.append(str(n))
        taken = discounts[np.minimum(counts, 3)]
        totals = np.bincount(level.prefixes, counts, len(probabilities))
        freed = np.bincount(level.prefixes, taken, len(probabilities))
        backoffs = np.divide(freed, totals, out=np.ones(len(totals)), where=totals > 0)
        if orders:
            orders[-1].backoffs[:] = np.log10(backoffs)
        lower = backoffs[level.prefixes] * probabilities[level.suffixes]
        probabilities = (counts - taken) / totals[level.prefixes] + lower
        logs = np.minimum(np.log10(probabilities), 0).astype(np.float32)
        orders.append(Ngrams(level.words, logs, np.zeros_like(logs)))
    orders[0].log_probabilities[BEGIN] = NEVER
    if fallbacks:
        on_notice(
            "The text is too small or too regular to estimate the language model's discounts "
            f"at order {', '.join(fallbacks)}, so they are 0.5, 1 and 1.5 there."
        )
    return NgramModel(words, orders)


def _adjusted_counts(level: NgramCounts, above: NgramCounts | None) -> Integers:
    """Below the highest order, an n-gram counts the distinct words that precede it, if any can."""
    counts = level.counts.copy()
    if above is not None:
        n_preceding = np.bincount(above.suffixes, minlength=len(counts))
        counts = np.where(level.words[:, 0] == BEGIN, counts, n_preceding)
    counts[level.words[:, -1] == BEGIN] = 0  # <s> is never predicted
    return counts


def _discounts(counts: Integers) -> Floats | None:
    """What is taken from a count of 0, 1, 2, and 3 or more; None if the estimates are unusable."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)  # n[k] n-grams have count k
    if not n[1:4].all():
        return None
    k = np.arange(1, 4)
    discounts = k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]
    return np.append(0, discounts) if (discounts > 0).all() else None
