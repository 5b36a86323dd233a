cimport cython
from libc.stdint cimport int32_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._rule_table cimport Rule, RuleTable
from scfg_sampler.sampling._rule_hash cimport RuleHasher, Text
from scfg_sampler.sampling.moves.block._filter cimport SourceFilter

cdef enum:
    HOLE = 0  # the pattern of a lone nonterminal
    JOINED_BITS = 10


# Two strings that may be a rule in use, or a part of one.
cdef struct Pattern:
    Text source
    Text target
    uint128_t key
    const Rule* rule  # NULL unless it is in use
    int32_t n_symbols  # in the source
    int32_t n_holes
    int32_t rank  # n_holes if it may lie within a larger rule, else NONE


# Where the two tails of a binary hyperedge meet.
cdef struct Seam:
    Span left
    Span right
    int32_t name  # never 0, and shared only by seams with the same orientation and words


cdef struct Joined:
    int32_t left
    int32_t right
    int32_t seam
    int32_t pattern


# The distinct patterns of one block, numbered as they come.
@cython.final
cdef class Patterns:
    cdef RuleHasher hasher
    cdef RuleTable table
    cdef SourceFilter filter
    cdef vector[Pattern] all  # longer than `size`
    cdef int32_t size
    cdef vector[int32_t] _slots  # by key, with linear probing; 0 is free
    cdef Joined[1 << JOINED_BITS] _joined  # a cache

    cdef int clear(self) except -1 nogil
    # The number of the pattern that has been written to `draft`, which is added if it is new.
    cdef int32_t keep_draft(self) except -1 nogil
    # Gives each its rule. No pattern may be added afterwards.
    cdef void look_up(self) noexcept nogil
    cdef int32_t _join(self, int32_t left, int32_t right, const Seam* seam) except -1 nogil
    cdef int32_t* _slot(self, uint128_t key) noexcept nogil

    cdef inline Pattern* draft(self) noexcept nogil:
        return &self.all[self.size]

    cdef inline int32_t join(self, int32_t left, int32_t right, const Seam* seam) except -1 nogil:
        cdef uint32_t mixed = left * 0x9E3779B1U + right * 0x85EBCA77U + seam.name * 0xC2B2AE3DU
        cdef Joined* known = &self._joined[mixed >> 32 - JOINED_BITS]
        if (known.left ^ left) | (known.right ^ right) | (known.seam ^ seam.name):
            known.pattern = self._join(left, right, seam)
            known.left, known.right, known.seam = left, right, seam.name
        return known.pattern
