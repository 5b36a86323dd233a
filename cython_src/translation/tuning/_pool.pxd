cimport cython
from libc.stdint cimport int32_t, int64_t

from scfg_sampler.translation.tuning._objective cimport N_COLUMNS


@cython.final
cdef class Pool:
    # Sentence s has the candidates from offsets[s] to offsets[s + 1], and never none.
    cdef readonly object offsets
    # A row for each candidate.
    cdef readonly object features
    cdef readonly object stats
    cdef readonly Py_ssize_t n_sentences
    cdef readonly Py_ssize_t n_features
    # For each feature, 1 over the usual size of its deviations from a sentence's mean. That is the
    # standard deviation if they are normal, but it does not shrink as a feature gets rare.
    # PassThrough is rare in the pool only because of its weight, and a long step would flip that
    # weight's sign. A feature that never tells two candidates apart has 0, so it keeps its weight.
    cdef readonly object units
    cdef const int64_t* _offsets
    cdef const float* _features
    cdef const int32_t* _stats

    cdef object _measure_units(self)
    # The sentence's candidate of highest score, and the first of them in a tie.
    cdef int64_t choose(self, Py_ssize_t sentence, const double* weights) noexcept nogil

    cdef inline const int32_t* stats_of(self, int64_t candidate) noexcept nogil:
        return self._stats + candidate * N_COLUMNS

    cdef inline const float* features_of(self, int64_t candidate) noexcept nogil:
        return self._features + candidate * self.n_features

    cdef inline double score(self, int64_t candidate, const double* weights) noexcept nogil:
        cdef const float* values = self._features + candidate * self.n_features
        cdef double even = 0, odd = 0  # two sums halve the chain of dependent additions
        cdef Py_ssize_t i
        for i in range(0, self.n_features - 1, 2):
            even += values[i] * weights[i]
            odd += values[i + 1] * weights[i + 1]
        if self.n_features & 1:
            even += values[self.n_features - 1] * weights[self.n_features - 1]
        return even + odd
