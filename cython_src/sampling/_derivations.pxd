cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.forest._span cimport Span, source_width, target_width
from scfg_sampler.sampling._node cimport Node


@cython.final
cdef class Derivations:
    # Sentence i has nodes[roots[i]:roots[i + 1]], its root first. Rotations move only binary
    # nodes, so leaves stay in corpus order.
    cdef Node* nodes
    cdef vector[int32_t] roots
    cdef readonly int32_t n_nodes
    cdef readonly int32_t n_sentences
    cdef int max_span
    cdef int max_holes  # of any fragment
    cdef vector[Node*] _stack

    # Renews the fragment links under a cut node, after its bracketing or its cuts have changed.
    cdef void relink(self, Node* root) noexcept nogil
    # ((A B) C) to (A (B C)) if `inner` is the left child of its parent, else the reverse.
    # `inner` stays the inner node, and keeps its cut flag and its fragment links.
    cdef void rotate(self, Node* inner) noexcept nogil
    # Writes the holes of the fragment above `node` as they are if `node` is uncut.
    cdef int list_merged_holes(self, Node* node, Span* spans) noexcept nogil

    cdef inline bint fits(self, Span span) noexcept nogil:
        return max(source_width(span), target_width(span)) <= self.max_span
