# A node of a sentence's present bracketing, and the ways to get from one node to another.

from libc.stdint cimport int16_t, int32_t, uint8_t

from scfg_sampler.forest._span cimport Span


# Half a cache line. A link is the distance to another node of the sentence, or 0 if there is none.
cdef struct Node:
    Span span
    # The bracketing. Children are in source order; STRAIGHT and INVERTED nodes have two.
    int16_t parent
    int16_t first_child
    int16_t next_sibling
    # The fragments, as the cuts define them. A fragment's holes are the cut nodes that bound it.
    # They form a ring in source order, from the root's first_hole by next_hole back to the root.
    int16_t root  # the nearest cut node above
    int16_t first_hole
    int16_t next_hole
    int32_t rule  # the rule rooted at a cut node, else NONE
    int32_t place  # where a cut node stands among that rule's roots in the root index
    uint8_t kind
    uint8_t cut
    uint8_t is_site  # may be uncut: not the root, and no wider than max_span
    uint8_t n_skips  # for each move made in the fragment rooted here; 0 unless it is very wide


cdef inline Node* parent(Node* node) noexcept nogil:
    return node + node.parent


cdef inline Node* first_child(Node* node) noexcept nogil:
    return node + node.first_child


cdef inline Node* next_sibling(Node* node) noexcept nogil:
    return node + node.next_sibling


cdef inline Node* root_above(Node* node) noexcept nogil:
    return node + node.root


cdef inline Node* first_hole(Node* root) noexcept nogil:
    return root + root.first_hole


cdef inline Node* next_hole(Node* hole) noexcept nogil:
    return hole + hole.next_hole


# The node after `node` in its sentence's top-down order, or NULL.
cdef inline Node* next_node(Node* node) noexcept nogil:
    if node.first_child:
        return first_child(node)
    while not node.next_sibling:
        if not node.parent:
            return NULL
        node = parent(node)
    return next_sibling(node)


cdef inline void set_children(Node* node, Node* left, Node* right) noexcept nogil:
    node.first_child = left - node
    left.parent, left.next_sibling = node - left, right - left
    right.parent, right.next_sibling = node - right, 0


# Writes the spans of a fragment's holes, and returns how many there are.
cdef inline int list_holes(Node* root, Span* spans) noexcept nogil:
    cdef Node* hole = first_hole(root)
    cdef int n_holes = 0
    while hole != root:
        spans[n_holes] = hole.span
        n_holes += 1
        hole = next_hole(hole)
    return n_holes
