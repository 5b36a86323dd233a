"""Gives a number to each pair of strings that matching meets, and finds it among the rules."""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.forest._decomposition cimport NONE
from scfg_sampler.sampling._rule_table cimport CANDIDATE, Rule
from scfg_sampler.sampling._rule_hash cimport Text, append, key_of, nonterminal
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.block._filter cimport (
    MAX_SYMBOLS, PROPER_PART, WHOLE, SourceFilter,
)

cdef enum:
    MIN_SLOTS = 1024


@cython.final
cdef class Patterns:
    def __init__(self, State state not None, SourceFilter filter not None):
        self.hasher, self.table, self.filter = state.hasher, state.table, filter
        self.all.resize(2)
        self.all[HOLE] = Pattern(nonterminal(), nonterminal(), 0, NULL, 1, 1, 1)

    cdef int clear(self) except -1 nogil:
        self.size = 1
        self._slots.resize(MIN_SLOTS)
        memset(self._slots.data(), 0, MIN_SLOTS * sizeof(int32_t))
        memset(self._joined, 0, sizeof(self._joined))
        return 0

    cdef int32_t _join(self, int32_t left, int32_t right, const Seam* seam) except -1 nogil:
        cdef const Pattern* a = &self.all[left]
        cdef const Pattern* b = &self.all[right]
        cdef Pattern* both = self.draft()
        cdef Text gap
        both.source, both.target = a.source, a.target
        both.n_holes = a.n_holes + b.n_holes
        both.n_symbols = a.n_symbols + seam.right.source_start - seam.left.source_end + b.n_symbols
        if seam.left.source_end < seam.right.source_start:
            gap = self.hasher.source_words(seam.left.source_end, seam.right.source_start)
            append(&both.source, &gap, 0)
        append(&both.source, &b.source, 0)
        if seam.left.target_start > seam.right.target_start:
            gap = self.hasher.target_words(seam.right.target_end, seam.left.target_start)
            both.target = Text(0, 1, 0)
            append(&both.target, &b.target, a.n_holes)
            append(&both.target, &gap, 0)
            append(&both.target, &a.target, 0)
            return self.keep_draft()
        if seam.left.target_end < seam.right.target_start:
            gap = self.hasher.target_words(seam.left.target_end, seam.right.target_start)
            append(&both.target, &gap, 0)
        append(&both.target, &b.target, a.n_holes)
        return self.keep_draft()

    cdef int32_t keep_draft(self) except -1 nogil:
        cdef Pattern* draft = self.draft()
        cdef uint128_t key = key_of(&draft.source, &draft.target)
        cdef int32_t* slot = self._slot(key)
        cdef int32_t i
        if slot[0]:
            return slot[0]
        self.table.expect(key)
        slot[0], draft.key = self.size, key
        draft.rule = NULL
        draft.rank = (
            draft.n_holes if self.filter.has(<uint64_t>draft.source.hash, PROPER_PART) else NONE
        )
        self.size += 1
        if <size_t>self.size == self.all.size():
            self.all.resize(2 * self.size)
        if <size_t>(4 * self.size) > self._slots.size():
            self._slots = vector[int32_t](4 * self._slots.size())
            for i in range(1, self.size):
                self._slot(self.all[i].key)[0] = i
        return self.size - 1

    cdef inline int32_t* _slot(self, uint128_t key) noexcept nogil:
        cdef size_t mask = self._slots.size() - 1, at = <size_t>(key >> 96) & mask
        while self._slots[at] and self.all[self._slots[at]].key != key:
            at = (at + 1) & mask
        return &self._slots[at]

    cdef void look_up(self) noexcept nogil:
        # In several passes, so that the misses of the cache overlap.
        cdef int32_t* wanted = self._slots.data()
        cdef int32_t i, n_wanted = 0
        cdef Pattern* patterns = self.all.data()
        cdef Rule* rule
        for i in range(1, self.size):
            self.table.expect_stored(patterns[i].key)
        for i in range(1, self.size):
            wanted[n_wanted] = i
            n_wanted += (self.filter.has(<uint64_t>patterns[i].source.hash, WHOLE)
                         & (patterns[i].n_symbols <= MAX_SYMBOLS))
        for i in range(n_wanted):
            rule = self.table.fetch(patterns[wanted[i]].key)
            if rule.status == CANDIDATE:
                self.table.settle(rule)
            elif rule.count:
                patterns[wanted[i]].rule = rule
