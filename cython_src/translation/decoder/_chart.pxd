cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._productions cimport Productions, Range
from scfg_sampler.translation.decoder._rule_trie cimport RuleTrie
from scfg_sampler.translation.decoder._watch cimport Watch


# A span and a label, or a prefix of the sentence that glue has joined. Its tails come before it.
cdef struct Item:
    double inside  # the best of its matches'
    Range matches
    int32_t label  # or -1 for a prefix
    uint16_t start
    uint16_t end


# A group of rules over the items of their nonterminals.
cdef struct Match:
    # The group's estimate, and the tails' inside scores. So the language model has seen each
    # stretch of words in a rule, and none across a nonterminal.
    double inside
    int32_t group
    int32_t head
    int32_t first_tail  # in Chart.tails, in source order
    int32_t n_tails


# A remembered edge of the trie.
cdef struct Transition:
    uint64_t key
    int32_t node  # or 0 if no rule goes on so
    Range groups  # of the rules that end there


# The forest of a sentence under the source sides of the rules. The last item is the goal.
@cython.final
cdef class Chart:
    cdef vector[Item] items
    cdef vector[Match] matches
    cdef vector[int32_t] tails
    cdef int n_words

    cdef Productions rules
    cdef RuleTrie trie
    cdef Watch watch
    cdef int span_limit, max_width
    cdef double threshold  # a match this far below its item's best is not kept
    cdef const int32_t[::1] label_ranks  # a unary rule applies only if its head ranks higher
    cdef int32_t copy_label
    cdef const int32_t* words
    cdef const int32_t* copies
    cdef vector[Range] cells  # the items of the span [i, j) are at i·max_width + j − i − 1
    cdef vector[Transition] transitions
    # For the start in hand: the matches by width − 1, and the tails of the one being extended.
    cdef vector[vector[Match]] pending
    cdef vector[int32_t] path

    # For a sentence of one or more words, as ids of the grammar's source (-1 if it has none) and
    # as target ids for copying. Then `parse_from` takes each start from the last, and `glue` ends.
    cdef int start_sentence(self, const int32_t* words, const int32_t* copies,
                            int n_words) except -1 nogil
    cdef int parse_from(self, int start) except -1 nogil
    cdef int glue(self) except -1 nogil
    cdef int _follow(self, int32_t node, int32_t symbol, Transition* out) except -1 nogil
    cdef int _advance(self, const Transition* step, int start, int end,
                      double inside) except -1 nogil
    cdef int _fill_cell(self, int start, int end) except -1 nogil
    cdef int _offer(self, int32_t group, const int32_t* tails, int n_tails) except -1 nogil
    cdef int _add_item(self, const vector[Match]& matches, int32_t label, int start,
                       int end) except -1 nogil

    cdef inline Range* _cell(self, int start, int end) noexcept nogil:
        return &self.cells[start * self.max_width + end - start - 1]
