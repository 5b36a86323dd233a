# The geometry of phrase pairs, and of a fragment: a phrase pair less its holes.

from libc.stdint cimport uint16_t, uint32_t
from libcpp.algorithm cimport sort


# Ends are exclusive.
cdef struct Span:
    uint16_t source_start
    uint16_t source_end
    uint16_t target_start
    uint16_t target_end


# The smallest span that holds both; `left` comes first in the source.
cdef inline Span join(Span left, Span right) noexcept nogil:
    left.source_end = right.source_end
    left.target_start = min(left.target_start, right.target_start)
    left.target_end = max(left.target_end, right.target_end)
    return left


cdef inline int source_width(Span span) noexcept nogil:
    return span.source_end - span.source_start


cdef inline int target_width(Span span) noexcept nogil:
    return span.target_end - span.target_start


cdef inline int n_words(Span span) noexcept nogil:
    return source_width(span) + target_width(span)


# The source-side places where a nonterminal touches the rule's edge or another nonterminal.
cdef inline int scope(Span span, const Span* holes, int n_holes) noexcept nogil:
    cdef int i, n_places = 0, start = span.source_start
    for i in range(n_holes):
        n_places += holes[i].source_start == start
        start = holes[i].source_end
    return n_places + (start == span.source_end)


# Fills `order` with the numbers of the holes, as they come in the target.
cdef inline void order_by_target(const Span* holes, int n_holes, uint32_t* order) noexcept nogil:
    cdef Py_ssize_t i
    cdef int previous = 0, drops = 0
    for i in range(n_holes):
        order[i] = i
        drops |= holes[i].target_start - previous
        previous = holes[i].target_start
    if drops >= 0:
        return
    for i in range(n_holes):
        order[i] |= <uint32_t>holes[i].target_start << 16
    sort(order, order + n_holes)
    for i in range(n_holes):
        order[i] &= 0xFFFF


cdef inline tuple span_tuple(Span span):
    return span.source_start, span.source_end, span.target_start, span.target_end
