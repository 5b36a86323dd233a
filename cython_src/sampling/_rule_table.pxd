cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport prefetch, uint128_t
from scfg_sampler.sampling._root_index cimport Roots

cdef enum:
    FREE = 0
    CANDIDATE = 1  # handed out for scoring, but not yet to be found by its key
    STORED = 2


# One cache line.
cdef struct Rule:
    uint128_t key  # a hash of the source string, the target string and the permutation
    int64_t log_unigram  # Σ ln unigram(w) over the terminals of both sides, in fixed point
    int32_t count  # n_r, which only the model changes
    int32_t unsent  # how much of n_r the other ranks have yet to hear of
    uint16_t length  # terminals on both sides, plus scope
    uint8_t status
    Roots roots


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
    # Linear probing. A slot is 0, or a rule's id + 1 within the mask and bits of its key above it.
    cdef uint32_t* slots
    cdef uint32_t mask

    # Makes room for n_more rules. Only this moves rules, so no move may call it.
    cdef int reserve(self, size_t n_more) except -1 nogil
    # The stored rule with this key, or else a candidate with a count of 0, yet to be measured.
    cdef Rule* fetch(self, uint128_t key) noexcept nogil
    # Stores the rule if it has a count or an unsent change, or else forgets it. May be repeated.
    cdef inline void settle(self, Rule* rule) noexcept nogil:
        if rule.status != (STORED if rule.count | rule.unsent else FREE):
            self._settle(rule)

    # Forgets a candidate that was only scored, and leaves a stored rule even if it has no count.
    cdef inline void release(self, Rule* rule) noexcept nogil:
        if rule.status == CANDIDATE:
            self._settle(rule)

    # The stored rule with this key, or NULL.
    cdef inline Rule* find(self, uint128_t key) noexcept nogil:
        cdef uint32_t at = self._home(key), tag = self._tag(key)
        cdef Rule* rule
        while self.slots[at]:
            if self.slots[at] ^ tag <= self.mask:
                rule = &self.rules[(self.slots[at] ^ tag) - 1]
                if rule.key == key:
                    return rule
            at = (at + 1) & self.mask
        return NULL

    cdef void _settle(self, Rule* rule) noexcept nogil
    cdef void _insert(self, const Rule* rule) noexcept nogil
    cdef void _erase(self, const Rule* rule) noexcept nogil

    cdef inline uint32_t _home(self, uint128_t key) noexcept nogil:
        return <uint32_t>(key >> 96) & self.mask

    cdef inline uint32_t _tag(self, uint128_t key) noexcept nogil:
        return <uint32_t>(key >> 96) & ~self.mask

    # Starts the memory access that `fetch` will need for this key.
    cdef inline void expect(self, uint128_t key) noexcept nogil:
        prefetch(self.slots + self._home(key))

    # Some time after `expect`: starts the next access, to the rule in the key's home slot.
    cdef inline void expect_stored(self, uint128_t key) noexcept nogil:
        self.expect_rule((self.slots[self._home(key)] & self.mask) - 1)

    cdef inline void expect_rule(self, int32_t rule_id) noexcept nogil:
        prefetch(self.rules + max(rule_id, 0))
