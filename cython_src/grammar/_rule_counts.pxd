cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.forest._span cimport Span
from scfg_sampler.grammar._alignment cimport Alignment


# A rule with one choice of word links, as ids of its three parts. A word is its id. A nonterminal
# is −1 in the source, and the k-th of them is −k in the target. Link positions count all symbols.
cdef struct Entry:
    int32_t source
    int32_t target
    int32_t links


# One part of each rule that waits to be counted.
cdef struct Rows:
    vector[int32_t] values
    vector[int64_t] offsets
    vector[int32_t] ids


@cython.final
cdef class RuleCounts:
    cdef Interner sources, targets, links, entries
    cdef vector[double] counts  # by entry

    cdef int add(self, const Entry* entries, const double* weights, size_t n) except -1 nogil


# Spells out the fragments of one sentence at a time.
@cython.final
cdef class FragmentReader:
    cdef Sequences source, target, links
    cdef RuleCounts counts
    cdef Py_ssize_t sentence
    cdef Alignment alignment  # of that sentence
    cdef vector[int32_t] target_place  # by target position: the word's place in the rule
    cdef vector[uint32_t] target_order
    # Rules are looked up in batches, which hides most of the wait for memory.
    cdef Rows new_sources, new_targets, new_links
    cdef vector[Entry] new_entries
    cdef vector[double] new_weights

    cdef int load(self, Py_ssize_t sentence) except -1 nogil
    # Counts the rule over `span`, whose holes are given in source order.
    cdef int count(self, Span span, const Span* holes, int n_holes, double weight) except -1 nogil
    # `counts` is up to date only after this.
    cdef int flush(self) except -1 nogil
    cdef int _read_target(self, Span span, const Span* holes, int n_holes) except -1 nogil
