"""BLEU's sufficient statistics, of tokenised text."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from scfg_sampler.translation.metrics._ngrams cimport ReferenceNgrams

import numpy as np


def corpus_bleu(stats):
    """In percent, from a row of statistics for each sentence."""
    cdef const int64_t[::1] totals = np.sum(stats, axis=0, dtype=np.int64)
    return 100 * bleu(&totals[0])


@cython.final
cdef class References:
    """The reference translations of one sentence."""

    cdef dict word_ids
    cdef list lengths
    cdef ReferenceNgrams ngrams
    # Of the latest text.
    cdef vector[int32_t] words

    def __init__(self, texts):
        self.word_ids = {}
        self.lengths = []
        self.ngrams = ReferenceNgrams(ORDER)
        for text in texts:
            # sacrebleu parts words at all Unicode white space, unlike the rest of this package.
            self.words = [self.word_ids.setdefault(w, len(self.word_ids)) for w in text.split()]
            self.lengths.append(self.words.size())
            self.ngrams.add(self.words)
        self.lengths.sort()

    def stats(self, texts):
        """A row of statistics for each translation."""
        result = np.zeros((len(texts), N_STATS), np.int32)
        cdef int32_t[:, ::1] rows = result
        cdef Py_ssize_t i
        cdef str text
        for i, text in enumerate(texts):
            self.words.clear()
            for word in text.split():
                self.words.push_back(self.word_ids.get(word, -1))
            self._match(&rows[i, 0])
        return result

    cdef int _match(self, int32_t* stats) except -1:
        cdef int length = self.words.size(), closest = self.lengths[0], other, n
        for other in self.lengths:
            if abs(other - length) < abs(closest - length):  # a tie goes to the shorter
                closest = other
        stats[LENGTH] = length
        stats[REFERENCE_LENGTH] = closest
        for n in range(ORDER):
            stats[NGRAMS + n] = max(length - n, 0)
        self.ngrams.match(self.words, stats + MATCHES)
        return 0
