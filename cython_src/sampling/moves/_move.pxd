from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._state cimport State


# A move overrides `apply`, which must leave the posterior unchanged. It may change any cut flag,
# but the bracketing only below `node`: the sweep has yet to go there.
cdef class Move:
    cdef State state

    cdef int apply(self, Node* node) except -1 nogil
