# A link is one int32: the source position above the target position, 16 bits each.
# Integer order is therefore order by source, then target.

from libc.stdint cimport int32_t


cdef inline int32_t make_link(int source, int target) noexcept nogil:
    return source << 16 | target


cdef inline int link_source(int32_t link) noexcept nogil:
    return link >> 16


cdef inline int link_target(int32_t link) noexcept nogil:
    return link & 0xFFFF
