cimport cython
from libc.stdint cimport int32_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences

cdef enum:
    ROOT = -1
    NONTERMINAL = -1  # any of them, in a trie that does not keep labels


# A node's id is that of the edge into it.
cdef struct Edge:
    int32_t parent
    int32_t symbol


cdef inline uint32_t symbol_bit(int32_t symbol) noexcept nogil:
    return 1U << (symbol & 31)


# Read-only once built, so threads share it.
@cython.final
cdef class SideTrie:
    cdef Interner edges
    cdef object ends  # for each side, the node where it ends
    # By node + 1: the bits of the symbols that can follow it. They spare most futile look-ups.
    cdef vector[uint32_t] followers

    cdef int _insert(self, Sequences sides, Py_ssize_t first, Py_ssize_t last,
                     int32_t least_symbol, int32_t* ends) except -1 nogil

    # The node after `symbol`, or ABSENT if no side goes on so.
    cdef inline int32_t child(self, int32_t node, int32_t symbol) noexcept nogil:
        cdef Edge edge = Edge(node, symbol)
        return self.edges.find(&edge, sizeof(Edge))
