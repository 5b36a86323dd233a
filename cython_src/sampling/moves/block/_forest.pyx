"""The forest under one node, with its hyperedges listed, and the way to and from its nodes."""

cimport cython
from libc.stdint cimport int16_t

from scfg_sampler.forest._decomposition cimport PRIME
from scfg_sampler.forest._span cimport Span, join
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport Node, first_child, next_sibling


cdef inline Node* _first_child(Node* node) noexcept nogil:
    return first_child(node) if node.first_child else NULL


cdef inline Node* _next_sibling(Node* node) noexcept nogil:
    return next_sibling(node) if node.next_sibling else NULL


@cython.final
cdef class BlockForest:
    def __init__(self, Derivations derivations not None):
        self.derivations = derivations

    cdef void load(self, Node* top, Choice* choices) noexcept nogil:
        self.n_phrases = self._n_tails = self.n_nodes = 0
        self._origin = top.span.source_start
        self._add_tree(top)
        self._read(top, choices)

    cdef int _add(self, Span span, int kind, int arity, int n_edges) noexcept nogil:
        # The tails have just been written.
        self.phrases[self.n_phrases] = Phrase(
            span, NULL, &self._tails[self._n_tails], n_edges, arity, kind,
            self.derivations.fits(span),
        )
        self._n_tails += arity * n_edges
        self.phrase_at(span)[0] = self.n_phrases
        self.n_phrases += 1
        return self.top()

    cdef int _add_tree(self, Node* node) noexcept nogil:
        cdef int[MAX_WIDTH] parts
        cdef int16_t[MAX_WIDTH][MAX_WIDTH] runs  # by first and last part
        cdef int first, last, i, n_parts = self._add_parts(node, node.kind, parts) - &parts[0]
        cdef int16_t* tails = &self._tails[self._n_tails]
        cdef Span span
        if node.kind == PRIME:
            for i in range(n_parts):
                tails[i] = parts[i]
            self.phrases[self._add(node.span, PRIME, n_parts, 1)].node = node
            return self.top()
        for last in range(n_parts):
            runs[last][last], span = parts[last], self.phrases[parts[last]].span
            for first in range(last - 1, -1, -1):
                for i in range(first, last):
                    tails[0], tails[1] = runs[first][i], runs[i + 1][last]
                    tails += 2
                span = join(self.phrases[parts[first]].span, span)
                runs[first][last] = self._add(span, node.kind, 2, last - first)
        return self.top()

    cdef int* _add_parts(self, Node* node, int kind, int* parts) noexcept nogil:
        # The node's children in the decomposition tree.
        node = _first_child(node)
        while node != NULL:
            if node.kind == kind != PRIME:
                parts = self._add_parts(node, kind, parts)
            else:
                parts[0] = self._add_tree(node)
                parts += 1
            node = _next_sibling(node)
        return parts

    cdef void _read(self, Node* node, Choice* choices) noexcept nogil:
        cdef int edge = 0, phrase = self.phrase_at(node.span)[0]
        cdef Node* child = _first_child(node)
        self.nodes[self.n_nodes] = node
        self.n_nodes += 1
        if node.kind != PRIME:
            while tails_of(&self.phrases[phrase], edge)[0] != self.phrase_at(child.span)[0]:
                edge += 1
        choices[phrase] = Choice(edge, node.cut)
        while child != NULL:
            self._read(child, choices)
            child = _next_sibling(child)

    cdef void store(self, const Choice* choices) noexcept nogil:
        cdef int i
        self._n_reused = 0
        self._write(self.top(), choices)
        for i in range(self.n_nodes):
            if self.nodes[i].cut:
                self.derivations.relink(self.nodes[i])

    cdef Node* _write(self, int index, const Choice* choices) noexcept nogil:
        # PRIME nodes stay where they are. Binary ones take the old ones' places, the top its own.
        cdef const Phrase* phrase = &self.phrases[index]
        cdef Node* node = phrase.node
        cdef Node* child
        cdef Node* previous = NULL
        cdef int i
        while node == NULL:
            if self.nodes[self._n_reused].kind != PRIME:
                node = self.nodes[self._n_reused]
            self._n_reused += 1
        if index != self.top():
            node.span, node.kind = phrase.span, phrase.kind
            node.is_site, node.cut = phrase.is_site, choices[index].cut
        for i in range(phrase.arity):
            child = self._write(tails_of(phrase, choices[index].edge)[i], choices)
            child.parent, child.next_sibling = node - child, 0
            if previous == NULL:
                node.first_child = child - node
            else:
                previous.next_sibling = child - previous
            previous = child
        return node

    cdef int* list_holes(self, int phrase, const Choice* choices, int* holes) noexcept nogil:
        cdef const int16_t* tails = tails_of(&self.phrases[phrase], choices[phrase].edge)
        cdef int i
        for i in range(self.phrases[phrase].arity):
            if choices[tails[i]].cut:
                holes[0] = tails[i]
                holes += 1
            else:
                holes = self.list_holes(tails[i], choices, holes)
        return holes
