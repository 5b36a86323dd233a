"""Clipped n-gram matches, which BLEU counts over words and chrF over characters."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.algorithm cimport fill
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT, Interner


@cython.final
cdef class ReferenceNgrams:
    def __cinit__(self, size_t order):
        self.order = order
        self.ngrams = Interner(2 * sizeof(int32_t))

    cdef int add(self, const vector[int32_t]& reference) except -1 nogil:
        cdef int32_t[2] key
        cdef size_t start, end, ngram
        self.counts.clear()
        self.counts.resize(self.ngrams.n_keys + self.order * reference.size())
        for start in range(reference.size()):
            key[0] = ABSENT
            for end in range(start, min(start + self.order, reference.size())):
                key[1] = reference[end]
                key[0] = self.ngrams.intern(key, sizeof(key))
                self.counts[key[0]] += 1
        self.limits.resize(self.ngrams.n_keys)
        for ngram in range(self.limits.size()):
            self.limits[ngram] = max(self.limits[ngram], self.counts[ngram])
        return 0

    cdef void match(self, const vector[int32_t]& text, int32_t* matches) noexcept nogil:
        cdef int32_t[2] key
        cdef size_t start, n
        fill(self.counts.begin(), self.counts.end(), 0)
        for start in range(text.size()):
            key[0] = ABSENT
            for n in range(min(self.order, text.size() - start)):
                key[1] = text[start + n]
                key[0] = self.ngrams.find(key, sizeof(key))
                if key[0] == ABSENT:
                    break
                self.counts[key[0]] += 1
                matches[n] += self.counts[key[0]] <= self.limits[key[0]]
