cimport cython
from libc.stdint cimport int32_t

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences

cdef enum:
    TRIE_ROOT = 0


# Read-only once built, so threads share it.
@cython.final
cdef class RuleTrie:
    cdef Interner arcs  # (node, source symbol), whose id is the child less 1
    cdef Sequences rules  # by node: the rules whose source side ends there

    # The node after `symbol`, or 0 if no rule goes on so.
    cdef inline int32_t child(self, int32_t node, int32_t symbol) noexcept nogil:
        cdef int32_t[2] arc = [node, symbol]
        return self.arcs.find(arc, sizeof(arc)) + 1
