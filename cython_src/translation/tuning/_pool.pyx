"""The candidate translations of a dev set, on which an optimiser tries weights."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t

from scfg_sampler.translation.tuning._objective cimport N_COLUMNS, objective

import numpy as np


def corpus_objective(stats):
    """In percent, from a row of statistics for each sentence."""
    cdef const int64_t[::1] totals = np.sum(stats, axis=0, dtype=np.int64).reshape(N_COLUMNS)
    return 100 * objective(&totals[0])


@cython.final
cdef class Pool:
    """Made from the rows of all candidates, and the number that each sentence has."""

    def __init__(self, features, stats, lengths):
        if min(lengths, default=0) < 1 or not sum(lengths) == len(features) == len(stats):
            raise ValueError("each sentence needs a candidate, and each candidate its statistics")
        self.offsets = np.cumsum([0, *lengths], dtype=np.int64)
        self.features = np.ascontiguousarray(features, np.float32)
        self.stats = np.ascontiguousarray(stats, np.int32).reshape(len(features), N_COLUMNS)
        self.n_sentences = len(lengths)
        self.n_features = self.features.shape[1]
        cdef const int64_t[::1] offset_view = self.offsets
        cdef const float[:, ::1] feature_view = self.features
        cdef const int32_t[:, ::1] stats_view = self.stats
        self._offsets = &offset_view[0]
        self._features = &feature_view[0, 0]
        self._stats = &stats_view[0, 0]
        self.units = self._measure_units()

    cdef object _measure_units(self):
        sums = np.zeros((3, self.n_features))
        cdef double[:, ::1] view = sums
        cdef double* mean = &view[0, 0]
        cdef double* sizes = &view[1, 0]
        cdef double* squares = &view[2, 0]
        cdef double share, deviation
        cdef Py_ssize_t sentence, i
        cdef int64_t candidate
        for sentence in range(self.n_sentences):
            share = 1.0 / (self._offsets[sentence + 1] - self._offsets[sentence])
            view[0, :] = 0
            for candidate in range(self._offsets[sentence], self._offsets[sentence + 1]):
                for i in range(self.n_features):
                    mean[i] += share * self.features_of(candidate)[i]
            for candidate in range(self._offsets[sentence], self._offsets[sentence + 1]):
                for i in range(self.n_features):
                    deviation = self.features_of(candidate)[i] - mean[i]
                    sizes[i] += share * fabs(deviation)
                    squares[i] += share * deviation * deviation
        varies = sums[2] > 1e-10 * self.n_sentences
        return np.sqrt(np.pi / 2) * np.divide(
            sums[1], sums[2], out=np.zeros(self.n_features), where=varies)

    def __len__(self):
        return len(self.features)

    cdef int64_t choose(self, Py_ssize_t sentence, const double* weights) noexcept nogil:
        cdef int64_t best = self._offsets[sentence], candidate
        cdef double most = self.score(best, weights), score
        for candidate in range(best + 1, self._offsets[sentence + 1]):
            score = self.score(candidate, weights)
            if score > most:
                best, most = candidate, score
        return best

    def choices(self, const double[::1] weights not None):
        """The candidate that the weights choose for each sentence."""
        if weights.shape[0] != self.n_features:
            raise ValueError("each feature needs one weight")
        result = np.empty(self.n_sentences, np.int64)
        cdef int64_t[::1] chosen = result
        cdef Py_ssize_t sentence
        for sentence in range(self.n_sentences):
            chosen[sentence] = self.choose(sentence, &weights[0])
        return result

    def objective(self, weights):
        """Of the candidates that the weights choose, in percent."""
        return corpus_objective(self.stats[self.choices(weights)])
