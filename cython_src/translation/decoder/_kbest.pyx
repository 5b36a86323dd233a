"""Lazy k-best lists (Huang and Chiang 2005), with or without repeated translations."""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.algorithm cimport pop_heap, push_heap
from libcpp.utility cimport pair

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.translation.decoder._hypergraph cimport Arc, Hypergraph
from scfg_sampler.translation.decoder._productions cimport COPY_RULE, Productions
from scfg_sampler.translation.decoder._watch cimport Watch

cdef uint64_t PRIME = (1ULL << 61) - 1
cdef uint64_t BASE = 0x16E8FEB86659FD93ULL
# The target side of the glue rule; its first symbol is that of the start and goal rules.
cdef int32_t[2] TAILS_IN_ORDER = [-1, -2]


cdef inline uint64_t _multiply_add(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    cdef uint128_t product = <uint128_t>a * b + c
    cdef uint64_t folded = (<uint64_t>product & PRIME) + <uint64_t>(product >> 61)
    return folded - PRIME if folded >= PRIME else folded


@cython.final
cdef class KBestLister:
    def __init__(self, Hypergraph graph not None, Productions rules not None, Watch watch not None):
        self.graph, self.rules, self.watch = graph, rules, watch

    cdef int start_sentence(self, const int32_t* copies, bint unique) except -1 nogil:
        self.copies, self.unique = copies, unique
        self.derivations.clear()
        self.ranks.clear()
        self.listings.clear()
        self.listing_of.clear()
        self.listing_of.resize(self.graph.hypotheses.size(), -1)
        return 0

    cdef Listing* _listing(self, int32_t hypothesis) except NULL nogil:
        if self.listing_of[hypothesis] >= 0:
            return &self.listings[self.listing_of[hypothesis]]
        self.listing_of[hypothesis] = self.listings.size()
        self.listings.resize(self.listings.size() + 1)
        cdef Listing* listing = &self.listings.back()
        cdef int32_t arc = self.graph.hypotheses[hypothesis].first_arc
        listing.last_popped = -1
        while arc >= 0:
            self._push(listing, self.graph.arcs[arc].score, arc, self.ranks.size(), 0)
            self.ranks.resize(self.ranks.size() + self.graph.arcs[arc].n_tails)
            arc = self.graph.arcs[arc].next
        return listing

    cdef int _push(self, Listing* listing, double score, int32_t arc, int32_t first_rank,
                   int32_t axis) except -1 nogil:
        self.watch.tick()
        # Among equal scores the earlier comes first, so the best is the same for every k.
        listing.frontier.push_back(pair[double, int32_t](score, ~<int32_t>self.derivations.size()))
        push_heap(listing.frontier.begin(), listing.frontier.end())
        self.derivations.push_back(Ranked(score, arc, first_rank, axis, 0, 1))
        return 0

    cdef int32_t find(self, int32_t hypothesis, size_t rank) except -2 nogil:
        cdef Listing* listing = self._listing(hypothesis)
        self.watch.tick()
        while listing.found.size() <= rank:
            if listing.last_popped >= 0:
                self._push_successors(listing)
            if listing.frontier.empty():
                return -1
            pop_heap(listing.frontier.begin(), listing.frontier.end())
            listing.last_popped = ~listing.frontier.back().second
            listing.frontier.pop_back()
            if self.unique:
                self._hash_text(hypothesis, listing.last_popped)
                if not listing.texts.insert(self.derivations[listing.last_popped].text_hash).second:
                    continue
            listing.found.push_back(listing.last_popped)
        return listing.found[rank]

    cdef int _push_successors(self, Listing* listing) except -1 nogil:
        cdef Ranked last = self.derivations[listing.last_popped]
        cdef Arc arc = self.graph.arcs[last.arc]
        cdef int32_t i, axis, tail, rank, before, after
        cdef double loss
        listing.last_popped = -1
        for axis in range(last.axis, arc.n_tails):
            tail, rank = self.graph.tails[arc.first_tail + axis], self.ranks[last.first_rank + axis]
            after = self.find(tail, rank + 1)
            if after >= 0:
                before = self.find(tail, rank)
                loss = self.derivations[before].score - self.derivations[after].score
                self._push(listing, last.score - loss, last.arc, self.ranks.size(), axis)
                for i in range(arc.n_tails):
                    self.ranks.push_back(self.ranks[last.first_rank + i] + (i == axis))
        return 0

    cdef int _target(self, int32_t hypothesis, int32_t arc, const int32_t** out) noexcept nogil:
        # Points `out` at the symbols of the arc's target side, and returns their number.
        cdef int32_t rule = self.rules.productions[self.graph.arcs[arc].production].rule
        if rule >= 0:
            out[0] = self.rules.targets.row(self.rules.entries[rule, 1])
            return self.rules.targets.size(self.rules.entries[rule, 1])
        if rule == COPY_RULE:
            out[0] = self.copies + self.graph.hypotheses[hypothesis].start
            return 1
        out[0] = TAILS_IN_ORDER
        return self.graph.arcs[arc].n_tails

    cdef int _hash_text(self, int32_t hypothesis, int32_t derivation) except -1 nogil:
        cdef Ranked part, whole = self.derivations[derivation]
        cdef const int32_t* tails = self.graph.tails.data() + self.graph.arcs[whole.arc].first_tail
        cdef const int32_t* symbols = NULL
        cdef int32_t i, found
        for i in range(self._target(hypothesis, whole.arc, &symbols)):
            if symbols[i] >= 0:
                part.text_hash, part.text_shift = symbols[i] + 1, BASE
            else:
                found = self.find(tails[~symbols[i]], self.ranks[whole.first_rank + ~symbols[i]])
                part = self.derivations[found]
            whole.text_hash = _multiply_add(whole.text_hash, part.text_shift, part.text_hash)
            whole.text_shift = _multiply_add(whole.text_shift, part.text_shift, 0)
        self.derivations[derivation] = whole
        return 0

    cdef int spell(self, int32_t hypothesis, size_t rank) except -1 nogil:
        cdef int32_t i, found = self.find(hypothesis, rank)
        cdef Ranked whole = self.derivations[found]
        cdef Arc arc = self.graph.arcs[whole.arc]
        cdef const int32_t* symbols = NULL
        self.steps.push_back(self.rules.productions[arc.production].rule)
        self.steps.push_back(self.graph.hypotheses[hypothesis].start)
        self.steps.push_back(self.graph.hypotheses[hypothesis].end)
        self.steps.push_back(arc.n_tails)
        for i in range(self._target(hypothesis, whole.arc, &symbols)):
            if symbols[i] >= 0:
                self.words.push_back(symbols[i])
            else:
                self.spell(self.graph.tails[arc.first_tail + ~symbols[i]],
                           self.ranks[whole.first_rank + ~symbols[i]])
        return 0
