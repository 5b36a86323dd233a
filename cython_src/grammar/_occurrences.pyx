"""Where the sides of rules occur in one language's text, whatever the links say."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint32_t

from scfg_sampler.base._interner cimport ABSENT
from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.grammar._side_trie cimport NONTERMINAL, ROOT, Edge, SideTrie, symbol_bit

import numpy as np


@cython.final
cdef class Occurrences:
    """Finds `sides` in `text`.

    A side occurs where its words stand in order, with a word or more for each nonterminal, and all
    within `max_span` words. Sides that differ only in their nonterminals' numbers or labels share
    a pattern, and `patterns` holds the pattern of each.
    """

    def __init__(self, Sequences sides not None, Sequences text not None, int max_span):
        self.text, self.max_span, self.trie = text, max_span, SideTrie(sides, False)
        self.patterns = self.trie.ends

    cdef int search(self, Py_ssize_t sentence) except -1 nogil:
        # Each round finds the matches that are a symbol longer than the last round's.
        cdef const int32_t* words = self.text.row(sentence)
        cdef int start, n_words = self.text.size(sentence)
        cdef size_t i, first
        self.found.clear()
        self.edges.clear()
        for start in range(n_words):
            self._extend(Match(ROOT, 0, 0, start, start, False), words, n_words)
        while not self.edges.empty():
            self.ids.resize(self.edges.size())
            self.trie.edges.find_many(
                <int32_t*>self.edges.data(), NULL, self.ids.size(), self.ids.data())
            first = self.found.size()
            for i in range(self.ids.size()):
                if self.ids[i] != ABSENT:
                    prefetch(&self.trie.followers[self.ids[i] + 1])
                    self.longer[i].pattern = self.ids[i]
                    self.found.push_back(self.longer[i])
            self.edges.clear()
            self.longer.clear()
            for i in range(first, self.found.size()):
                self._extend(self.found[i], words, n_words)
        return 0

    cdef int _extend(self, Match match, const int32_t* words, int n_words) except -1 nogil:
        cdef uint32_t followers = self.trie.followers[match.pattern + 1]
        cdef int at = match.position, limit = min(match.start + self.max_span, n_words)
        cdef Match longer = match
        if followers == 0 or at == limit:
            return 0
        if followers & symbol_bit(NONTERMINAL):
            longer.nonterminals |= 1U << ((at - match.start) & 31)
            longer.position, longer.may_skip = at + 1, match.words != 0
            self.edges.push_back(Edge(match.pattern, NONTERMINAL))
            self.longer.push_back(longer)
        longer.nonterminals, longer.may_skip = match.nonterminals, False
        for at in range(at, limit if match.may_skip else at + 1):
            if followers & symbol_bit(words[at]):
                longer.words = match.words | 1U << ((at - match.start) & 31)
                longer.position = at + 1
                self.edges.push_back(Edge(match.pattern, words[at]))
                self.longer.push_back(longer)
        return 0

    def counts(self):
        """For each side, the number of ways to place its words in the text."""
        totals = np.zeros(self.trie.edges.n_keys, np.int64)
        cdef int64_t[::1] out = totals
        cdef Py_ssize_t sentence
        cdef Match match
        for sentence in range(self.text.n_rows):
            with nogil:
                self.search(sentence)
                for match in self.found:
                    prefetch(&out[match.pattern])
                for match in self.found:
                    out[match.pattern] += 1
            PyErr_CheckSignals()
        return totals[self.patterns]

    def sentences(self):
        """For each side's pattern, the sentences that hold it, in order."""
        offsets = np.zeros(self.trie.edges.n_keys + 1, np.int64)
        self._list(offsets[1:], None)
        np.cumsum(offsets, out=offsets)
        values = np.empty(offsets[self.trie.edges.n_keys], np.int32)
        self._list(offsets.copy(), values)
        return Sequences(values, offsets)

    cdef int _list(self, int64_t[::1] ends, int32_t[::1] values) except -1:
        """Advances a pattern's end once for each sentence, which is written there if asked."""
        # By pattern: the first sentence not yet listed. A mere prefix of sides lists none.
        waiting = np.full(self.trie.edges.n_keys, self.text.n_rows, np.int32)
        waiting[self.patterns] = 0
        cdef int32_t[::1] unlisted = waiting
        cdef bint writes = values is not None
        cdef int32_t sentence
        cdef Match match
        for sentence in range(self.text.n_rows):
            with nogil:
                self.search(sentence)
                for match in self.found:
                    prefetch(&unlisted[match.pattern])
                    prefetch(&ends[match.pattern])
                for match in self.found:
                    if unlisted[match.pattern] <= sentence:
                        unlisted[match.pattern] = sentence + 1
                        if writes:
                            values[ends[match.pattern]] = sentence
                        ends[match.pattern] += 1
            PyErr_CheckSignals()
        return 0
