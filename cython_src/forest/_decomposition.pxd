cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t
from libcpp.vector cimport vector

from scfg_sampler.forest._span cimport Span

cdef enum:
    NONE = -1

# How a node's children make it up.
cdef enum:
    PRIME = 0  # one hyperedge, whose tails are the children (none, for a leaf)
    STRAIGHT = 1  # every run of two or more children is a node; the target keeps their order
    INVERTED = 2  # likewise; the target reverses their order


# A node of the normalised decomposition tree. Children are in source order, and none has the
# kind of a STRAIGHT or INVERTED parent. Indices count from the sentence's first node.
cdef struct TreeNode:
    Span span
    int16_t first_child
    int16_t next_sibling
    int16_t n_children
    uint8_t kind


@cython.final
cdef class Decompositions:
    # Sentence i has nodes[offsets[i]:offsets[i + 1]], and among them the root roots[i].
    cdef vector[TreeNode] nodes
    cdef vector[int64_t] offsets
    cdef vector[int16_t] roots
