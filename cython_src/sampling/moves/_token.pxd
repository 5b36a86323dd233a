from libc.stdint cimport int32_t

from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._move cimport Move


# A node that may be uncut, and the head of the fragment above it.
cdef struct Site:
    int32_t node
    int32_t head


cdef class TokenMove(Move):
    # Draws the site's flag. `old` are its present rules, and `new` those of the other flag.
    cdef int resample(self, Site site, Rules old, Rules new) except -1 nogil
    # True with probability P(new) / (P(new) + P(old)). Neither may be counted at present.
    cdef bint prefers(self, Rules new, Rules old) noexcept nogil
