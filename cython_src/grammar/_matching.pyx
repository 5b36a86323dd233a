"""Finds the source sides that occur in some sentence."""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT, Interner
from scfg_sampler.base._sequences cimport Sequences

import numpy as np

cdef enum:
    ROOT = -2
    GAP = -1  # any nonterminal


cdef struct Edge:
    int32_t parent
    int32_t symbol


cdef struct Node:
    bint is_matched
    bint has_children
    # Of a node after a gap: in this sentence, it has been entered at each place from `earliest`.
    Py_ssize_t sentence
    int earliest


@cython.final
cdef class _Trie:
    cdef Interner edges  # a node's id is that of the edge into it
    cdef vector[Node] nodes
    cdef Py_ssize_t sentence
    cdef const int32_t* words
    cdef int n_words

    def __cinit__(self):
        self.edges = Interner(sizeof(Edge))

    cdef int32_t add(self, const int32_t* symbols, int n_symbols) except -1 nogil:
        cdef Edge edge = Edge(ROOT, 0)
        cdef int i
        for i in range(n_symbols):
            if i:
                self.nodes[edge.parent].has_children = True
            edge.symbol = max(symbols[i], <int32_t>GAP)
            edge.parent = self.edges.intern(&edge, sizeof(Edge))
            self.nodes.resize(self.edges.n_keys, Node(False, False, -1, 0))
        return edge.parent

    cdef void walk(self, int32_t parent, int place) noexcept nogil:
        # Extends a match of `parent` that ends before the word at `place`.
        if place == self.n_words:
            return
        cdef Edge edge = Edge(parent, self.words[place])
        cdef int32_t child = self.edges.find(&edge, sizeof(Edge))
        if child != ABSENT:
            self.nodes[child].is_matched = True
            if self.nodes[child].has_children:
                self.walk(child, place + 1)
        edge.symbol = GAP
        child = self.edges.find(&edge, sizeof(Edge))
        if child == ABSENT:
            return
        cdef Node* node = &self.nodes[child]
        node.is_matched = True
        if node.sentence != self.sentence:
            node.sentence, node.earliest = self.sentence, self.n_words
        while node.has_children and node.earliest > place + 1:
            node.earliest -= 1
            self.walk(child, node.earliest)


def match_sides(Sequences sides not None, Sequences sentences not None, Py_ssize_t n_words):
    """Whether each side matches within a sentence, with a word or more in each nonterminal.

    Word ids in `sides` are below `n_words`, which stands for any other word in `sentences`.
    """
    cdef vector[uint8_t] is_seen = vector[uint8_t](n_words + 1)
    cdef const int32_t[::1] words = sentences.values
    cdef vector[int32_t] ends = vector[int32_t](sides.n_rows, <int32_t>ABSENT)
    matched = np.zeros(sides.n_rows, np.uint8)
    cdef uint8_t[::1] out = matched
    cdef _Trie trie = _Trie()
    cdef Py_ssize_t i
    cdef int j
    with nogil:
        for i in range(words.shape[0]):
            is_seen[words[i]] = True
        for i in range(sides.n_rows):
            j = 0
            while j < sides.size(i) and (sides.row(i)[j] < 0 or is_seen[sides.row(i)[j]]):
                j += 1
            if 0 < j == sides.size(i):
                ends[i] = trie.add(sides.row(i), j)
        for i in range(sentences.n_rows):
            trie.sentence, trie.words, trie.n_words = i, sentences.row(i), sentences.size(i)
            for j in range(trie.n_words):
                trie.walk(ROOT, j)
        for i in range(sides.n_rows):
            out[i] = ends[i] != ABSENT and trie.nodes[ends[i]].is_matched
    return matched.view(np.bool_)
