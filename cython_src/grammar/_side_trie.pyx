"""A trie over sides of rules, which the decoder, the filter and the recount each search."""

cimport cython
from libc.stdint cimport INT32_MIN, int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences

import numpy as np

cdef enum:
    ROWS_PER_BATCH = 1024


@cython.final
cdef class SideTrie:
    """Unless it `keeps_labels`, sides that differ only in their nonterminals share a node."""

    def __init__(self, Sequences sides not None, bint keeps_labels):
        self.edges, self.ends = Interner(sizeof(Edge)), np.full(sides.n_rows, ROOT, np.int32)
        self.followers.resize(1)
        cdef int32_t[::1] ends = self.ends
        cdef int32_t least_symbol = INT32_MIN if keeps_labels else NONTERMINAL
        cdef Py_ssize_t first = 0, last
        with nogil:
            while first < sides.n_rows:
                last = min(first + ROWS_PER_BATCH, sides.n_rows)
                self._insert(sides, first, last, least_symbol, &ends[0])
                first = last

    cdef int _insert(self, Sequences sides, Py_ssize_t first, Py_ssize_t last,
                     int32_t least_symbol, int32_t* ends) except -1 nogil:
        # A column at a time, so that the cache misses of a batch overlap.
        cdef vector[Py_ssize_t] rows
        cdef vector[Edge] edges
        cdef vector[int32_t] ids
        cdef Py_ssize_t row
        cdef size_t i
        cdef int column = 0
        while column == 0 or not rows.empty():
            rows.clear()
            edges.clear()
            for row in range(first, last):
                if column < sides.size(row):
                    rows.push_back(row)
                    edges.push_back(Edge(ends[row], max(sides.row(row)[column], least_symbol)))
            ids.resize(rows.size())
            self.edges.intern_many(<int32_t*>edges.data(), NULL, rows.size(), ids.data())
            self.followers.resize(self.edges.n_keys + 1)
            for i in range(rows.size()):
                self.followers[edges[i].parent + 1] |= symbol_bit(edges[i].symbol)
                ends[rows[i]] = ids[i]
            column += 1
        return 0
