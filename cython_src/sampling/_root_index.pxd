from libc.stdint cimport int32_t

from scfg_sampler.sampling._node cimport Node

cdef enum:
    N_INLINE = 4  # what is left of a rule's cache line; most rules have no more heads

cdef union HeadStorage:
    int32_t inline_nodes[N_INLINE]
    int32_t* heap_nodes


# One rule's entry in the root index: the nodes that head it, in no particular order.
# nodes[heads[i]].place == i. All zeros is an empty entry.
cdef struct Heads:
    int32_t size
    int32_t heap_capacity  # 0 while the nodes lie inline
    HeadStorage storage


cdef int add_head(Heads* heads, Node* nodes, int32_t node) except -1 nogil
cdef void remove_head(Heads* heads, Node* nodes, int32_t node) noexcept nogil
cdef void clear_heads(Heads* heads) noexcept nogil


cdef inline int32_t* head_nodes(Heads* heads) noexcept nogil:
    return heads.storage.heap_nodes if heads.heap_capacity else &heads.storage.inline_nodes[0]
