from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._move cimport Move


cdef class TokenMove(Move):
    # Draws the site's flag. `old` are its present rules, and `new` those of the other flag.
    cdef int resample(self, Node* site, Rules old, Rules new) except -1 nogil
    # True with probability P(new) / (P(new) + P(old)). Neither may be counted at present.
    cdef bint prefers(self, Rules new, Rules old) noexcept nogil
