"""A grammar's rules, by the symbols of their source side."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences

import numpy as np


@cython.final
cdef class RuleTrie:
    def __init__(self, grammar):
        cdef Sequences sources = grammar.sources
        rule_sources = np.ascontiguousarray(grammar.entries[:, 0])
        node_array = np.full(sources.n_rows, -1, np.int32)
        cdef int32_t[::1] nodes = node_array
        cdef const int32_t[::1] rows = rule_sources
        cdef const int32_t* symbols
        cdef vector[int32_t] path, path_symbols
        cdef int32_t[2] arc
        cdef Py_ssize_t rule
        cdef int i, length
        self.arcs = Interner(sizeof(arc))
        path.push_back(TRIE_ROOT)
        with nogil:
            for rule in range(rows.shape[0]):
                if nodes[rows[rule]] >= 0:
                    continue
                symbols, length = sources.row(rows[rule]), sources.size(rows[rule])
                # Grammars are mostly sorted, so most of the path is that of the rule before.
                i = 0
                while i < min(length, <int>path_symbols.size()) and path_symbols[i] == symbols[i]:
                    i += 1
                path.resize(i + 1)
                path_symbols.assign(symbols, symbols + length)
                for i in range(i, length):
                    arc = [path.back(), symbols[i]]
                    path.push_back(self.arcs.intern(arc, sizeof(arc)) + 1)
                nodes[rows[rule]] = path.back()
        ends = node_array[rule_sources]
        self.rules = Sequences.from_lengths(
            np.argsort(ends, kind="stable"), np.bincount(ends, minlength=len(self.arcs) + 1))
