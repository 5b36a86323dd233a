"""Cube pruning (Chiang 2007): the best hypotheses of each item of the chart."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t
from libcpp.algorithm cimport sort

from scfg_sampler.translation.decoder._chart cimport Chart, Item, Match
from scfg_sampler.translation.decoder._heap cimport (
    Entry, entry_number, entry_score, make_entry, sift_down, sift_up,
)
from scfg_sampler.translation.decoder._hypergraph cimport Arc, Beam, Hypergraph, Hypothesis
from scfg_sampler.translation.lm._language_model cimport LmState
from scfg_sampler.translation.decoder._productions cimport (
    LANGUAGE_MODEL, Piece, Production, Range,
)

cdef enum:
    UNSCORED = -1
    JOIN_BITS = 14


cdef inline uint64_t _pack(LmState lm_state) noexcept nogil:
    return <uint64_t>lm_state.left << 32 | lm_state.right


cdef inline uint64_t _mix(uint64_t key) noexcept nogil:
    return (key ^ key >> 29) * 0x9E3779B97F4A7C15ULL


cdef inline double _append(CubePruner self, LmState* phrase, LmState next) noexcept nogil:
    if next.left == 0:
        return 0
    if phrase.left == 0:
        phrase[0] = next
        return 0
    # A closed phrase meets the next only by its right state, and an open one is its left n-gram.
    cdef bint is_closed = phrase.left & 1
    cdef uint64_t key = <uint64_t>(phrase.right << 1 | 1 if is_closed else phrase.left) << 32
    key |= next.left
    cdef Join* join = &self.joins[_mix(key) >> (64 - JOIN_BITS)]
    if join.key != key:
        join.key, join.result = key, phrase[0]
        join.score = self.lm.append(&join.result, next)
        join.score -= self.rules.rest_cost(next)
        if not is_closed:
            join.score += self.rules.rest_cost(join.result) - self.rules.rest_cost(phrase[0])
    phrase.left = phrase.left if is_closed else join.result.left
    phrase.right = next.right if next.left & 1 else join.result.right
    return join.score


cdef bint _is_better(const Hypothesis& a, const Hypothesis& b) noexcept nogil:
    return a.score > b.score or (a.score == b.score and a.first_arc < b.first_arc)


@cython.final
cdef class CubePruner:
    def __init__(self, Chart chart not None, double optimism):
        self.chart, self.rules, self.watch = chart, chart.rules, chart.watch
        self.graph, self.lm, self.optimism = Hypergraph(), chart.rules.lm, optimism
        self.lm_weight = self.rules.own_weights[LANGUAGE_MODEL]
        self.joins.resize(1 << JOIN_BITS)

    cdef void start_sentence(self, bint keeps_losers) noexcept nogil:
        self.keeps_losers = keeps_losers
        self.graph.clear()
        self.beams.clear()
        self.by_lm_state.clear()

    cdef int fill_next(self, Limits limits) except -1 nogil:
        cdef const Item* item = &self.chart.items[self.beams.size()]
        cdef Beam beam = Beam(self.graph.hypotheses.size(), self.graph.hypotheses.size())
        cdef int32_t i, number
        cdef double score
        cdef Candidate best
        cdef Entry top
        cdef size_t n_slots = 4
        if not limits.n_pops:
            self.beams.push_back(beam)
            return 0
        while n_slots < 4 * <size_t>limits.n_pops:
            n_slots *= 2
        if self.by_lm_state.size() < n_slots:
            self.by_lm_state.resize(n_slots, -1)
        self._offer_matches(limits)
        while limits.n_pops and self._pop(&top):
            self.watch.tick()
            score, number = entry_score(top), entry_number(top)
            if number >= self.n_matches:
                best = self.candidates[number - self.n_matches]
                if best.axis != UNSCORED:
                    limits.n_pops -= 1
                    self.floor = max(self.floor, score - limits.margin)
                    self._accept(&best, score, beam, n_slots - 1)
                    if limits.n_pops:
                        self._push_neighbours(&best)
                    continue
            if not limits.n_corners:
                continue
            limits.n_corners -= 1
            if number < self.n_matches:
                self._first_corner(item.matches.first + number, &best)
            best.axis = 0
            self._push_scored(best)
            best.axis, best.production = UNSCORED, best.production + 1
            if best.production < best.last_production and limits.n_corners:
                score = self.rules.productions[best.production].score
                self._push(&best, self._corner_score(best.match, score))

        beam.last = self.graph.hypotheses.size()
        cdef Hypothesis* hypotheses = self.graph.hypotheses.data()
        for i in range(beam.first, beam.last):
            hypotheses[i].start, hypotheses[i].end = item.start, item.end
        sort(hypotheses + beam.first, hypotheses + beam.last, _is_better)
        self.beams.push_back(beam)
        return 0

    cdef inline bint _pop(self, Entry* top) noexcept nogil:
        # Whether a candidate is left. Most pops are followed by a push, which fills the top.
        if self.is_top_taken:
            top[0] = self.heap.back()
            self.heap.pop_back()
            if self.heap.size():
                sift_down(self.heap.data(), self.heap.size(), 0, top[0])
        if self.heap.empty():
            return False
        top[0], self.is_top_taken = self.heap[0], True
        return entry_score(top[0]) >= self.floor

    cdef int _offer_matches(self, Limits limits) except -1 nogil:
        cdef const Item* item = &self.chart.items[self.beams.size()]
        cdef const Match* match
        cdef int32_t i
        cdef double score
        self.candidates.clear()
        self.tails.clear()
        self.heap.clear()
        self.floor, self.is_top_taken = -INFINITY, False
        self.n_matches = item.matches.last - item.matches.first
        for i in range(item.matches.first, item.matches.last):
            match = &self.chart.matches[i]
            if match.inside >= item.inside - limits.slack:
                score = self._corner_score(i, self.rules.groups[match.group].estimate)
                if score > -INFINITY:
                    self.heap.push_back(make_entry(score, i - item.matches.first))
        for i in range(<int32_t>self.heap.size() // 2 - 1, -1, -1):
            sift_down(self.heap.data(), self.heap.size(), i, self.heap[i])
        return 0

    cdef inline double _corner_score(self, int32_t match, double score) noexcept nogil:
        # From a production's score. A tail with no hypothesis makes it −∞.
        cdef const Match* own = &self.chart.matches[match]
        cdef const Beam* beam
        cdef int32_t i
        for i in range(own.first_tail, own.first_tail + own.n_tails):
            beam = &self.beams[self.chart.tails[i]]
            if beam.first == beam.last:
                return -INFINITY
            score += self.graph.hypotheses[beam.first].score + self.optimism
        return score

    cdef int _first_corner(self, int32_t match, Candidate* corner) except -1 nogil:
        cdef const Match* own = &self.chart.matches[match]
        cdef const Range* productions = self.rules.productions_of(own.group)
        cdef int32_t i
        corner.match, corner.first_tail = match, self.tails.size()
        corner.production, corner.last_production = productions.first, productions.last
        for i in range(own.first_tail, own.first_tail + own.n_tails):
            self.tails.push_back(self.beams[self.chart.tails[i]].first)
        return 0

    cdef inline int _push(self, const Candidate* candidate, double score) except -1 nogil:
        if score < self.floor:
            return 0
        cdef Entry entry = make_entry(score, self.n_matches + self.candidates.size())
        if self.is_top_taken:
            self.is_top_taken = False
            sift_down(self.heap.data(), self.heap.size(), 0, entry)
        else:
            self.heap.push_back(entry)
            sift_up(self.heap.data(), self.heap.size() - 1, entry)
        self.candidates.push_back(candidate[0])
        return 0

    cdef int _push_scored(self, Candidate candidate) except -1 nogil:
        cdef const Production* production = &self.rules.productions[candidate.production]
        cdef const Piece* piece = &self.rules.pieces[production.first_piece]
        cdef const Hypothesis* tail
        cdef double score = production.score, lm_score = 0
        candidate.lm_state = piece.words
        while piece.tail >= 0:
            tail = &self.graph.hypotheses[self.tails[candidate.first_tail + piece.tail]]
            score += tail.score
            lm_score += _append(self, &candidate.lm_state, tail.lm_state)
            piece += 1
            lm_score += _append(self, &candidate.lm_state, piece.words)
        return self._push(&candidate, score + self.lm_weight * lm_score)

    cdef int _push_neighbours(self, const Candidate* best) except -1 nogil:
        cdef const Match* match = &self.chart.matches[best.match]
        cdef const int32_t* items = self.chart.tails.data() + match.first_tail
        cdef Candidate step = best[0]
        cdef int i, axis
        for axis in range(best.axis, match.n_tails):
            if self.tails[best.first_tail + axis] + 1 < self.beams[items[axis]].last:
                step.axis, step.first_tail = axis, self.tails.size()
                for i in range(match.n_tails):
                    self.tails.push_back(self.tails[best.first_tail + i] + (i == axis))
                self._push_scored(step)
        return 0

    cdef int _accept(self, const Candidate* candidate, double score, Beam beam,
                     size_t mask) except -1 nogil:
        cdef uint64_t key = _pack(candidate.lm_state)
        cdef size_t at = _mix(key) >> 32 & mask
        while (self.by_lm_state[at] >= beam.first
               and _pack(self.graph.hypotheses[self.by_lm_state[at]].lm_state) != key):
            at = (at + 1) & mask
        cdef int32_t i, arc_id = self.graph.arcs.size()
        cdef Arc arc = Arc(score, candidate.production, self.graph.tails.size(),
                           self.chart.matches[candidate.match].n_tails, -1)
        cdef Hypothesis* hypothesis
        if self.by_lm_state[at] < beam.first:
            self.by_lm_state[at] = self.graph.hypotheses.size()
            self.graph.hypotheses.push_back(Hypothesis(score, candidate.lm_state, arc_id, 0, 0))
        else:
            hypothesis = &self.graph.hypotheses[self.by_lm_state[at]]
            if score > hypothesis.score:
                arc.next = hypothesis.first_arc
                hypothesis.score, hypothesis.first_arc = score, arc_id
            elif self.keeps_losers:
                arc.next = self.graph.arcs[hypothesis.first_arc].next
                self.graph.arcs[hypothesis.first_arc].next = arc_id
            else:
                return 0
        self.graph.arcs.push_back(arc)
        for i in range(arc.n_tails):
            self.graph.tails.push_back(self.tails[candidate.first_tail + i])
        return 0
