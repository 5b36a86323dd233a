"""Finds, bottom-up, the fragments of a forest whose rules are in use."""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint32_t, uint64_t

from scfg_sampler.forest._decomposition cimport NONE, PRIME
from scfg_sampler.forest._span cimport Span, n_words, order_by_target, source_width
from scfg_sampler.sampling._rule_hash cimport Text, append
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.block._filter cimport EITHER, MAX_HOLES, SourceFilter
from scfg_sampler.sampling.moves.block._forest cimport (
    MAX_PHRASES, MAX_WIDTH, Choice, BlockForest, Phrase, tails_of,
)
from scfg_sampler.sampling.moves.block._patterns cimport HOLE, Pattern, Patterns, Seam

cdef enum:
    BINARY_LINK = LINK_PARTS + 2


cdef inline uint64_t _source_hash(const Part* left, const Text* gap,
                                  const Part* right) noexcept nogil:
    return (left.hash * <uint64_t>gap.power + <uint64_t>gap.hash) * right.power + right.hash


cdef inline int32_t* _add_link(int32_t* link, int32_t pattern, int edge, int32_t left,
                               int32_t right) noexcept nogil:
    link[LINK_ITEM], link[LINK_EDGE] = pattern, edge
    link[LINK_PARTS], link[LINK_PARTS + 1] = left, right
    return link + BINARY_LINK


@cython.final
cdef class Matches:
    def __init__(self, State state not None, BlockForest forest not None,
                 SourceFilter filter not None):
        self.hasher, self.forest, self.filter = state.hasher, forest, filter
        self.patterns = Patterns(state, filter)

    cdef int find(self) except -1 nogil:
        cdef int phrase
        self.patterns.clear()
        self._latest_item.assign(self._latest_item.size(), 0)
        self.n_items = self._n_link_cells = self._n_extensions = 0
        self._reserve(0)
        for phrase in range(self.forest.n_phrases):
            if self.forest.phrases[phrase].kind == PRIME:
                self._match_prime(phrase, 0, Text(0, 1, 0), 0)
            else:
                self._match_binary(phrase)
            self._list_items(phrase)
            self._list_parts(phrase)
            self.extended[phrase][LEFT] = self.extended[phrase][RIGHT] = Range(NONE, NONE)
        self.patterns.look_up()
        return 0

    cdef int _match_binary(self, int phrase) except -1 nogil:
        cdef const Phrase* whole = &self.forest.phrases[phrase]
        cdef int edge, a, b
        cdef Seam seam
        for edge in range(whole.n_edges):
            a, b = tails_of(whole, edge)[0], tails_of(whole, edge)[1]
            if not (whole.is_site or self.extended[a][LEFT].start == NONE
                    or self.extended[b][RIGHT].start == NONE):
                continue
            seam.left, seam.right = self.forest.phrases[a].span, self.forest.phrases[b].span
            seam.name = whole.kind + (seam.right.source_start << 2) * (
                n_words(seam.left) + n_words(seam.right) < n_words(whole.span)
            )
            if self.extended[a][LEFT].start == NONE:
                self._extend(a, LEFT, &seam)
            if self.extended[b][RIGHT].start == NONE:
                self._extend(b, RIGHT, &seam)
            if whole.is_site:
                self._link_pairs(edge, a, b, &seam)
        return 0

    cdef inline int _link_pairs(self, int edge, int a, int b, const Seam* seam) except -1 nogil:
        cdef int32_t i, j, pattern, hole_a = self.first_item[a], hole_b = self.first_item[b]
        self._reserve(<size_t>BINARY_LINK * (self.first_item[a + 1] - hole_a)
                      * (self.first_item[b + 1] - hole_b))
        cdef int32_t* link = self.links.data() + self._n_link_cells
        cdef const Extension* extensions = self.extensions.data()
        cdef const Part* parts = self._parts.data()
        cdef Text gap = self.hasher.source_words(seam.left.source_end, seam.right.source_start)
        for i in range(self.extended[a][LEFT].start, self.extended[a][LEFT].end):
            link = _add_link(link, extensions[i].pattern, edge, extensions[i].item, hole_b)
        for i in range(self.extended[b][RIGHT].start, self.extended[b][RIGHT].end):
            link = _add_link(link, extensions[i].pattern, edge, hole_a, extensions[i].item)
        if self._part_ends[b][MAX_HOLES] > hole_b + 1:
            for i in range(hole_a + 1, self._part_ends[a][MAX_HOLES - parts[hole_b + 1].n_holes]):
                for j in range(hole_b + 1, self._part_ends[b][MAX_HOLES - parts[i].n_holes]):
                    if self.filter.has(_source_hash(parts + i, &gap, parts + j), EITHER):
                        pattern = self.patterns.join(parts[i].pattern, parts[j].pattern, seam)
                        link = _add_link(link, pattern, edge, parts[i].item, parts[j].item)
        self._n_link_cells = link - self.links.data()
        return 0

    cdef int _extend(self, int phrase, int side, const Seam* seam) except -1 nogil:
        # Two bare holes count as an extension of the left one.
        cdef Text gap = self.hasher.source_words(seam.left.source_end, seam.right.source_start)
        cdef const Part* hole = &self._parts[self.first_item[phrase]]
        cdef const Part* part
        cdef const Part* left
        cdef const Part* right
        cdef int32_t i
        if self.extensions.size() < <size_t>(self._n_extensions + self.n_items):
            self.extensions.resize(2 * (self._n_extensions + self.n_items))
        self.extended[phrase][side].start = self._n_extensions
        for i in range(self.first_item[phrase] + side, self._part_ends[phrase][MAX_HOLES - 1]):
            part = &self._parts[i]
            left, right = part if side == LEFT else hole, hole if side == LEFT else part
            if self.filter.has(_source_hash(left, &gap, right), EITHER):
                self.extensions[self._n_extensions] = Extension(
                    part.item, self.patterns.join(left.pattern, right.pattern, seam)
                )
                self._n_extensions += 1
        self.extended[phrase][side].end = self._n_extensions
        return 0

    cdef int _match_prime(self, int phrase, int n_chosen, Text source, int n_holes) except -1 nogil:
        # Goes on from the parts that are `_chosen` for the first tails, which make up `source`.
        cdef const Phrase* whole = &self.forest.phrases[phrase]
        cdef int start = whole.span.source_start, end = whole.span.source_end
        cdef int32_t i
        if n_chosen > 0:
            append(&source, &self.patterns.all[self._chosen[n_chosen - 1].pattern].source, 0)
            start = self.forest.phrases[whole.tails[n_chosen - 1]].span.source_end
        if n_chosen < whole.arity:
            end = self.forest.phrases[whole.tails[n_chosen]].span.source_start
        cdef Text words = self.hasher.source_words(start, end)
        append(&source, &words, 0)
        if end > whole.span.source_start and not self.filter.has(<uint64_t>source.hash, EITHER):
            return 0
        if n_chosen == whole.arity:
            return self._link_prime(phrase, source)
        cdef int tail = whole.tails[n_chosen]
        for i in range(self.first_item[tail] + (n_holes == MAX_HOLES),
                       self._part_ends[tail][MAX_HOLES - n_holes]):
            self._chosen[n_chosen] = &self._parts[i]
            self._match_prime(phrase, n_chosen + 1, source, n_holes + self._parts[i].n_holes)
        return 0

    cdef int _link_prime(self, int phrase, Text source) except -1 nogil:
        cdef const Phrase* whole = &self.forest.phrases[phrase]
        cdef Pattern* draft = self.patterns.draft()
        cdef const Pattern* part
        cdef Span[MAX_WIDTH] spans
        cdef uint32_t[MAX_WIDTH] order, holes_before
        cdef int i, at = whole.span.target_start
        cdef Text words
        draft.source, draft.target = source, Text(0, 1, 0)
        draft.n_symbols, draft.n_holes = source_width(whole.span), 0
        for i in range(whole.arity):
            spans[i], holes_before[i] = self.forest.phrases[whole.tails[i]].span, draft.n_holes
            part = &self.patterns.all[self._chosen[i].pattern]
            draft.n_symbols += part.n_symbols - source_width(spans[i])
            draft.n_holes += part.n_holes
        order_by_target(spans, whole.arity, order)
        for i in range(whole.arity):
            words = self.hasher.target_words(at, spans[order[i]].target_start)
            append(&draft.target, &words, 0)
            part = &self.patterns.all[self._chosen[order[i]].pattern]
            at = spans[order[i]].target_end
            append(&draft.target, &part.target, holes_before[order[i]])
        words = self.hasher.target_words(at, whole.span.target_end)
        append(&draft.target, &words, 0)

        self._reserve(LINK_PARTS + whole.arity)
        cdef int32_t* link = &self.links[self._n_link_cells]
        self._n_link_cells += LINK_PARTS + whole.arity
        link[LINK_ITEM], link[LINK_EDGE] = self.patterns.keep_draft(), 0
        for i in range(whole.arity):
            link[LINK_PARTS + i] = self._chosen[i].item
        return 0

    cdef inline int _list_items(self, int phrase) except -1 nogil:
        # Until now, the phrase's links have held patterns in place of items. Always writes and
        # then advances or not: the branch could not be predicted.
        if self._parts.size() < self.items.size():
            self._parts.resize(self.items.size())
        if self._latest_item.size() < self.patterns.all.size():
            self._latest_item.resize(self.patterns.all.size())
        cdef int32_t* link = self.links.data() + self.first_link[phrase]
        cdef const int32_t* end = self.links.data() + self._n_link_cells
        cdef int32_t* items = self.items.data()
        cdef int32_t* latest = self._latest_item.data()
        cdef int32_t item, pattern, first = self.n_items, n_items = first + 1
        cdef size_t stride = LINK_PARTS + self.forest.phrases[phrase].arity
        cdef bint is_new
        items[first] = HOLE
        while link != end:
            pattern = link[LINK_ITEM]
            item = latest[pattern]
            is_new = item <= first
            link[LINK_ITEM] = latest[pattern] = max(item, is_new * n_items)
            items[n_items] = pattern
            n_items += is_new
            link += stride
        self.first_item[phrase + 1] = self.n_items = n_items
        self.first_link[phrase + 1] = self._n_link_cells
        return 0

    cdef inline void _list_parts(self, int phrase) noexcept nogil:
        cdef int32_t item, first = self.first_item[phrase], at = first + 1
        cdef int32_t end = self.n_items if self.forest.phrases[phrase].is_site else first + 1
        cdef int n_holes
        self._set_part(first, first)
        for n_holes in range(MAX_HOLES + 1):
            for item in range(first + 1, end):
                if self.patterns.all[self.items[item]].rank == n_holes:
                    self._set_part(at, item)
                    at += 1
            self._part_ends[phrase][n_holes] = at

    cdef inline void _set_part(self, int32_t at, int32_t item) noexcept nogil:
        cdef const Pattern* pattern = &self.patterns.all[self.items[item]]
        cdef Part* part = &self._parts[at]
        part.hash, part.power = <uint64_t>pattern.source.hash, <uint64_t>pattern.source.power
        part.item, part.pattern, part.n_holes = item, self.items[item], pattern.n_holes

    cdef inline int _reserve(self, size_t n_cells) except -1 nogil:
        # Every item is a hole or has a link, so this makes room for the items too.
        n_cells += self._n_link_cells + MAX_PHRASES
        if n_cells > self.links.size():
            self.links.resize(2 * n_cells)
            self.items.resize(2 * n_cells)
        return 0

    cdef int32_t pattern_of(self, int phrase, const Choice* choices) noexcept nogil:
        cdef const Phrase* whole = &self.forest.phrases[phrase]
        cdef int32_t i, item
        if has_items(whole):
            item = self._item_of(phrase, choices)
            return HOLE if item == NONE else self.items[item]
        cdef const int16_t* tails = tails_of(whole, choices[phrase].edge)
        cdef int side = LEFT if choices[tails[RIGHT]].cut else RIGHT, tail = tails[side]
        if choices[tails[1 - side]].cut:
            item = self.first_item[tail] if choices[tail].cut else self._item_of(tail, choices)
            for i in range(self.extended[tail][side].start, self.extended[tail][side].end):
                if self.extensions[i].item == item:
                    return self.extensions[i].pattern
        return HOLE

    cdef int32_t _item_of(self, int phrase, const Choice* choices) noexcept nogil:
        cdef const Phrase* whole = &self.forest.phrases[phrase]
        cdef const int16_t* tails = tails_of(whole, choices[phrase].edge)
        cdef int32_t[MAX_WIDTH] parts
        cdef int32_t i, at = self.first_link[phrase]
        for i in range(whole.arity):
            if choices[tails[i]].cut:
                parts[i] = self.first_item[tails[i]]
            else:
                parts[i] = self._item_of(tails[i], choices)
                if parts[i] == NONE:
                    return NONE
        while at < self.first_link[phrase + 1]:
            i = 0
            while i < whole.arity and self.links[at + LINK_PARTS + i] == parts[i]:
                i += 1
            if i == whole.arity:
                return self.links[at + LINK_ITEM]
            at += LINK_PARTS + whole.arity
        return NONE
