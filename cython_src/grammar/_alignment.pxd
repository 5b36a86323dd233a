cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

cdef enum:
    MAX_SLACK = 3  # unaligned words that the edge of a loose phrase may take in


# The words that some words are linked to lie in [start, end). With no links, end is 0.
cdef struct Reach:
    int start
    int end


# By position, and one past the end: the links of the words before it.
ctypedef vector[int] Degrees


# The unaligned words that follow `edge`, up to `limit` and at most MAX_SLACK.
cdef inline int slack_after(const Degrees& links, int edge, int limit) noexcept nogil:
    cdef int n = 0
    while n < MAX_SLACK and edge + n < limit and links[edge + n + 1] == links[edge]:
        n += 1
    return n


cdef inline int slack_before(const Degrees& links, int edge, int limit) noexcept nogil:
    cdef int n = 0
    while n < MAX_SLACK and edge - n > limit and links[edge - n - 1] == links[edge]:
        n += 1
    return n


cdef inline void extend(Reach* reach, Reach other) noexcept nogil:
    reach.start, reach.end = min(reach.start, other.start), max(reach.end, other.end)


@cython.final
cdef class Alignment:
    cdef int n_source, n_target
    cdef Degrees source_links, target_links
    cdef vector[Reach] reaches  # by source position

    cdef int load(self, int n_source, int n_target, const int32_t* links,
                  int n_links) except -1 nogil

    # Whether the source words from `start` to `end`, whose reach is given, make a phrase pair with
    # it: they have a link, and no link leaves.
    cdef inline bint is_phrase(self, int start, int end, Reach reach) noexcept nogil:
        return reach.end and (self.source_links[end] - self.source_links[start]
                              == self.target_links[reach.end] - self.target_links[reach.start])
