"""The edge move: another hyperedge for a binary node, by rotation."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from scfg_sampler.base._random cimport random_bits, uniform
from scfg_sampler.forest._decomposition cimport PRIME
from scfg_sampler.forest._span cimport source_width, target_width
from scfg_sampler.sampling._derivations cimport Node
from scfg_sampler.sampling.models._model cimport Rules, value_of
from scfg_sampler.sampling.moves._move cimport Move


@cython.final
cdef class EdgeMove(Move):
    """Proposes ((A B) C) ↔ (A (B C)) with a fresh cut flag on the inner node.

    Fair coins choose the side and the flag, so the proposal is symmetric.
    """

    cdef int apply(self, int32_t node) except -1 nogil:
        cdef Node* nodes = self.state.nodes
        if nodes[node].kind == PRIME:
            return 0
        cdef uint64_t coins = random_bits(self.state.rng)
        cdef int32_t left = nodes[node].first_child
        cdef int32_t inner = left if coins >> 63 else nodes[left].next_sibling
        if nodes[inner].kind != nodes[node].kind:
            return 0
        cdef bint cut = coins >> 62 & 1
        self.state.derivations.rotate(inner)
        if not ((cut or nodes[inner].is_site) and self.accept(node, inner, cut)):
            self.state.derivations.rotate(inner)
        return 0

    cdef int accept(self, int32_t node, int32_t inner, bint cut) except -1 nogil:
        # The bracketing inside a fragment is no part of its rule, nor is that of bare nonterminals.
        if cut == self.state.nodes[inner].cut and (
            not cut or _is_bare(self.state.nodes, node, inner)
        ):
            return True
        cdef int32_t head = self.state.derivations.head_above(inner)
        cdef Rules old = self.state.present(head, inner)
        cdef Rules new = self.state.proposed(head, inner, cut)
        self.state.model.remove_rules(old)
        cdef bint accepted = uniform(self.state.rng) < value_of(self.state.model.odds(new, old))
        self.state.model.add_rules(new if accepted else old)
        if accepted:
            self.state.install(head, inner, new)
            self.state.settle(old)
        self.state.settle(new)
        return accepted


cdef inline bint _is_bare(const Node* nodes, int32_t outer, int32_t inner) noexcept nogil:
    # A, B and C are all cut, with no unaligned word between them.
    cdef const Node* a = &nodes[nodes[inner].first_child]
    cdef const Node* b = &nodes[a.next_sibling]
    cdef const Node* c = &nodes[nodes[outer].first_child]
    if c == &nodes[inner]:
        c = &nodes[c.next_sibling]
    return (a.cut & b.cut & c.cut) and _n_words(a) + _n_words(b) + _n_words(c) == _n_words(
        &nodes[outer])


cdef inline int _n_words(const Node* node) noexcept nogil:
    return source_width(node.span) + target_width(node.span)
