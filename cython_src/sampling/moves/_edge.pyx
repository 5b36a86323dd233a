"""The edge move: another hyperedge for a binary node, by rotation."""

cimport cython
from libc.stdint cimport uint64_t

from scfg_sampler.base._random cimport random_bits
from scfg_sampler.forest._decomposition cimport PRIME
from scfg_sampler.forest._span cimport n_words
from scfg_sampler.sampling._node cimport Node, first_child, next_sibling, parent
from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._move cimport Move


cdef class EdgeMove(Move):
    """Proposes ((A B) C) ↔ (A (B C)) with a fresh cut flag on the inner node.

    Fair coins choose the side and the flag, so the proposal is symmetric.
    """

    cdef bint keeps_flag

    cdef int apply(self, Node* node) except -1 nogil:
        if node.kind == PRIME:
            return 0
        cdef uint64_t coins = random_bits(self.state.rng)
        cdef Node* inner = first_child(node)
        inner += inner.next_sibling * <int>(coins >> 63)
        if inner.kind != node.kind:
            return 0
        cdef bint cut = inner.cut if self.keeps_flag else coins >> 62 & 1
        self.state.derivations.rotate(inner)
        if not ((cut or inner.is_site) and self.accept(inner, cut)):
            self.state.derivations.rotate(inner)
        return 0

    @cython.final
    cdef int accept(self, Node* inner, bint cut) except -1 nogil:
        # The bracketing inside a fragment is no part of its rule.
        if not (cut or inner.cut):
            return True
        if self.state.skips(inner):
            return False
        cdef Rules old = self.state.present(inner)
        cdef Rules new = old if cut and _is_bare(inner) else self.state.proposed(inner, cut)
        cdef bint is_same = new.upper == old.upper and new.lower == old.lower
        cdef bint accepted = is_same or self.state.accepts(new, old)
        if accepted:
            self.state.install(inner, new)
            self.state.settle(old)
        self.state.settle(new)
        return accepted


@cython.final
cdef class SteadyEdgeMove(EdgeMove):
    """Keeps the inner node's flag, and leaves the number of rules to the cut moves."""

    def __cinit__(self):
        self.keeps_flag = True


cdef inline bint _is_bare(Node* inner) noexcept nogil:
    # The inner node, A, B and C are all cut, with no word between them: then the lower rule is
    # X1 X2 on either side of the rotation, and the upper rule is the same too.
    cdef Node* outer = parent(inner)
    cdef Node* a = first_child(inner)
    cdef Node* b = next_sibling(a)
    cdef Node* c = next_sibling(inner) if inner.next_sibling else first_child(outer)
    return ((inner.cut & a.cut & b.cut & c.cut)
            and n_words(a.span) + n_words(b.span) + n_words(c.span) == n_words(outer.span))
