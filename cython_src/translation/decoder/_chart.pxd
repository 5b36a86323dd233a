cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._cube cimport CubePruner
from scfg_sampler.translation.decoder._hypergraph cimport Beam, Hypergraph
from scfg_sampler.translation.decoder._productions cimport Group, Productions
from scfg_sampler.translation.decoder._rule_trie cimport RuleTrie
from scfg_sampler.translation.decoder._watch cimport Watch


# Rules whose source side matches a span, over the beams tails[first_tail:first_tail + n_tails].
cdef struct Match:
    Group group
    int32_t first_tail
    int32_t n_tails


@cython.final
cdef class Chart:
    cdef Hypergraph graph
    cdef Productions rules
    cdef RuleTrie trie
    cdef CubePruner pruner
    cdef Watch watch
    cdef int span_limit
    cdef const int32_t[::1] label_ranks  # a unary rule applies only if its head ranks higher
    cdef int32_t copy_label

    cdef const int32_t* words
    cdef int n_words, max_width
    cdef vector[vector[Beam]] cells  # the span [i, j) is at i·max_width + j − i − 1
    # For the start in hand: the matches by width − 1, their tails, and the match being extended.
    cdef vector[vector[Match]] matches
    cdef vector[Beam] tails, path

    # The goal's hypothesis, for a sentence of one or more words, given as ids of the grammar's
    # source (-1 if it has none) and as target ids for copying.
    cdef int32_t parse(self, const int32_t* words, const int32_t* copies, int n_words,
                       bint keeps_losers) except -1 nogil
    cdef int _record(self, int32_t node, int width) except -1 nogil
    cdef int _extend(self, int32_t node, int start, int end) except -1 nogil
    cdef int _fill_cell(self, int start, int end) except -1 nogil
    cdef int32_t _glue(self) except -1 nogil

    cdef inline vector[Beam]* _cell(self, int start, int end) noexcept nogil:
        return &self.cells[start * self.max_width + end - start - 1]
