"""Finds, bottom-up, every fragment of a forest whose rule is in use."""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint32_t, uint64_t

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.forest._decomposition cimport NONE, PRIME, STRAIGHT
from scfg_sampler.forest._span cimport Span, order_by_target
from scfg_sampler.sampling._rule_table cimport CANDIDATE, Rule
from scfg_sampler.sampling._signature cimport Text, concatenate, key_of, nonterminal, renumber
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.block._filter cimport MAX_HOLES, MAX_SYMBOLS, SourceFilter
from scfg_sampler.sampling.moves.block._forest cimport (
    MAX_WIDTH, Choice, Forest, Phrase, tails_of,
)

cdef enum:
    HOLE = 0  # the pattern of a lone nonterminal
    MIN_SLOTS = 1024


@cython.final
cdef class Matches:
    def __init__(self, State state not None, Forest forest not None, SourceFilter filter not None):
        self.state, self.signer, self.forest, self.filter = state, state.signer, forest, filter
        self.patterns.push_back(Pattern(nonterminal(), nonterminal(), 0, NULL, NONE, 1, 1))

    cdef int find(self) except -1 nogil:
        cdef int phrase, edge
        self.n_patterns, self.n_items, self.n_link_cells = 1, 0, 0
        self._slots.assign(MIN_SLOTS, 0)
        self.first_item[0] = self.first_link[0] = 0
        for phrase in range(self.forest.n_phrases):
            self._make_room()
            self.items[self.n_items] = HOLE
            self.n_items += 1
            if self.forest.phrases[phrase].kind == PRIME:
                self._match_prime(phrase, 0, Text(0, 1, 0), 0, 0)
            else:
                for edge in range(self.forest.phrases[phrase].n_edges):
                    self._match_pairs(phrase, edge)
            self.first_item[phrase + 1] = self.n_items
            self.first_link[phrase + 1] = self.n_link_cells
        self._look_up()
        return 0

    cdef int _match_pairs(self, int phrase, int edge) except -1 nogil:
        cdef const Phrase* head = &self.forest.phrases[phrase]
        cdef const int16_t* tails = tails_of(head, edge)
        cdef Span a = self.forest.phrases[tails[0]].span, b = self.forest.phrases[tails[1]].span
        cdef bint is_straight = head.kind == STRAIGHT, is_whole = not head.is_site
        cdef Text source_gap = self.signer.source_words(a.source_end, b.source_start)
        cdef Text target_gap = self.signer.target_words(
            min(a.target_end, b.target_end), max(a.target_start, b.target_start)
        )
        cdef Text start, target
        cdef const Pattern* left
        cdef const Pattern* right
        cdef int32_t* parts
        cdef int32_t i, j
        cdef int n_symbols
        for i in range(self.first_item[tails[0]], self._end_of_parts(tails[0])):
            start = concatenate(self.patterns[self.items[i]].source, source_gap)
            for j in range(self.first_item[tails[1]], self._end_of_parts(tails[1])):
                left, right = &self.patterns[self.items[i]], &self.patterns[self.items[j]]
                if not self.filter.has(<uint64_t>concatenate(start, right.source).hash, is_whole):
                    continue
                n_symbols = left.n_symbols + b.source_start - a.source_end + right.n_symbols
                if n_symbols > MAX_SYMBOLS or left.n_holes + right.n_holes > MAX_HOLES:
                    continue
                target = renumber(right.target, left.n_holes)
                if is_straight:
                    target = concatenate(concatenate(left.target, target_gap), target)
                else:
                    target = concatenate(concatenate(target, target_gap), left.target)
                parts = self._link(phrase, edge, concatenate(start, right.source), target,
                                   n_symbols, left.n_holes + right.n_holes)
                parts[0], parts[1] = i, j
        return 0

    cdef int _match_prime(self, int phrase, int n_parts, Text source, int n_symbols,
                          int n_holes) except -1 nogil:
        # Goes on from the items in `_parts` for the first n_parts tails, which make up `source`.
        cdef const Phrase* head = &self.forest.phrases[phrase]
        cdef int start = head.span.source_start, end = head.span.source_end
        cdef const Pattern* part
        cdef int32_t* parts
        cdef int32_t i
        if n_parts > 0:
            start = self.forest.phrases[head.tails[n_parts - 1]].span.source_end
        if n_parts < head.arity:
            end = self.forest.phrases[head.tails[n_parts]].span.source_start
        source = concatenate(source, self.signer.source_words(start, end))
        n_symbols += end - start
        if n_symbols > MAX_SYMBOLS or n_holes > MAX_HOLES:
            return 0
        if n_symbols and not self.filter.has(<uint64_t>source.hash, False):
            return 0
        if n_parts == head.arity:
            parts = self._link(phrase, 0, source, self._prime_target(phrase), n_symbols, n_holes)
            for i in range(n_parts):
                parts[i] = self._parts[i]
            return 0
        cdef int tail = head.tails[n_parts]
        for i in range(self.first_item[tail], self._end_of_parts(tail)):
            self._parts[n_parts], part = i, &self.patterns[self.items[i]]
            self._match_prime(phrase, n_parts + 1, concatenate(source, part.source),
                              n_symbols + part.n_symbols, n_holes + part.n_holes)
        return 0

    cdef Text _prime_target(self, int phrase) noexcept nogil:
        cdef const Phrase* head = &self.forest.phrases[phrase]
        cdef Span[MAX_WIDTH] spans
        cdef Text[MAX_WIDTH] texts
        cdef uint32_t[MAX_WIDTH] order
        cdef Text target = Text(0, 1, 0)
        cdef int i, n_holes = 0, at = head.span.target_start
        for i in range(head.arity):
            spans[i] = self.forest.phrases[head.tails[i]].span
            texts[i] = renumber(self.patterns[self.items[self._parts[i]]].target, n_holes)
            n_holes += self.patterns[self.items[self._parts[i]]].n_holes
        order_by_target(spans, head.arity, order)
        for i in range(head.arity):
            target = concatenate(target, self.signer.target_words(at, spans[order[i]].target_start))
            target, at = concatenate(target, texts[order[i]]), spans[order[i]].target_end
        return concatenate(target, self.signer.target_words(at, head.span.target_end))

    cdef inline int32_t* _link(self, int phrase, int edge, Text source, Text target, int n_symbols,
                               int n_holes) except NULL nogil:
        # Adds a link, and its item and pattern if they are new. The caller fills in its parts.
        self._make_room()
        cdef uint128_t key = key_of(source, target)
        cdef int32_t* slot = self._slot(key)
        if slot[0] == 0:
            slot[0] = self.n_patterns
            self.patterns[slot[0]] = Pattern(source, target, key, NULL, NONE, n_symbols, n_holes)
            self.n_patterns += 1
        cdef Pattern* pattern = &self.patterns[slot[0]]
        if pattern.item < self.first_item[phrase]:
            pattern.item, self.items[self.n_items] = self.n_items, slot[0]
            self.n_items += 1
        cdef int32_t* link = &self.links[self.n_link_cells]
        self.n_link_cells += LINK_PARTS + self.forest.phrases[phrase].arity
        link[LINK_ITEM], link[LINK_EDGE] = pattern.item, edge
        return link + LINK_PARTS

    cdef inline int32_t* _slot(self, uint128_t key) noexcept nogil:
        cdef size_t mask = self._slots.size() - 1, at = <size_t>(key >> 96) & mask
        while self._slots[at] and self.patterns[self._slots[at]].key != key:
            at = (at + 1) & mask
        return &self._slots[at]

    cdef inline int _make_room(self) except -1 nogil:
        # For one more of each. There are more cells of links than items, but for the holes.
        cdef int32_t i
        if <size_t>(self.n_link_cells + self.n_items + LINK_PARTS + MAX_WIDTH) > self.links.size():
            self.links.resize(2 * self.links.size() + LINK_PARTS + MAX_WIDTH)
            self.items.resize(self.links.size())
        if <size_t>self.n_patterns == self.patterns.size():
            self.patterns.resize(2 * self.n_patterns)
        if <size_t>(4 * self.n_patterns) > self._slots.size():
            self._slots.assign(4 * self._slots.size(), 0)
            for i in range(1, self.n_patterns):
                self._slot(self.patterns[i].key)[0] = i
        return 0

    cdef void _look_up(self) noexcept nogil:
        # In three passes, so that the misses of the cache overlap.
        cdef int32_t* wanted = self._slots.data()
        cdef int32_t i, n_wanted = 0
        cdef Rule* rule
        for i in range(1, self.n_patterns):
            wanted[n_wanted] = i
            n_wanted += self.filter.has(<uint64_t>self.patterns[i].source.hash, True)
        for i in range(n_wanted):
            self.state.table.expect(self.patterns[wanted[i]].key)
        for i in range(n_wanted):
            self.state.table.expect_stored(self.patterns[wanted[i]].key)
        for i in range(n_wanted):
            rule = self.state.table.fetch(self.patterns[wanted[i]].key)
            if rule.status == CANDIDATE:
                self.state.table.settle(rule)
            elif rule.count:
                self.patterns[wanted[i]].rule = rule

    cdef int32_t item_of(self, int phrase, const Choice* choices) noexcept nogil:
        cdef const Phrase* head = &self.forest.phrases[phrase]
        cdef const int16_t* tails = tails_of(head, choices[phrase].edge)
        cdef int32_t[MAX_WIDTH] parts
        cdef int32_t i, at = self.first_link[phrase]
        for i in range(head.arity):
            if choices[tails[i]].cut:
                parts[i] = self.first_item[tails[i]]
            else:
                parts[i] = self.item_of(tails[i], choices)
                if parts[i] == NONE:
                    return NONE
        while at < self.first_link[phrase + 1]:
            i = 0
            while i < head.arity and self.links[at + LINK_PARTS + i] == parts[i]:
                i += 1
            if i == head.arity:
                return self.links[at + LINK_ITEM]
            at += LINK_PARTS + head.arity
        return NONE
