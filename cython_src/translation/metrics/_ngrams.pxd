cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner


# The n-grams of one sentence's references, over words or characters.
@cython.final
cdef class ReferenceNgrams:
    cdef size_t order
    # A trie: an n-gram's key is the id of its first n − 1 symbols, or ABSENT, then its last.
    cdef Interner ngrams
    # By n-gram: the most times that one reference has it, and its count in the latest text.
    cdef vector[int32_t] limits
    cdef vector[int32_t] counts

    cdef int add(self, const vector[int32_t]& reference) except -1 nogil
    # Adds to matches[n − 1] the text's n-grams that a reference has, each up to its limit.
    cdef void match(self, const vector[int32_t]& text, int32_t* matches) noexcept nogil
