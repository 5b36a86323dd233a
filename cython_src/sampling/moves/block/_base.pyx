"""The inside pass over all fragments, each weighed as a new rule.

A new rule's weight is its words' times a function of its length. The words are left out, since
every derivation has them all. The function does not factorise, so a geometric one stands in for
it: a line through its logarithm. That is concave, so each phrase takes the line with the least sum.
"""

cimport cython
from libc.math cimport exp, ldexp
from libc.stdint cimport int16_t

from scfg_sampler.base._random cimport bitgen_t, uniform
from scfg_sampler.forest._decomposition cimport PRIME
from scfg_sampler.forest._span cimport Span, n_words
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._rule_hash cimport FRACTION_BITS
from scfg_sampler.sampling.models._model cimport Model, log_of
from scfg_sampler.sampling.moves.block._forest cimport (
    MAX_WIDTH, Choice, BlockForest, Phrase, tails_of,
)

# The two lengths at which each line is right.
cdef int[N_LINES] SHORTER = [2, 5, 9]
cdef int[N_LINES] LONGER = [4, 8, 13]


cdef double _log_new(Model model, int length, double log_unigram) noexcept nogil:
    cdef Rule rule
    rule.count, rule.length = 0, length
    rule.log_unigram = <long long>ldexp(log_unigram, FRACTION_BITS)
    return log_of(model.probability(&rule))


cdef inline void _add_product(Transfer* total, Transfer a, Transfer b) noexcept nogil:
    cdef int before, last
    for before in range(2):
        for last in range(2):
            total.at[before][last] += (
                a.at[before][0] * b.at[0][last] + a.at[before][1] * b.at[1][last]
            )


cdef inline Transfer _with_words(Transfer piece, double weight, bint in_source) noexcept nogil:
    cdef int before
    for before in range(2):
        piece.at[before][0] = (piece.at[before][0] + in_source * piece.at[before][1]) * weight
        piece.at[before][1] *= (not in_source) * weight
    return piece


@cython.final
cdef class BaseChart:
    def __init__(self, BlockForest forest not None):
        self.forest = forest

    cdef void fit(self, Model model) noexcept nogil:
        cdef int k, i, shorter, longer
        cdef double start, slope
        cdef Line* line
        self.word_weight = ldexp(_log_new(model, 2, 1) - _log_new(model, 2, 0), -FRACTION_BITS)
        for k in range(N_LINES):
            longer = min(LONGER[k], <int>model.n_by_length.size() - 1)
            shorter = min(SHORTER[k], longer - 1)
            start = model.beta * _log_new(model, shorter, 0)
            slope = (model.beta * _log_new(model, longer, 0) - start) / (longer - shorter)
            line = &self.lines[k]
            line.scale, line.ratio, line.powers[0] = exp(start - shorter * slope), exp(slope), 1
            for i in range(1, N_POWERS):
                line.powers[i] = line.powers[i - 1] * line.ratio

    cdef double open(self, int index) noexcept nogil:
        cdef const Phrase* phrase = &self.forest.phrases[index]
        cdef Transfer* pieces = self.pieces[index]
        cdef const Transfer* lefts
        cdef const Transfer* rights
        cdef const int16_t* tails
        cdef double[2 * MAX_WIDTH + 2] sums
        cdef int k, edge, before, last, n_terminals
        cdef Span a, b
        cdef double total, least = 0
        for k in range(N_LINES):
            for before in range(2):
                for last in range(2):
                    pieces[k].at[before][last] = 0
                    if phrase.kind == PRIME:
                        pieces[k].at[before][last] = self._forward(phrase, 0, k, before, last, sums)
        if phrase.kind != PRIME:
            for edge in range(phrase.n_edges):
                tails = tails_of(phrase, edge)
                a, b = self.forest.phrases[tails[0]].span, self.forest.phrases[tails[1]].span
                n_terminals = n_words(phrase.span) - n_words(a) - n_words(b)
                lefts, rights = self.pieces[tails[0]], self.pieces[tails[1]]
                if n_terminals == 0:
                    for k in range(N_LINES):
                        _add_product(&pieces[k], lefts[k], rights[k])
                    continue
                for k in range(N_LINES):
                    _add_product(&pieces[k], _with_words(
                        lefts[k], power(&self.lines[k], n_terminals), a.source_end < b.source_start
                    ), rights[k])
        for k in range(N_LINES):
            total = pieces[k].at[1][0] + pieces[k].at[1][1] * self.lines[k].ratio
            total *= self.lines[k].scale
            if k == 0 or total < least:
                least, self.line_of[index] = total, k
        for last in range(2):
            self.ends[index][last] = pieces[self.line_of[index]].at[1][last]
        return least

    cdef void close(self, int phrase, double inside) noexcept nogil:
        cdef Transfer* piece
        cdef int k
        self.inside[phrase] = inside
        for k in range(N_LINES):
            piece = &self.pieces[phrase][k]
            if not self.forest.phrases[phrase].is_site:
                piece.at[0][0] = piece.at[0][1] = piece.at[1][0] = piece.at[1][1] = 0
            piece.at[0][1] += inside
            piece.at[1][1] += inside * self.lines[k].ratio

    cdef inline double _forward(self, const Phrase* phrase, int edge, int line, int before,
                                int last, double* sums) noexcept nogil:
        # One entry of a hyperedge's matrix. sums[2i:2i + 2] get the sums up to the end of the
        # tail before the ith, by whether they end open.
        cdef const int16_t* tails = tails_of(phrase, edge)
        cdef const Transfer* piece
        cdef int i, at = phrase.span.source_start, n_terminals = n_words(phrase.span)
        cdef double shut = 1 - before, open_ = before
        cdef Span span
        for i in range(phrase.arity):
            sums[2 * i], sums[2 * i + 1] = shut, open_
            span, piece = self.forest.phrases[tails[i]].span, &self.pieces[tails[i]][line]
            if at < span.source_start:
                shut, open_ = shut + open_, 0
            shut, open_ = (shut * piece.at[0][0] + open_ * piece.at[1][0],
                           shut * piece.at[0][1] + open_ * piece.at[1][1])
            at = span.source_end
            n_terminals -= n_words(span)
        sums[2 * phrase.arity], sums[2 * phrase.arity + 1] = shut, open_
        if at < phrase.span.source_end:
            shut, open_ = shut + open_, 0
        return (open_ if last else shut) * power(&self.lines[line], n_terminals)

    cdef void draw(self, int phrase, Choice* choices, bitgen_t* rng) noexcept nogil:
        cdef int line = self.line_of[phrase]
        cdef const double* ends = self.ends[phrase]
        cdef bint last = _is_second(ends[0], ends[1] * self.lines[line].ratio, rng)
        self._draw_piece(phrase, line, True, last, uniform(rng) * ends[last], choices, rng)

    cdef void _draw_piece(self, int index, int line, int before, int last, double rest,
                          Choice* choices, bitgen_t* rng) noexcept nogil:
        # `rest` is uniform up to the phrase's sum as an uncut piece. Tails are drawn backwards.
        cdef const Phrase* phrase = &self.forest.phrases[index]
        cdef double[2 * MAX_WIDTH + 2] sums
        cdef int i, tail, edge = 0, at = phrase.span.source_end
        for edge in range(phrase.n_edges):
            rest -= self._forward(phrase, edge, line, before, last, sums)
            if rest < 0:
                break
        choices[index].edge = edge
        cdef const Transfer* piece
        cdef Span span
        cdef bint has_gap
        for i in range(phrase.arity - 1, -1, -1):
            tail = tails_of(phrase, edge)[i]
            span, piece = self.forest.phrases[tail].span, &self.pieces[tail][line]
            if span.source_end < at:
                last = _is_second(sums[2 * i + 2], sums[2 * i + 3], rng)
            at = span.source_start
            if i == 0:
                has_gap = phrase.span.source_start < at
            else:
                has_gap = self.forest.phrases[tails_of(phrase, edge)[i - 1]].span.source_end < at
            before = not has_gap and _is_second(
                sums[2 * i] * piece.at[0][last], sums[2 * i + 1] * piece.at[1][last], rng
            )
            rest = uniform(rng) * piece.at[before][last]
            rest -= last * self.inside[tail] * self.lines[line].powers[before]
            choices[tail].cut = rest < 0 or not self.forest.phrases[tail].is_site
            if not choices[tail].cut:
                self._draw_piece(tail, line, before, last, rest, choices, rng)
            last = before


cdef inline bint _is_second(double first, double second, bitgen_t* rng) noexcept nogil:
    return uniform(rng) * (first + second) < second
