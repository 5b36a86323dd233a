"""The chain's state: for each sentence, one bracketing of its forest and a cut flag per node."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint16_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport allocate, release
from scfg_sampler.base._random cimport below, bitgen_t, unwrap
from scfg_sampler.forest._decomposition cimport NONE, PRIME, Decompositions, TreeNode
from scfg_sampler.forest._span cimport Span, join

import numpy as np


@cython.final
cdef class _Builder:
    """Lays bracketings out top-down. Splits are drawn from `rng`, or without it are read."""

    cdef Derivations out
    cdef const TreeNode* tree
    cdef int32_t n_built
    cdef vector[int] children
    cdef bitgen_t* rng
    cdef const uint16_t[::1] splits

    cdef int32_t add(self, Span span, int kind, int32_t parent) noexcept nogil:
        cdef bint is_site = parent != NONE and self.out.fits(span)
        self.out.nodes[self.n_built] = Node(
            span, parent, NONE, NONE, NONE, NONE, kind, True, is_site)
        self.n_built += 1
        return self.n_built - 1

    cdef int32_t build(self, int source, int32_t parent) except -1 nogil:
        cdef const TreeNode* pattern = &self.tree[source]
        cdef int child = pattern.first_child, first = self.children.size()
        cdef int32_t node
        cdef int32_t* link
        if pattern.kind == PRIME:
            node = self.add(pattern.span, PRIME, parent)
            link = &self.out.nodes[node].first_child
            while child != NONE:
                link[0] = self.build(child, node)
                link = &self.out.nodes[link[0]].next_sibling
                child = self.tree[child].next_sibling
            return node
        while child != NONE:
            self.children.push_back(child)
            child = self.tree[child].next_sibling
        node = self.bracket(first, self.children.size(), pattern.kind, parent)
        self.children.resize(first)
        return node

    cdef int32_t bracket(self, int first, int last, int kind, int32_t parent) except -1 nogil:
        if last - first == 1:
            return self.build(self.children[first], parent)
        cdef int32_t node = self.add(join(self.span(first), self.span(last - 1)), kind, parent)
        cdef int split = first + 1
        if self.rng != NULL:
            split += below(self.rng, last - split)
        else:
            while split < last - 1 and self.span(split).source_start < self.splits[node]:
                split += 1
        cdef int32_t left = self.bracket(first, split, kind, node)
        self.out.nodes[node].first_child = left
        self.out.nodes[left].next_sibling = self.bracket(split, last, kind, node)
        return node

    cdef inline Span span(self, int child) noexcept nogil:
        return self.tree[self.children[child]].span

    cdef int fill(self, Derivations out, Decompositions forests) except -1:
        cdef int32_t i
        self.out = out
        with nogil:
            for i in range(out.n_sentences):
                self.tree = &forests.nodes[forests.offsets[i]]
                out.roots[i] = self.build(forests.roots[i], NONE)
        out.roots[out.n_sentences] = out.n_nodes
        return 0


@cython.final
cdef class Derivations:
    """Made by `start` or `restore`."""

    def __cinit__(self, Decompositions forests not None, int max_span):
        cdef int64_t n_nodes = forests.nodes.size(), largest = 0
        cdef size_t i
        for i in range(forests.nodes.size()):
            if forests.nodes[i].kind != PRIME:
                n_nodes += forests.nodes[i].n_children - 2
            largest = max(largest, forests.nodes[i].span.source_end)
        if not 0 < n_nodes < INT32_MAX:
            raise ValueError(f"a chain holds 1 to {INT32_MAX:,} nodes, not {n_nodes:,}")
        self.n_nodes, self.n_sentences, self.max_span = n_nodes, len(forests), max_span
        self.nodes = <Node*>allocate(n_nodes * sizeof(Node))
        self.roots.resize(self.n_sentences + 1)
        # Holes and pending nodes cover different words. find_holes writes one past the last.
        self.holes.resize(largest + 2)
        self.hole_spans.resize(largest + 2)
        self._stack.resize(largest + 2)

    def __dealloc__(self):
        release(self.nodes, self.n_nodes * sizeof(Node))

    @staticmethod
    def start(forests, max_span, bit_generator):
        """Every node cut, with splits drawn uniformly."""
        cdef Derivations self = Derivations(forests, max_span)
        cdef _Builder builder = _Builder()
        builder.rng = unwrap(bit_generator)
        builder.fill(self, forests)
        return self

    @staticmethod
    def restore(forests, max_span, const uint16_t[::1] splits, const uint8_t[::1] cuts):
        """The state that `snapshot` described."""
        cdef Derivations self = Derivations(forests, max_span)
        if not splits.shape[0] == cuts.shape[0] == self.n_nodes:
            raise ValueError(f"the state has {cuts.shape[0]} nodes, the forests {self.n_nodes}")
        cdef _Builder builder = _Builder()
        cdef int32_t i
        builder.splits = splits
        builder.fill(self, forests)
        for i in range(self.n_nodes):
            self.nodes[i].cut = cuts[i] or not self.nodes[i].is_site
        return self

    def snapshot(self):
        """For every node, top-down: where its right child starts (0 if not binary); its cut."""
        split_array, cut_array = np.zeros(self.n_nodes, np.uint16), np.zeros(self.n_nodes, np.uint8)
        cdef uint16_t[::1] splits = split_array
        cdef uint8_t[::1] cuts = cut_array
        cdef int32_t sentence, node, right, i = 0
        with nogil:
            for sentence in range(self.n_sentences):
                node = self.roots[sentence]
                while node != NONE:
                    if self.nodes[node].kind != PRIME:
                        right = self.nodes[self.nodes[node].first_child].next_sibling
                        splits[i] = self.nodes[right].span.source_start
                    cuts[i] = self.nodes[node].cut
                    node = self.next_node(node)
                    i += 1
        return split_array, cut_array

    def bracketing(self, sentence):
        """One sentence's nodes, top-down, as (index, span, cut)."""
        cdef int32_t node = self.roots[range(self.n_sentences)[sentence]]
        cdef Span span
        nodes = []
        while node != NONE:
            span = self.nodes[node].span
            nodes.append((
                node,
                (span.source_start, span.source_end, span.target_start, span.target_end),
                self.nodes[node].cut != 0,
            ))
            node = self.next_node(node)
        return nodes

    cdef int32_t next_node(self, int32_t node) noexcept nogil:
        if self.nodes[node].first_child != NONE:
            return self.nodes[node].first_child
        while self.nodes[node].next_sibling == NONE:
            node = self.nodes[node].parent
            if node == NONE:
                return NONE
        return self.nodes[node].next_sibling

    cdef int find_holes(self, int32_t head) noexcept nogil:
        # Always writes and then advances or not: branches on these flags cannot be predicted.
        cdef const Node* nodes = self.nodes
        cdef int32_t* stack = self._stack.data()
        cdef int32_t* holes = self.holes.data()
        cdef Span* spans = self.hole_spans.data()
        cdef const Node* node
        cdef int n_holes = 0
        stack[0] = nodes[head].first_child
        cdef int depth = stack[0] != NONE
        while depth:
            depth -= 1
            node = &nodes[stack[depth]]
            holes[n_holes] = stack[depth]
            spans[n_holes] = node.span
            n_holes += node.cut
            stack[depth] = node.next_sibling
            depth += node.next_sibling != NONE
            stack[depth] = node.first_child
            depth += (node.first_child != NONE) & (node.cut == 0)
        return n_holes

    cdef void rotate(self, int32_t inner) noexcept nogil:
        cdef Node* nodes = self.nodes
        cdef int32_t outer = nodes[inner].parent
        cdef int32_t left = nodes[inner].first_child
        cdef int32_t right = nodes[left].next_sibling
        if nodes[outer].first_child == inner:
            _set_children(nodes, inner, right, nodes[inner].next_sibling)
            _set_children(nodes, outer, left, inner)
        else:
            _set_children(nodes, inner, nodes[outer].first_child, left)
            _set_children(nodes, outer, inner, right)
        left = nodes[inner].first_child
        nodes[inner].span = join(nodes[left].span, nodes[nodes[left].next_sibling].span)
        nodes[inner].is_site = self.fits(nodes[inner].span)


cdef inline void _set_children(
    Node* nodes, int32_t parent, int32_t left, int32_t right
) noexcept nogil:
    nodes[parent].first_child = left
    nodes[left].next_sibling = right
    nodes[right].next_sibling = NONE
    nodes[left].parent = nodes[right].parent = parent
