"""The token move: a Gibbs draw of one site's cut flag."""

from scfg_sampler.base._random cimport uniform
from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling.models._model cimport Rules, value_of
from scfg_sampler.sampling.moves._move cimport Move


cdef class TokenMove(Move):
    """Draws the flag from P(r1) against P(r2)·P(r3 | r2)."""

    cdef int apply(self, Node* node) except -1 nogil:
        if not node.is_site or self.state.skips(node):
            return 0
        cdef Rules old = self.state.present(node)
        cdef Rules new = self.state.proposed(node, not node.cut)
        self.resample(node, old, new)
        self.state.settle(new)
        self.state.settle(old)
        return 0

    cdef int resample(self, Node* site, Rules old, Rules new) except -1 nogil:
        self.state.model.remove_rules(old)
        if self.prefers(new, old):
            self.state.model.add_rules(new)
            self.state.install(site, new)
        else:
            self.state.model.add_rules(old)
        return 0

    cdef bint prefers(self, Rules new, Rules old) noexcept nogil:
        # In this form the test also holds for odds of 0 and of infinity.
        cdef double u = uniform(self.state.rng)
        return u < (1 - u) * value_of(self.state.model.odds(new, old))
