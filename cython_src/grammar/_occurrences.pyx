"""Where the sides of rules occur in one language's text, whatever the links say."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT, Interner
from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.base._sequences cimport Sequences

import numpy as np

cdef enum:
    ROOT = -1
    NONTERMINAL = -1
    ROWS_PER_BATCH = 1024


# An edge of the trie. Its id is the pattern that it leads to.
cdef struct Edge:
    int32_t pattern
    int32_t symbol


# A pattern matched up to `position`. No symbol may lie at `limit` or beyond.
cdef struct Match:
    int position
    int limit
    bint has_word
    # A nonterminal takes one word. One between two words also lets the second lie further on,
    # so each placing of a pattern's words is found once.
    bint may_skip


cdef inline uint32_t _bit(int32_t symbol) noexcept nogil:
    return 1U << (symbol & 31)


@cython.final
cdef class Occurrences:
    """Finds `sides` in `text`.

    A side occurs where its words stand in order, with a word or more for each nonterminal, and all
    within `max_span` words. Sides that differ only in their nonterminals' numbers or labels share
    a pattern, and `patterns` holds the pattern of each.
    """

    cdef readonly object patterns
    cdef Sequences text
    cdef int max_span
    cdef Interner trie
    # By pattern + 1: the bits of the symbols that can follow it. They spare most futile look-ups.
    cdef vector[uint32_t] followers
    cdef vector[Edge] edges
    cdef vector[Match] matches, longer
    cdef vector[int32_t] ids, found

    def __init__(self, Sequences sides not None, Sequences text not None, int max_span):
        self.text, self.max_span, self.trie = text, max_span, Interner(sizeof(Edge))
        self.patterns = np.full(sides.n_rows, ROOT, np.int32)
        self.followers.resize(1)
        cdef int32_t[::1] patterns = self.patterns
        cdef Py_ssize_t first = 0
        with nogil:
            while first < sides.n_rows:
                self._insert(sides, first, min(first + ROWS_PER_BATCH, sides.n_rows), &patterns[0])
                first += ROWS_PER_BATCH

    cdef int _insert(self, Sequences sides, Py_ssize_t first, Py_ssize_t last,
                     int32_t* patterns) except -1 nogil:
        cdef vector[Py_ssize_t] rows
        cdef Py_ssize_t row
        cdef size_t i
        cdef int column = 0
        while column == 0 or not rows.empty():
            rows.clear()
            self.edges.clear()
            for row in range(first, last):
                if column < sides.size(row):
                    rows.push_back(row)
                    self.edges.push_back(
                        Edge(patterns[row], max(sides.row(row)[column], NONTERMINAL)))
            self.ids.resize(rows.size())
            self.trie.intern_many(<int32_t*>self.edges.data(), NULL, rows.size(), self.ids.data())
            self.followers.resize(self.trie.n_keys + 1)
            for i in range(rows.size()):
                self.followers[self.edges[i].pattern + 1] |= _bit(self.edges[i].symbol)
                patterns[rows[i]] = self.ids[i]
            column += 1
        return 0

    cdef int _search(self, Py_ssize_t sentence) except -1 nogil:
        """Fills `found` with the pattern of each occurrence, a symbol longer at each step."""
        cdef const int32_t* words = self.text.row(sentence)
        cdef int start, n_words = self.text.size(sentence)
        cdef size_t i
        self.found.clear()
        self.edges.clear()
        self.longer.clear()
        for start in range(n_words):
            self._extend(ROOT, Match(start, min(start + self.max_span, n_words), 0, 0), words)
        while not self.edges.empty():
            self.ids.resize(self.edges.size())
            self.trie.find_many(<int32_t*>self.edges.data(), NULL, self.ids.size(), self.ids.data())
            self.matches.swap(self.longer)
            self.edges.clear()
            self.longer.clear()
            for i in range(self.ids.size()):
                prefetch(&self.followers[self.ids[i] + 1])
            for i in range(self.ids.size()):
                if self.ids[i] != ABSENT:
                    self.found.push_back(self.ids[i])
                    self._extend(self.ids[i], self.matches[i], words)
        return 0

    cdef int _extend(self, int32_t pattern, Match match, const int32_t* words) except -1 nogil:
        cdef uint32_t followers = self.followers[pattern + 1]
        cdef int at
        if followers == 0 or match.position == match.limit:
            return 0
        if followers & _bit(NONTERMINAL):
            self.edges.push_back(Edge(pattern, NONTERMINAL))
            self.longer.push_back(
                Match(match.position + 1, match.limit, match.has_word, match.has_word))
        for at in range(match.position, match.limit if match.may_skip else match.position + 1):
            if followers & _bit(words[at]):
                self.edges.push_back(Edge(pattern, words[at]))
                self.longer.push_back(Match(at + 1, match.limit, True, False))
        return 0

    def counts(self):
        """For each side, the number of ways to place its words in the text."""
        totals = np.zeros(self.trie.n_keys, np.int64)
        cdef int64_t[::1] out = totals
        cdef Py_ssize_t sentence
        cdef int32_t pattern
        for sentence in range(self.text.n_rows):
            with nogil:
                self._search(sentence)
                for pattern in self.found:
                    prefetch(&out[pattern])
                for pattern in self.found:
                    out[pattern] += 1
            PyErr_CheckSignals()
        return totals[self.patterns]

    def sentences(self):
        """For each side's pattern, the sentences that hold it, in order."""
        offsets = np.zeros(self.trie.n_keys + 1, np.int64)
        self._list(offsets[1:], None)
        np.cumsum(offsets, out=offsets)
        values = np.empty(offsets[self.trie.n_keys], np.int32)
        self._list(offsets.copy(), values)
        return Sequences(values, offsets)

    cdef int _list(self, int64_t[::1] ends, int32_t[::1] values) except -1:
        """Advances a pattern's end once for each sentence, which is written there if asked."""
        # By pattern: the first sentence not yet listed. A mere prefix of sides lists none.
        waiting = np.full(self.trie.n_keys, self.text.n_rows, np.int32)
        waiting[self.patterns] = 0
        cdef int32_t[::1] unlisted = waiting
        cdef bint writes = values is not None
        cdef int32_t pattern, sentence
        for sentence in range(self.text.n_rows):
            with nogil:
                self._search(sentence)
                for pattern in self.found:
                    prefetch(&unlisted[pattern])
                    prefetch(&ends[pattern])
                for pattern in self.found:
                    if unlisted[pattern] <= sentence:
                        unlisted[pattern] = sentence + 1
                        if writes:
                            values[ends[pattern]] = sentence
                        ends[pattern] += 1
            PyErr_CheckSignals()
        return 0
