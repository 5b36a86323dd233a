# A max-heap of (score, number), in which the lower number wins a tie. An entry is one integer, so
# that choosing a child takes no branch. That is faster here than the standard library's heap.

from libc.stdint cimport INT64_MIN, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from scfg_sampler.base._machine cimport uint128_t

ctypedef uint128_t Entry


cdef inline Entry make_entry(double score, int32_t number) noexcept nogil:
    cdef int64_t bits
    score += 0.0  # −0 would rank below 0
    memcpy(&bits, &score, sizeof(bits))
    return <Entry><uint64_t>(bits ^ (bits >> 63 | INT64_MIN)) << 64 | <uint32_t>~number


cdef inline double entry_score(Entry entry) noexcept nogil:
    cdef int64_t bits = <int64_t>(entry >> 64)
    cdef double score
    bits ^= ~bits >> 63 | INT64_MIN
    memcpy(&score, &bits, sizeof(bits))
    return score


cdef inline int32_t entry_number(Entry entry) noexcept nogil:
    return ~<int32_t>entry


# Puts `entry` into the hole `at`, or below it.
cdef inline void sift_down(Entry* heap, size_t size, size_t at, Entry entry) noexcept nogil:
    cdef size_t child = 2 * at + 1
    while child < size:
        if child + 1 < size:
            child += heap[child + 1] > heap[child]
        if heap[child] < entry:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = entry


# Puts `entry` into the hole `at`, or above it.
cdef inline void sift_up(Entry* heap, size_t at, Entry entry) noexcept nogil:
    while at and heap[(at - 1) // 2] < entry:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = entry
