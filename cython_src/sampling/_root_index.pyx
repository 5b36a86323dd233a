"""The root-only index: for each rule in use, the nodes at which it is rooted.

Roots lie in an array and not a linked list, so that a search can prefetch them.
"""

from libc.stdint cimport INT32_MAX, int32_t, int64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from scfg_sampler.sampling._node cimport Node


cdef int add_root(Roots* roots, Node* nodes, int32_t node) except -1 nogil:
    if roots.size == max(roots.heap_capacity, <int32_t>N_INLINE):
        _grow(roots)
    root_nodes(roots)[roots.size] = node
    nodes[node].place = roots.size
    roots.size += 1
    return 0


cdef void remove_root(Roots* roots, Node* nodes, int32_t node) noexcept nogil:
    roots.size -= 1
    cdef int32_t last = root_nodes(roots)[roots.size]
    root_nodes(roots)[nodes[node].place] = last
    nodes[last].place = nodes[node].place


cdef void clear_roots(Roots* roots) noexcept nogil:
    if roots.heap_capacity:
        free(roots.storage.heap_nodes)
    roots.size = roots.heap_capacity = 0


cdef int _grow(Roots* roots) except -1 nogil:
    cdef int32_t size = roots.size, capacity = min(2 * <int64_t>roots.size, INT32_MAX)
    cdef int32_t* grown = <int32_t*>malloc(capacity * sizeof(int32_t))
    if grown == NULL:
        with gil:
            raise MemoryError("cannot grow the root index")
    memcpy(grown, root_nodes(roots), size * sizeof(int32_t))
    clear_roots(roots)
    roots.size, roots.heap_capacity, roots.storage.heap_nodes = size, capacity, grown
    return 0
