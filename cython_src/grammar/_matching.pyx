"""Finds the source sides that occur in some sentence."""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.grammar._side_trie cimport NONTERMINAL, ROOT, SideTrie

import numpy as np


cdef struct Visits:
    bint is_matched
    # Of a node after a nonterminal: in this sentence, it has been entered at each place from
    # `earliest` on. That keeps the search quadratic, though no span limit bounds it.
    Py_ssize_t sentence
    int earliest


@cython.final
cdef class _Matcher:
    cdef SideTrie trie
    cdef vector[Visits] visits  # by node
    cdef Py_ssize_t sentence
    cdef const int32_t* words
    cdef int n_words

    def __init__(self, Sequences sides not None):
        self.trie = SideTrie(sides, False)
        self.visits.resize(self.trie.edges.n_keys, Visits(False, -1, 0))

    cdef void walk(self, int32_t parent, int place) noexcept nogil:
        # Extends a match of `parent` that ends before the word at `place`.
        if place == self.n_words:
            return
        cdef int32_t child = self.trie.child(parent, self.words[place])
        if child != ABSENT:
            self.visits[child].is_matched = True
            if self.trie.followers[child + 1]:
                self.walk(child, place + 1)
        child = self.trie.child(parent, NONTERMINAL)
        if child == ABSENT:
            return
        cdef Visits* visits = &self.visits[child]
        visits.is_matched = True
        if visits.sentence != self.sentence:
            visits.sentence, visits.earliest = self.sentence, self.n_words
        while self.trie.followers[child + 1] and visits.earliest > place + 1:
            visits.earliest -= 1
            self.walk(child, visits.earliest)


cdef object _within_vocabulary(Sequences sides, Sequences sentences):
    """The numbers of the sides that are not empty, and whose words all occur in `sentences`."""
    cdef const uint8_t[::1] is_seen = np.bincount(sentences.values).astype(bool).view(np.uint8)
    flags = np.zeros(sides.n_rows, np.uint8)
    cdef uint8_t[::1] out = flags
    cdef const int32_t* side
    cdef Py_ssize_t i
    cdef int j
    with nogil:
        for i in range(sides.n_rows):
            side, j = sides.row(i), 0
            while j < sides.size(i) and (
                    side[j] < 0 or (side[j] < is_seen.shape[0] and is_seen[side[j]])):
                j += 1
            out[i] = 0 < j == sides.size(i)
    return np.flatnonzero(flags)


def match_sides(Sequences sides not None, Sequences sentences not None):
    """Whether each side matches within a sentence, with a word or more in each nonterminal."""
    candidates = _within_vocabulary(sides, sentences)
    cdef _Matcher matcher = _Matcher(sides.take(candidates))
    is_matched = np.zeros(matcher.visits.size(), np.uint8)
    cdef uint8_t[::1] by_node = is_matched
    cdef Py_ssize_t i
    cdef int start
    with nogil:
        for i in range(sentences.n_rows):
            matcher.sentence, matcher.words = i, sentences.row(i)
            matcher.n_words = sentences.size(i)
            for start in range(matcher.n_words):
                matcher.walk(ROOT, start)
        for i in range(by_node.shape[0]):
            by_node[i] = matcher.visits[i].is_matched
    matched = np.zeros(sides.n_rows, bool)
    matched[candidates] = is_matched[matcher.trie.ends]
    return matched
