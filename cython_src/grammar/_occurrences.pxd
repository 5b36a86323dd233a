cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.grammar._side_trie cimport Edge, SideTrie


# A pattern matched from `start` up to `position`.
cdef struct Match:
    int32_t pattern
    # Bit i tells whether a word of the pattern, or a nonterminal, lies at start + i. They are
    # right only if `max_span` is at most 32.
    uint32_t words
    uint32_t nonterminals
    uint16_t start
    uint16_t position
    # A nonterminal takes one word. One between two words also lets the second lie further on,
    # so each placing of a pattern's words is found once.
    uint8_t may_skip


@cython.final
cdef class Occurrences:
    cdef readonly object patterns
    cdef Sequences text
    cdef int max_span
    cdef SideTrie trie  # its nodes are the patterns
    cdef vector[Edge] edges
    cdef vector[Match] longer
    cdef vector[int32_t] ids
    cdef vector[Match] found

    # Fills `found` with each occurrence of a side, or of a prefix of one.
    cdef int search(self, Py_ssize_t sentence) except -1 nogil
    cdef int _extend(self, Match match, const int32_t* words, int n_words) except -1 nogil
    cdef int _list(self, int64_t[::1] ends, int32_t[::1] values) except -1
