from libc.stdint cimport int32_t

from scfg_sampler.sampling._state cimport State


# A move overrides `apply`, which must leave the posterior unchanged. It may change any cut flag,
# but the bracketing only below `node`: the sweep has yet to go there.
cdef class Move:
    cdef State state

    cdef int apply(self, int32_t node) except -1 nogil
