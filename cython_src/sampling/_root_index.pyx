"""The root-only index: for each rule in use, the nodes that head it.

Heads lie in an array and not a linked list, so that a search can prefetch them.
"""

from libc.stdint cimport INT32_MAX, int32_t, int64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from scfg_sampler.sampling._node cimport Node


cdef int add_head(Heads* heads, Node* nodes, int32_t node) except -1 nogil:
    if heads.size == max(heads.heap_capacity, <int32_t>N_INLINE):
        _grow(heads)
    head_nodes(heads)[heads.size] = node
    nodes[node].place = heads.size
    heads.size += 1
    return 0


cdef void remove_head(Heads* heads, Node* nodes, int32_t node) noexcept nogil:
    heads.size -= 1
    cdef int32_t last = head_nodes(heads)[heads.size]
    head_nodes(heads)[nodes[node].place] = last
    nodes[last].place = nodes[node].place


cdef void clear_heads(Heads* heads) noexcept nogil:
    if heads.heap_capacity:
        free(heads.storage.heap_nodes)
    heads.size = heads.heap_capacity = 0


cdef int _grow(Heads* heads) except -1 nogil:
    cdef int32_t size = heads.size, capacity = min(2 * <int64_t>heads.size, INT32_MAX)
    cdef int32_t* grown = <int32_t*>malloc(capacity * sizeof(int32_t))
    if grown == NULL:
        with gil:
            raise MemoryError("cannot grow the root index")
    memcpy(grown, head_nodes(heads), size * sizeof(int32_t))
    clear_heads(heads)
    heads.size, heads.heap_capacity, heads.storage.heap_nodes = size, capacity, grown
    return 0
