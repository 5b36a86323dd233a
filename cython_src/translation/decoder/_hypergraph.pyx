"""The decoder's hypergraph."""

cimport cython


@cython.final
cdef class Hypergraph:
    cdef void clear(self) noexcept nogil:
        self.hypotheses.clear()
        self.arcs.clear()
        self.tails.clear()
