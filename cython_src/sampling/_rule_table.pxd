cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport prefetch, uint128_t
from scfg_sampler.sampling._root_index cimport Heads
from scfg_sampler.sampling._signature cimport Signature

cdef enum:
    FREE = 0
    CANDIDATE = 1  # handed out for scoring, but not yet to be found by its key
    STORED = 2


# One cache line. The fields that Signature has too mean the same.
cdef struct Rule:
    uint128_t key
    int64_t log_unigram
    int32_t count  # n_r, which only the model changes
    uint16_t length
    uint8_t status
    Heads heads


# Holds the rules in use, and no others. A move gets the rules that it wants to score from `fetch`
# and passes every rule that it fetched or stopped using to `settle`.
@cython.final
cdef class RuleTable:
    # A rule's id is its place in `rules`. Those from n_touched on have never been used.
    cdef Rule* rules
    cdef size_t capacity
    cdef int32_t n_touched
    cdef vector[int32_t] free_ids
    cdef size_t n_free
    # Linear probing. A slot is 0, or the top 32 bits of a key above the rule's id + 1.
    cdef uint64_t* slots
    cdef int n_bits

    # Makes room for n_more rules. Only this moves rules, so no move may call it.
    cdef int reserve(self, size_t n_more) except -1 nogil
    # The stored rule with this signature, or else a new candidate with a count of 0.
    cdef Rule* fetch(self, const Signature* signature) noexcept nogil
    # Stores the rule if its count is above 0, and otherwise forgets it. May be repeated.
    cdef void settle(self, Rule* rule) noexcept nogil
    cdef void _insert(self, uint64_t entry) noexcept nogil
    cdef void _erase(self, uint64_t entry) noexcept nogil

    cdef inline size_t _home(self, uint64_t top_bits) noexcept nogil:
        return top_bits >> (64 - self.n_bits)

    # Starts the memory access that `fetch` will need.
    cdef inline void expect(self, const Signature* signature) noexcept nogil:
        prefetch(self.slots + self._home(<uint64_t>(signature.key >> 64)))
