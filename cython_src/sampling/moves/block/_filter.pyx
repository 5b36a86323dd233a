"""A Bloom filter of the substrings of the sources of the rules in use.

It only prunes the search for matches: what is found does not depend on its false positives.
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from scfg_sampler.sampling._node cimport Node, first_hole, next_hole
from scfg_sampler.sampling._rule_hash cimport hash_base, nonterminal
from scfg_sampler.sampling._state cimport State

cdef enum:
    NODES_PER_CELL = 16


@cython.final
cdef class SourceFilter:
    def __init__(self, State state not None):
        self.state = state
        self.shift = 64 - (<object>(state.derivations.n_nodes // NODES_PER_CELL | 15)).bit_length()
        self.cells.resize(1ULL << 64 - self.shift)

    cdef int rebuild(self) except -1 nogil:
        cdef int32_t sentence, i
        cdef Node* node
        self.cells.assign(self.cells.size(), 0)
        self._is_added.clear()
        self._is_added.resize(self.state.table.n_touched, False)
        for sentence in range(self.state.derivations.n_sentences):
            self.state.hasher.source.load(sentence)
            for i in range(self.state.derivations.roots[sentence],
                           self.state.derivations.roots[sentence + 1]):
                node = &self.state.nodes[i]
                if node.cut and not self._is_added[node.rule]:
                    self._is_added[node.rule] = True
                    self.add(node)
        return 0

    cdef void add(self, Node* root) noexcept nogil:
        cdef uint64_t[MAX_SYMBOLS] symbols
        cdef Node* hole = first_hole(root)
        cdef int n_symbols = 0, n_holes = 0, at = root.span.source_start
        while at < root.span.source_end:
            if n_symbols == MAX_SYMBOLS:
                return
            if hole != root and hole.span.source_start == at:
                symbols[n_symbols] = <uint64_t>nonterminal().hash
                at, hole = hole.span.source_end, next_hole(hole)
                n_holes += 1
            else:
                symbols[n_symbols] = <uint64_t>self.state.hasher.source_words(at, at + 1).hash
                at += 1
            n_symbols += 1
        if n_holes > MAX_HOLES:
            return
        cdef uint64_t string
        cdef int first
        for first in range(n_symbols):
            string = 0
            for at in range(first, n_symbols):
                string = string * <uint64_t>hash_base() + symbols[at]
                self._set(string, EITHER)
                self._set(string, WHOLE if at - first == n_symbols - 1 else PROPER_PART)
