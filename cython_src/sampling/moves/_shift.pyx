"""The shift move: a cut passes to a neighbouring node, which moves words between two rules.

By cut moves alone, the same change leads through one long rule or three short ones. Either is so
improbable that the chain seldom gets across.
"""

cimport cython

from scfg_sampler.sampling._node cimport Node, next_sibling, parent
from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._move cimport Move


@cython.final
cdef class ShiftMove(Move):
    """Proposes to swap a site's flag with its parent's, and then with its next sibling's."""

    cdef int apply(self, Node* node) except -1 nogil:
        if node.is_site:
            self.swap(node, parent(node))
            self.swap(node, next_sibling(node))
        return 0

    cdef inline int swap(self, Node* site, Node* other) except -1 nogil:
        if (site.cut != other.cut) & other.is_site:
            self.shift(site if site.cut else other, other if site.cut else site)
        return 0

    cdef int shift(self, Node* origin, Node* goal) except -1 nogil:
        # A swap undoes itself, under the same root, so the proposal is symmetric.
        if self.state.skips(origin):
            return 0
        cdef Rules old = self.state.present(origin)
        cdef Rules new = self.state.proposed_shift(origin, goal)
        if self.state.accepts(new, old):
            self.state.install_shift(origin, goal, new)
            self.state.settle(old)
        self.state.settle(new)
        return 0
