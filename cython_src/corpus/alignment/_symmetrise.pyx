"""Grow-diag-final-and (Koehn et al. 2005), with the order of visits that fast_align's atools has.

The heuristic passes over the union of the two directions, in order, until a pass adds nothing.
Here a link is queued when a neighbour is taken, for the first visit that would come to it. The
result is the same, and a sentence costs one sort however many passes it would take.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.algorithm cimport lower_bound
from libcpp.queue cimport priority_queue
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences, copy_array
from scfg_sampler.corpus._links cimport link_source, link_target, make_link

import numpy as np

cdef enum:
    FORWARD = 1
    REVERSE = 2
    TAKEN = 4
    QUEUED = 8


@cython.final
cdef class _Grower:
    # The union of one pair's links, sorted, and the marks of each.
    cdef vector[int32_t] links
    cdef vector[char] marks
    cdef vector[char] is_source_linked
    cdef vector[char] is_target_linked
    # A visit is its pass above its place in `links`. They are negated, so the earliest is on top.
    cdef priority_queue[int64_t] visits

    cdef int unite(self, const int32_t* forward, const int32_t* forward_end,
                   const int32_t* reverse, const int32_t* reverse_end) except -1 nogil:
        cdef int32_t link
        cdef char mark
        cdef int n_source = 0, n_target = 0
        self.links.clear()
        self.marks.clear()
        while forward != forward_end or reverse != reverse_end:
            if reverse == reverse_end or (forward != forward_end and forward[0] < reverse[0]):
                link = forward[0]
            else:
                link = reverse[0]
            mark = 0
            if forward != forward_end and forward[0] == link:
                mark |= FORWARD
                forward += 1
            if reverse != reverse_end and reverse[0] == link:
                mark |= REVERSE
                reverse += 1
            if link < 0 or (not self.links.empty() and link <= self.links.back()):
                raise ValueError("each pair's links must be packed, sorted and distinct")
            self.links.push_back(link)
            self.marks.push_back(mark)
            n_source = link_source(link) + 1
            n_target = max(n_target, link_target(link) + 1)
        self.is_source_linked.clear()
        self.is_source_linked.resize(n_source, False)
        self.is_target_linked.clear()
        self.is_target_linked.resize(n_target, False)
        return 0

    cdef int grow(self) except -1 nogil:
        cdef int place, n_links = self.links.size()
        cdef int64_t visit
        for place in range(n_links):
            if self.marks[place] == FORWARD | REVERSE:
                self.take(place)
        for place in range(n_links):
            if self.marks[place] & TAKEN:
                self.queue_neighbours(place, -1)
        while not self.visits.empty():
            visit = -self.visits.top()
            self.visits.pop()
            place = <int32_t>visit
            if self.n_unlinked(place):
                self.take(place)
                self.queue_neighbours(place, visit)
        self.finish(FORWARD)
        self.finish(REVERSE)
        return 0

    cdef int queue_neighbours(self, int place, int64_t now) except -1 nogil:
        cdef int i = link_source(self.links[place]), j = link_target(self.links[place])
        cdef int row, other, n_links = self.links.size()
        cdef int64_t visit
        for row in range(max(i - 1, 0), min(i + 2, <int>self.is_source_linked.size())):
            other = lower_bound(self.links.begin(), self.links.end(),
                                make_link(row, max(j - 1, 0))) - self.links.begin()
            while (other < n_links and link_source(self.links[other]) == row
                   and link_target(self.links[other]) <= j + 1):
                if not self.marks[other] & QUEUED and self.n_unlinked(other):
                    self.marks[other] |= QUEUED
                    visit = max(now, 0) >> 32 << 32 | other
                    self.visits.push(-(visit if visit > now else visit + (1LL << 32)))
                other += 1
        return 0

    cdef void finish(self, char direction) noexcept nogil:
        cdef int place
        for place in range(<int>self.links.size()):
            if self.marks[place] & direction and self.n_unlinked(place) == 2:
                self.take(place)

    cdef inline int n_unlinked(self, int place) noexcept nogil:
        cdef int32_t link = self.links[place]
        return (2 - self.is_source_linked[link_source(link)]
                - self.is_target_linked[link_target(link)])

    cdef inline void take(self, int place) noexcept nogil:
        self.marks[place] |= TAKEN
        self.is_source_linked[link_source(self.links[place])] = True
        self.is_target_linked[link_target(self.links[place])] = True


def grow_diag_final_and(Sequences forward not None, Sequences reverse not None):
    """As `atools -i forward -j reverse` computes it.

    Both hold each pair's links packed, sorted and distinct, with the source position first.
    """
    if forward.n_rows != reverse.n_rows:
        raise ValueError("the two directions must have the same number of sentence pairs")
    cdef _Grower grower = _Grower()
    cdef vector[int32_t] taken
    cdef vector[int64_t] offsets = vector[int64_t](1)
    cdef Py_ssize_t pair
    cdef size_t place
    with nogil:
        for pair in range(forward.n_rows):
            grower.unite(forward.row(pair), forward.row(pair + 1),
                         reverse.row(pair), reverse.row(pair + 1))
            grower.grow()
            for place in range(grower.links.size()):
                if grower.marks[place] & TAKEN:
                    taken.push_back(grower.links[place])
            offsets.push_back(taken.size())
    return Sequences(
        copy_array(taken.data(), taken.size(), np.int32),
        copy_array(offsets.data(), offsets.size(), np.int64),
    )
