"""The inner loop of batch k-best MIRA (Cherry and Foster 2012)."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from scfg_sampler.translation.metrics._bleu cimport (
    LENGTH, MATCHES, NGRAMS, ORDER, REFERENCE_LENGTH, bleu,
)
from scfg_sampler.translation.tuning._objective cimport (
    CHARACTER_MATCHES, CHARACTERS, REFERENCE_CHARACTERS, add_stats, overlap,
)
from scfg_sampler.translation.tuning._pool cimport Pool

import numpy as np


cdef struct Pick:
    int64_t candidate
    double score
    double gain


def epoch(
    Pool pool not None,
    double[::1] weights not None,
    const int64_t[::1] order not None,
    const double[::1] rates not None,
    double limit,
    double few_matches,
):
    """Updates the weights at each sentence in `order`, and gives their mean over the updates.

    A candidate's gain is what the corpus's objective gains, to first order, with it in place of
    its sentence's choice, times the reference length. Unlike a sentence's own BLEU, this has no
    bias towards short translations. An order of n-grams counts half if it has only
    `few_matches`. Each feature's step is scaled by its rate, and `limit` is MIRA's C.
    """
    cdef int64_t[::1] chosen = pool.choices(weights)
    cdef int64_t[::1] totals = pool.stats[chosen].sum(axis=0, dtype=np.int64)
    result = np.zeros(pool.n_features)
    cdef double[::1] mean = result
    cdef vector[double] gaps = vector[double](pool.n_features)
    cdef double n_words = totals[<int>REFERENCE_LENGTH], norm, loss, step
    cdef double scale = n_words * bleu(&totals[0]), n_wanted = totals[<int>REFERENCE_CHARACTERS]
    cdef double[ORDER] by_match, by_ngram
    cdef double shares = 0, length
    cdef const int32_t* stats
    cdef Pick pick, hope, fear, best
    cdef Py_ssize_t at, sentence, i
    cdef int64_t candidate
    for i in range(ORDER):
        shares += (totals[MATCHES + i] + 0.5) / (totals[MATCHES + i] + 0.5 + few_matches)
    for i in range(ORDER):
        by_match[i] = 1 / (totals[MATCHES + i] + 0.5 + few_matches) / shares
        by_ngram[i] = by_match[i] * (totals[MATCHES + i] + 0.5) / (totals[NGRAMS + i] + 0.5)
    with nogil:
        for at in range(order.shape[0]):
            sentence = order[at]
            add_stats(&totals[0], pool.stats_of(chosen[sentence]), -1)
            best.candidate, best.score, best.gain = pool._offsets[sentence], -INFINITY, 0
            hope = fear = best
            for candidate in range(pool._offsets[sentence], pool._offsets[sentence + 1]):
                stats = pool.stats_of(candidate)
                length = max(totals[<int>LENGTH] + stats[<int>LENGTH], 1)
                pick.gain = min(
                    1 - (totals[<int>REFERENCE_LENGTH] + stats[<int>REFERENCE_LENGTH]) / length, 0)
                for i in range(ORDER):
                    pick.gain += by_match[i] * stats[MATCHES + i] - by_ngram[i] * stats[NGRAMS + i]
                pick.gain *= scale
                if n_wanted:
                    pick.gain = (pick.gain + n_words * overlap(
                        totals[<int>CHARACTER_MATCHES] + stats[<int>CHARACTER_MATCHES],
                        totals[<int>CHARACTERS] + stats[<int>CHARACTERS], n_wanted)) / 2
                pick.candidate = candidate
                pick.score = pool.score(candidate, &weights[0])
                if pick.score > best.score:
                    best = pick
                if pick.score + pick.gain > hope.score + hope.gain:
                    hope = pick
                if pick.score - pick.gain > fear.score - fear.gain:
                    fear = pick
            chosen[sentence] = best.candidate
            add_stats(&totals[0], pool.stats_of(best.candidate), 1)

            norm = 0
            for i in range(pool.n_features):
                gaps[i] = pool.features_of(hope.candidate)[i] - pool.features_of(fear.candidate)[i]
                norm += rates[i] * gaps[i] * gaps[i]
            loss = (hope.gain - fear.gain) - (hope.score - fear.score)
            step = min(limit, loss / norm) if loss > 0 and norm > 0 else 0
            for i in range(pool.n_features):
                weights[i] += step * rates[i] * gaps[i]
                mean[i] += weights[i]
    return result / len(order)
