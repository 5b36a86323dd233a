cimport cython
from libc.stdint cimport int32_t

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.grammar._side_trie cimport SideTrie, symbol_bit

cdef enum:
    TRIE_ROOT = 0


# Read-only once built, so threads share it.
@cython.final
cdef class RuleTrie:
    cdef SideTrie sources  # whose nodes are numbered 1 lower than here
    cdef Sequences rules  # by node: the rules whose source side ends there

    # The node after `symbol`, or 0 if no rule goes on so.
    cdef inline int32_t child(self, int32_t node, int32_t symbol) noexcept nogil:
        if not self.sources.followers[node] & symbol_bit(symbol):
            return 0
        return self.sources.child(node - 1, symbol) + 1
