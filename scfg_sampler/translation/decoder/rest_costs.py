"""How much a phrase's log probability tends to gain once other words precede it.

By itself a phrase scores its first word by the model's unigrams. Under Kneser-Ney those are for a
word after a context that it was never seen in, and so wrong the common words most.
"""

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.translation.lm.ngram_model import BEGIN, NgramModel

_LEAST_LOG_PROBABILITY = -7
# How far a first word's score moves towards the word's frequency, and towards its mean score after
# the words that it is known to follow. These three gave the best model scores on dev sets.
_TO_FREQUENCY, _TO_CONTEXT = 0.5, 0.15
_BY_OPEN_WORD = 0.25


def estimate_rest_costs(model: NgramModel) -> tuple[NDArray[np.float32], float]:
    """In log10: for a phrase's first word, and for each later word that is open."""
    unigrams, n_words = model.orders[0], len(model.words)
    if len(model.orders) < 2:
        return np.zeros(n_words, np.float32), 0
    alone = np.maximum(unigrams.log_probabilities, _LEAST_LOG_PROBABILITY)
    bigrams, longest = model.orders[1], model.orders[-1].words
    # Most of the longest n-grams occur once, so their number stands in for a word's count.
    counts = np.bincount(longest[:, -1], minlength=n_words) + 0.5
    counts += np.bincount(longest[:, 1], longest[:, 0] == BEGIN, n_words)
    frequency = np.log10(counts / counts.sum())
    joint = 10 ** (frequency[bigrams.words[:, 0]] + bigrams.log_probabilities)
    mass, sums = (
        np.bincount(bigrams.words[:, 1], weights, n_words)
        for weights in (joint, joint * bigrams.log_probabilities)
    )
    in_context = np.divide(sums, mass, out=alone.astype(np.float64), where=mass > 0)
    first = _TO_FREQUENCY * (frequency - alone) + _TO_CONTEXT * (in_context - alone)
    return first.astype(np.float32), _BY_OPEN_WORD
