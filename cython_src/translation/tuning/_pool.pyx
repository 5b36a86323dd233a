"""The candidate translations of a dev set, on which an optimiser tries weights."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from scfg_sampler.translation.metrics._bleu cimport N_STATS

import numpy as np

from scfg_sampler.translation.metrics._bleu import corpus_bleu


@cython.final
cdef class Pool:
    """Made from each sentence's array of features and array of BLEU statistics."""

    def __init__(self, features, stats):
        lengths = [len(rows) for rows in features]
        if not all(lengths) or lengths != [len(rows) for rows in stats]:
            raise ValueError("each sentence needs a candidate, and each candidate its statistics")
        self.offsets = np.cumsum([0, *lengths], dtype=np.int64)
        self.features = np.ascontiguousarray(np.concatenate(features), np.float32)
        self.stats = np.concatenate(stats, dtype=np.int32).reshape(len(self.features), N_STATS)
        self.n_sentences = len(lengths)
        self.n_features = self.features.shape[1]
        cdef const int64_t[::1] offset_view = self.offsets
        cdef const float[:, ::1] feature_view = self.features
        cdef const int32_t[:, ::1] stats_view = self.stats
        self._offsets = &offset_view[0]
        self._features = &feature_view[0, 0]
        self._stats = &stats_view[0, 0]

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

    def bleu(self, weights):
        """Of the candidates that the weights choose, in percent."""
        return corpus_bleu(self.stats[self.choices(weights)])
