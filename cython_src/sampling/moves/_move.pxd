from libc.stdint cimport int64_t

from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._state cimport State


# A move overrides `apply`, which must leave the posterior unchanged. It may change any cut flag,
# but the bracketing only below `node`: the sweep has yet to go there.
cdef class Move:
    cdef State state
    # Block proposals in the latest sweep.
    cdef readonly int64_t n_proposed, n_accepted

    # Called before the first sentence of each sweep.
    cdef int begin_sweep(self) except -1 nogil
    cdef int apply(self, Node* node) except -1 nogil
