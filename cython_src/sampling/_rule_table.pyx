"""The rules in use, by key. Candidates that lose are forgotten, so memory follows the grammar."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from scfg_sampler.base._machine cimport allocate, release, uint128_t
from scfg_sampler.sampling._root_index cimport clear_roots

cdef enum:
    # Small slots at this load keep the table in cache, which pays more than shorter probes do.
    SLOTS_PER_RULE = 2


@cython.final
cdef class RuleTable:
    def __cinit__(self):
        self.reserve(1)

    def __dealloc__(self):
        cdef int32_t i
        for i in range(self.n_touched):
            clear_roots(&self.rules[i].roots)
        release(self.rules, _n_bytes(self.capacity))

    cdef int reserve(self, size_t n_more) except -1 nogil:
        cdef size_t n_needed = self.n_touched - self.n_free + n_more
        if n_needed <= self.capacity:
            return 0
        cdef size_t capacity = 64
        while capacity < n_needed:
            capacity *= 2
        if capacity > 1 << 30:
            with gil:
                raise MemoryError("a chain holds at most 2^30 distinct rules")
        self.free_ids.resize(capacity)
        cdef Rule* rules = <Rule*>allocate(_n_bytes(capacity))
        if self.n_touched:
            memcpy(rules, self.rules, self.n_touched * sizeof(Rule))
        release(self.rules, _n_bytes(self.capacity))
        self.rules, self.capacity = rules, capacity
        self.slots, self.mask = <uint32_t*>(rules + capacity), SLOTS_PER_RULE * capacity - 1
        cdef int32_t i
        for i in range(self.n_touched):
            if rules[i].status == STORED:
                self._insert(rules + i)
        return 0

    cdef Rule* fetch(self, uint128_t key) noexcept nogil:
        cdef Rule* rule = self.find(key)
        if rule != NULL:
            return rule
        if self.n_free:
            self.n_free -= 1
            rule = &self.rules[self.free_ids[self.n_free]]
        else:
            rule = &self.rules[self.n_touched]
            self.n_touched += 1
        rule.key, rule.status = key, CANDIDATE
        return rule

    cdef void _settle(self, Rule* rule) noexcept nogil:
        if rule.count | rule.unsent:
            self._insert(rule)
            rule.status = STORED
            return
        if rule.status == STORED:
            self._erase(rule)
            clear_roots(&rule.roots)
        rule.status = FREE
        self.free_ids[self.n_free] = rule - self.rules
        self.n_free += 1

    cdef void _insert(self, const Rule* rule) noexcept nogil:
        cdef uint32_t at = self._home(rule.key)
        while self.slots[at]:
            at = (at + 1) & self.mask
        self.slots[at] = self._tag(rule.key) | (rule - self.rules + 1)

    cdef void _erase(self, const Rule* rule) noexcept nogil:
        cdef uint32_t home, mask = self.mask, gap = self._home(rule.key)
        while self.slots[gap] & mask != rule - self.rules + 1:
            gap = (gap + 1) & mask
        # An entry further on moves into the gap unless that would put it before its home.
        cdef uint32_t at = (gap + 1) & mask
        while self.slots[at]:
            home = self._home(self.rules[(self.slots[at] & mask) - 1].key)
            if (at - home) & mask >= (at - gap) & mask:
                self.slots[gap] = self.slots[at]
                gap = at
            at = (at + 1) & mask
        self.slots[gap] = 0


cdef inline size_t _n_bytes(size_t capacity) noexcept nogil:
    return capacity * (sizeof(Rule) + SLOTS_PER_RULE * sizeof(uint32_t))
