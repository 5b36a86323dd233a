"""A grammar's rules, by the symbols of their source side."""

cimport cython

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.grammar._side_trie cimport SideTrie

import numpy as np


@cython.final
cdef class RuleTrie:
    def __init__(self, grammar):
        rows = np.ascontiguousarray(grammar.entries[:, 0])
        # A slice of a grammar keeps all the sides of the whole.
        is_used = np.zeros(len(grammar.sources), bool)
        is_used[rows] = True
        used = grammar.sources if is_used.all() else grammar.sources.take(is_used)
        self.sources = SideTrie(used, True)
        nodes = np.zeros(len(is_used), np.int32)
        nodes[is_used] = self.sources.ends + 1
        ends, n_nodes = nodes[rows], len(self.sources.edges) + 1
        self.rules = Sequences.from_lengths(
            np.argsort(ends, kind="stable"), np.bincount(ends, minlength=n_nodes))
