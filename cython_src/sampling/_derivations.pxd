cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from scfg_sampler.forest._span cimport Span, source_width, target_width


# A node of a sentence's present bracketing. STRAIGHT and INVERTED nodes have two children.
# Indices are into Derivations.nodes; children are in source order.
cdef struct Node:
    Span span
    int32_t parent
    int32_t first_child
    int32_t next_sibling
    int32_t rule  # the rule that a cut node heads
    int32_t place  # where a cut node stands among that rule's heads in the root index
    uint8_t kind
    uint8_t cut
    uint8_t is_site  # may be uncut: not the root, and no wider than max_span


@cython.final
cdef class Derivations:
    # Sentence i has nodes[roots[i]:roots[i + 1]], its root first. Rotations move only binary
    # nodes, so leaves stay in corpus order.
    cdef Node* nodes
    cdef vector[int32_t] roots
    cdef readonly int32_t n_nodes
    cdef readonly int32_t n_sentences
    cdef int max_span
    # Filled by find_holes: the cut nodes that bound a fragment, and their spans, in source order.
    cdef vector[int32_t] holes
    cdef vector[Span] hole_spans
    cdef vector[int32_t] _stack

    # Lists the holes of the fragment that `head` heads, or would head if it were cut.
    cdef int find_holes(self, int32_t head) noexcept nogil
    # ((A B) C) to (A (B C)) if `inner` is the left child of its parent, else the reverse.
    # `inner` stays the inner node and keeps its cut flag.
    cdef void rotate(self, int32_t inner) noexcept nogil
    # The node after `node` in its sentence's top-down order, or NONE.
    cdef int32_t next_node(self, int32_t node) noexcept nogil

    # The head of the fragment just above `node`, which is not a root.
    cdef inline int32_t head_above(self, int32_t node) noexcept nogil:
        node = self.nodes[node].parent
        while not self.nodes[node].cut:
            node = self.nodes[node].parent
        return node

    cdef inline bint fits(self, Span span) noexcept nogil:
        return max(source_width(span), target_width(span)) <= self.max_span
