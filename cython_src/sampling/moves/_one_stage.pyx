"""The one-stage type move of Peng and Gildea's poster. It is not exact."""

cimport cython

from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._type cimport TypeMove


@cython.final
cdef class OneStageMove(TypeMove):
    """Draws each site given those before it, which ignores the sites still to come."""

    cdef int draw_flags(self, Rules uncut, Rules cut) except -1 nogil:
        cdef size_t i
        self.finder.sort_sites()
        for i in range(self.flags.size()):
            self.flags[i] = self.prefers(cut, uncut)
            self.state.model.add_rules(cut if self.flags[i] else uncut)
        return 0
