from libc.stdint cimport int32_t

from scfg_sampler.sampling._node cimport Node

cdef enum:
    N_INLINE = 4  # what is left of a rule's cache line; most rules have no more roots

cdef union RootStorage:
    int32_t inline_nodes[N_INLINE]
    int32_t* heap_nodes


# One rule's entry in the root index: the nodes at which it is rooted, in no particular order.
# nodes[roots[i]].place == i. All zeros is an empty entry.
cdef struct Roots:
    int32_t size
    int32_t heap_capacity  # 0 while the nodes lie inline
    RootStorage storage


cdef int add_root(Roots* roots, Node* nodes, int32_t node) except -1 nogil
cdef void remove_root(Roots* roots, Node* nodes, int32_t node) noexcept nogil
cdef void clear_roots(Roots* roots) noexcept nogil


cdef inline int32_t* root_nodes(Roots* roots) noexcept nogil:
    return roots.storage.heap_nodes if roots.heap_capacity else &roots.storage.inline_nodes[0]
