"""Cube pruning (Chiang 2007): the best hypotheses of one span and label."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint64_t
from libcpp.algorithm cimport fill, pop_heap, push_heap, sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._hypergraph cimport Arc, Beam, Hypergraph, Hypothesis
from scfg_sampler.translation.lm._language_model cimport LmState
from scfg_sampler.translation.decoder._productions cimport (
    LANGUAGE_MODEL, Group, Piece, Production, Productions,
)
from scfg_sampler.translation.decoder._watch cimport Watch

cdef enum:
    UNSCORED = -1
    JOIN_BITS = 14

# A rule's corner waits in the heap as if joining each tail could gain this much, in log10, and is
# scored only if that reaches the top. Most rules of a large group are then never looked at.
# At 1 the search misses translations that scoring every corner finds; above 2 it only slows down.
cdef double OPTIMISM = 2
# Below this pop limit the corners would take most of the time, so optimism shrinks in proportion.
cdef double FULL_OPTIMISM_POPS = 100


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
    phrase.left = phrase.left if is_closed else join.result.left
    phrase.right = next.right if next.left & 1 else join.result.right
    return join.score


cdef bint _is_better(const Hypothesis& a, const Hypothesis& b) noexcept nogil:
    return a.score > b.score or (a.score == b.score and a.first_arc < b.first_arc)


@cython.final
cdef class CubePruner:
    def __init__(self, Hypergraph graph not None, Productions rules not None,
                 Watch watch not None, int pop_limit):
        self.watch = watch
        self.graph, self.rules, self.lm, self.pop_limit = graph, rules, rules.lm, pop_limit
        self.lm_weight = rules.own_weights[LANGUAGE_MODEL]
        self.optimism = OPTIMISM * min(1, pop_limit / FULL_OPTIMISM_POPS) * fabs(self.lm_weight)
        self.joins.resize(1 << JOIN_BITS)
        self.by_lm_state.resize(4 << (<object>pop_limit).bit_length())

    cdef void start_sentence(self, bint keeps_losers) noexcept nogil:
        self.keeps_losers = keeps_losers
        fill(self.by_lm_state.begin(), self.by_lm_state.end(), -1)

    cdef int add(self, Group group, const Beam* tails, int n_tails) except -1 nogil:
        cdef Candidate corner
        cdef int i
        corner.cube, corner.production = self.cubes.size(), group.first
        corner.first_tail = self.tails.size()
        self.cubes.push_back(Cube(group.last, self.beams.size(), n_tails))
        for i in range(n_tails):
            self.beams.push_back(tails[i])
            self.tails.push_back(tails[i].first)
        return self._push_corner(corner)

    cdef int _push(self, Candidate candidate, double score) except -1 nogil:
        self.watch.tick()
        # Among equal scores the earlier candidate comes first.
        self.heap.push_back(pair[double, int32_t](score, ~<int32_t>self.candidates.size()))
        push_heap(self.heap.begin(), self.heap.end())
        self.candidates.push_back(candidate)
        return 0

    cdef int _push_corner(self, Candidate corner) except -1 nogil:
        cdef double score = self.rules.productions[corner.production].score
        cdef int i
        for i in range(self.cubes[corner.cube].n_tails):
            score += self.graph.hypotheses[self.tails[corner.first_tail + i]].score + self.optimism
        corner.axis = UNSCORED
        return self._push(corner, score)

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
        return self._push(candidate, score + self.lm_weight * lm_score)

    cdef int prune(self, int32_t label, int start, int end, vector[Beam]* out) except -1 nogil:
        cdef Beam beam = Beam(label, self.graph.hypotheses.size(), 0)
        cdef int i, axis, n_pops = 0
        cdef double score
        cdef Candidate best, step
        cdef Cube cube
        while n_pops < self.pop_limit and not self.heap.empty():
            self.watch.tick()
            pop_heap(self.heap.begin(), self.heap.end())
            score, best = self.heap.back().first, self.candidates[~self.heap.back().second]
            self.heap.pop_back()
            cube, step = self.cubes[best.cube], best
            if best.axis == UNSCORED:
                step.axis = 0
                self._push_scored(step)
                step.production += 1
                if step.production < cube.last_production:
                    self._push_corner(step)
                continue
            n_pops += 1
            self._accept(&best, score, beam)
            for axis in range(best.axis, cube.n_tails):
                if self.tails[best.first_tail + axis] + 1 < self.beams[cube.first_tail + axis].last:
                    step.axis, step.first_tail = axis, self.tails.size()
                    for i in range(cube.n_tails):
                        self.tails.push_back(self.tails[best.first_tail + i] + (i == axis))
                    self._push_scored(step)

        beam.last = self.graph.hypotheses.size()
        cdef Hypothesis* hypotheses = self.graph.hypotheses.data()
        for i in range(beam.first, beam.last):
            hypotheses[i].start, hypotheses[i].end = start, end
        sort(hypotheses + beam.first, hypotheses + beam.last, _is_better)
        self.cubes.clear()
        self.beams.clear()
        self.candidates.clear()
        self.tails.clear()
        self.heap.clear()
        out.push_back(beam)
        return 0

    cdef int _accept(self, const Candidate* candidate, double score, Beam beam) except -1 nogil:
        cdef uint64_t key = _pack(candidate.lm_state)
        cdef size_t mask = self.by_lm_state.size() - 1, at = _mix(key) >> 32 & mask
        while (self.by_lm_state[at] >= beam.first
               and _pack(self.graph.hypotheses[self.by_lm_state[at]].lm_state) != key):
            at = (at + 1) & mask
        cdef int32_t i, arc_id = self.graph.arcs.size()
        cdef Arc arc = Arc(score, candidate.production, self.graph.tails.size(),
                           self.cubes[candidate.cube].n_tails, -1)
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
