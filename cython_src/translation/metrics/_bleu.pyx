"""BLEU's sufficient statistics, of tokenised text."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport abs
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences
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
    cdef vector[int] lengths
    cdef ReferenceNgrams ngrams
    # Of the latest text.
    cdef vector[int32_t] words

    def __init__(self, texts):
        self.word_ids = {}
        self.ngrams = ReferenceNgrams(ORDER)
        for text in texts:
            # sacrebleu parts words at all Unicode white space, unlike the rest of this package.
            self.words = [self.word_ids.setdefault(w, len(self.word_ids)) for w in text.split()]
            self.lengths.push_back(self.words.size())
            self.ngrams.add(self.words)
        if self.lengths.empty():
            raise ValueError("a sentence needs a reference")
        self.lengths = sorted(self.lengths)

    def stats(self, texts, Sequences tokens=None):
        """A row of statistics for each of the `texts`, or for each row of `tokens`.

        Such a row is a translation that is joined from the texts with those indices.
        """
        cdef vector[int32_t] ids, ends = [0]
        cdef str text
        for text in texts:
            for word in text.split():
                ids.push_back(self.word_ids.get(word, -1))
            ends.push_back(ids.size())
        if tokens is None:
            tokens = Sequences(np.arange(ends.size() - 1), np.arange(ends.size()))
        elif len(tokens.values) and (tokens.values.min() < 0 or tokens.values.max() >= len(texts)):
            raise IndexError("a token is not among the texts")
        result = np.zeros((tokens.n_rows, N_STATS), np.int32)
        cdef int32_t[:, ::1] rows = result
        cdef Py_ssize_t row, i, j
        with nogil:
            for row in range(tokens.n_rows):
                self.words.clear()
                for i in range(tokens.size(row)):
                    for j in range(ends[tokens.row(row)[i]], ends[tokens.row(row)[i] + 1]):
                        self.words.push_back(ids[j])
                self._match(&rows[row, 0])
        return result

    cdef int _match(self, int32_t* stats) except -1 nogil:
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
