"""The rules in use, by key. Candidates that lose are forgotten, so memory follows the grammar."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from scfg_sampler.base._machine cimport allocate, release
from scfg_sampler.sampling._root_index cimport clear_heads
from scfg_sampler.sampling._signature cimport Signature

cdef enum:
    # Most searches are for absent rules, and at this load most of those end at the first slot.
    SLOTS_PER_RULE = 4


@cython.final
cdef class RuleTable:
    def __cinit__(self):
        self.reserve(1)

    def __dealloc__(self):
        cdef int32_t i
        for i in range(self.n_touched):
            clear_heads(&self.rules[i].heads)
        release(self.rules, self.capacity * sizeof(Rule))
        release(self.slots, sizeof(uint64_t) << self.n_bits)

    cdef int reserve(self, size_t n_more) except -1 nogil:
        cdef size_t i, n_needed = self.n_touched - self.n_free + n_more
        if n_needed <= self.capacity:
            return 0
        cdef size_t capacity = 64
        cdef int n_bits = 0
        while capacity < n_needed:
            capacity *= 2
        while <size_t>1 << n_bits < SLOTS_PER_RULE * capacity and n_bits < 32:
            n_bits += 1
        self.free_ids.resize(capacity)

        cdef Rule* rules = <Rule*>allocate(capacity * sizeof(Rule))
        if self.n_touched:
            memcpy(rules, self.rules, self.n_touched * sizeof(Rule))
        release(self.rules, self.capacity * sizeof(Rule))
        self.rules, self.capacity = rules, capacity

        cdef uint64_t* old_slots = self.slots
        cdef size_t n_old = <size_t>1 << self.n_bits if old_slots != NULL else 0
        self.slots = <uint64_t*>allocate(sizeof(uint64_t) << n_bits)
        self.n_bits = n_bits
        for i in range(n_old):
            if old_slots[i]:
                self._insert(old_slots[i])
        release(old_slots, n_old * sizeof(uint64_t))
        return 0

    cdef Rule* fetch(self, const Signature* signature) noexcept nogil:
        cdef uint64_t top_bits = <uint64_t>(signature.key >> 64)
        cdef size_t at = self._home(top_bits), mask = (<size_t>1 << self.n_bits) - 1
        cdef Rule* rule
        while self.slots[at]:
            if (self.slots[at] ^ top_bits) >> 32 == 0:
                rule = &self.rules[<uint32_t>self.slots[at] - 1]
                if rule.key == signature.key:
                    return rule
            at = (at + 1) & mask
        if self.n_free:
            self.n_free -= 1
            rule = &self.rules[self.free_ids[self.n_free]]
        else:
            rule = &self.rules[self.n_touched]
            self.n_touched += 1
        rule.key = signature.key
        rule.log_unigram = signature.log_unigram
        rule.length = signature.length
        rule.status = CANDIDATE
        return rule

    cdef void settle(self, Rule* rule) noexcept nogil:
        if rule.status == (STORED if rule.count else FREE):
            return
        cdef int32_t rule_id = rule - self.rules
        cdef uint64_t entry = <uint64_t>(rule.key >> 96) << 32 | (rule_id + 1)
        if rule.count:
            self._insert(entry)
            rule.status = STORED
            return
        if rule.status == STORED:
            self._erase(entry)
            clear_heads(&rule.heads)
        rule.status = FREE
        self.free_ids[self.n_free] = rule_id
        self.n_free += 1

    cdef void _insert(self, uint64_t entry) noexcept nogil:
        cdef size_t at = self._home(entry), mask = (<size_t>1 << self.n_bits) - 1
        while self.slots[at]:
            at = (at + 1) & mask
        self.slots[at] = entry

    cdef void _erase(self, uint64_t entry) noexcept nogil:
        cdef size_t gap = self._home(entry), mask = (<size_t>1 << self.n_bits) - 1
        while self.slots[gap] != entry:
            gap = (gap + 1) & mask
        # An entry further on moves into the gap unless that would put it before its home.
        cdef size_t at = (gap + 1) & mask
        while self.slots[at]:
            if (at - self._home(self.slots[at])) & mask >= (at - gap) & mask:
                self.slots[gap] = self.slots[at]
                gap = at
            at = (at + 1) & mask
        self.slots[gap] = 0
