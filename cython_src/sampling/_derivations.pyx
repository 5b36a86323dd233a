"""The chain's state: for each sentence, one bracketing of its forest and a cut flag per node."""

cimport cython
from libc.stdint cimport INT32_MAX, int16_t, int32_t, int64_t, uint8_t, uint16_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport allocate, release
from scfg_sampler.base._random cimport below, bitgen_t, unwrap
from scfg_sampler.base._sequences cimport Sequences, copy_array
from scfg_sampler.forest._decomposition cimport NONE, PRIME, Decompositions, TreeNode
from scfg_sampler.forest._span cimport Span, join, span_tuple
from scfg_sampler.sampling._node cimport (
    Node, first_child, first_hole, root_above, list_holes, next_hole, next_node, next_sibling,
    parent, set_children,
)

import numpy as np

# A move costs time in its fragment's holes. Under a prime node with more children than this, moves
# are so much rarer that a sweep stays linear. Real alignments have about half as many at most.
MAX_ARITY = 64


@cython.final
cdef class _Builder:
    """Lays states out top-down: a start drawn from `rng`, or else the `splits` and `cuts`."""

    cdef Derivations out
    cdef const TreeNode* tree
    cdef int32_t n_built
    cdef int max_arity
    cdef vector[int] children
    cdef bitgen_t* rng
    cdef const uint16_t[::1] splits
    cdef const uint8_t[::1] cuts

    cdef Node* add(self, Span span, int kind) noexcept nogil:
        cdef Node* node = &self.out.nodes[self.n_built]
        node.span, node.kind, node.rule = span, kind, NONE
        node.is_site = self.out.fits(span)
        self.n_built += 1
        return node

    cdef Node* build(self, int source) except NULL nogil:
        cdef const TreeNode* pattern = &self.tree[source]
        cdef int child = pattern.first_child, first = self.children.size()
        cdef Node* node
        cdef Node* part
        cdef Node* previous = NULL
        if pattern.kind == PRIME:
            node = self.add(pattern.span, PRIME)
            node.n_skips = max(pattern.n_children - 1, 0) // self.max_arity
            while child != NONE:
                part = self.build(child)
                part.parent = node - part
                if previous == NULL:
                    node.first_child = part - node
                else:
                    previous.next_sibling = part - previous
                previous, child = part, self.tree[child].next_sibling
            return node
        while child != NONE:
            self.children.push_back(child)
            child = self.tree[child].next_sibling
        node = self.bracket(first, self.children.size(), pattern.kind)
        self.children.resize(first)
        return node

    cdef Node* bracket(self, int first, int last, int kind) except NULL nogil:
        if last - first == 1:
            return self.build(self.children[first])
        cdef int split = first + 1
        if self.rng != NULL:
            split += below(self.rng, last - split)
        else:
            while split < last - 1 and self.span(split).source_start < self.splits[self.n_built]:
                split += 1
        cdef Node* node = self.add(join(self.span(first), self.span(last - 1)), kind)
        cdef Node* left = self.bracket(first, split, kind)
        set_children(node, left, self.bracket(split, last, kind))
        return node

    cdef inline Span span(self, int child) noexcept nogil:
        return self.tree[self.children[child]].span

    cdef int fill(self, Derivations out, Decompositions forests) except -1:
        cdef int32_t sentence, i
        self.out, self.max_arity = out, MAX_ARITY
        with nogil:
            for sentence in range(out.n_sentences):
                self.tree = &forests.nodes[forests.offsets[sentence]]
                out.roots[sentence] = self.n_built
                self.build(forests.roots[sentence]).is_site = False
                for i in range(self.n_built - 1, out.roots[sentence] - 1, -1):
                    out.nodes[i].cut = (
                        self.rng != NULL or self.cuts[i] != 0 or not out.nodes[i].is_site)
                    if out.nodes[i].cut:
                        out.relink(&out.nodes[i])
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
        self.max_holes = largest
        # Nodes that wait on the stack cover different words, and relink writes past the last.
        self._stack.resize(largest + 1)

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
    def restore(forests, max_span, const uint16_t[::1] splits not None,
                const uint8_t[::1] cuts not None):
        """The state that `snapshot` described."""
        cdef Derivations self = Derivations(forests, max_span)
        if not splits.shape[0] == cuts.shape[0] == self.n_nodes:
            raise ValueError(f"the state has {cuts.shape[0]} nodes, the forests {self.n_nodes}")
        cdef _Builder builder = _Builder()
        builder.splits, builder.cuts = splits, cuts
        builder.fill(self, forests)
        return self

    def snapshot(self):
        """Each sentence's number of nodes; and for every node, top-down, where its right child
        starts (0 if it is not binary), and its cut flag."""
        split_array, cut_array = np.zeros(self.n_nodes, np.uint16), np.zeros(self.n_nodes, np.uint8)
        cdef uint16_t[::1] splits = split_array
        cdef uint8_t[::1] cuts = cut_array
        cdef int32_t sentence, i = 0
        cdef Node* node
        with nogil:
            for sentence in range(self.n_sentences):
                node = &self.nodes[self.roots[sentence]]
                while node != NULL:
                    if node.kind != PRIME:
                        splits[i] = next_sibling(first_child(node)).span.source_start
                    cuts[i] = node.cut
                    node = next_node(node)
                    i += 1
        roots = copy_array(self.roots.data(), self.roots.size(), np.int32)
        return np.diff(roots), split_array, cut_array

    def check_fit(self, Sequences source not None, Sequences target not None):
        """Raises ValueError if a sentence's nodes do not lie within these sentences."""
        cdef int32_t i
        cdef Span span
        if not self.n_sentences == source.n_rows == target.n_rows:
            raise ValueError("the derivations are of a corpus with another number of pairs")
        for i in range(self.n_sentences):
            span = self.nodes[self.roots[i]].span
            if span.source_end > source.size(i) or span.target_end > target.size(i):
                raise ValueError(f"derivation {i} is of a longer pair than the corpus has there")

    def spans(self, bint only_cut):
        """For each sentence, the four ends of each node's span, top-down."""
        cdef vector[Span] spans
        cdef vector[int64_t] offsets = [0]
        cdef int32_t sentence
        cdef Node* node
        for sentence in range(self.n_sentences):
            node = &self.nodes[self.roots[sentence]]
            while node != NULL:
                if node.cut or not only_cut:
                    spans.push_back(node.span)
                node = next_node(node)
            offsets.push_back(4 * spans.size())
        ends = copy_array(spans.data(), 4 * spans.size(), np.uint16)
        return Sequences(ends, copy_array(offsets.data(), offsets.size(), np.int64))

    def bracketing(self, sentence):
        """One sentence's nodes, top-down, as (index, span, cut)."""
        cdef Node* node = &self.nodes[self.roots[range(self.n_sentences)[sentence]]]
        nodes = []
        while node != NULL:
            nodes.append((node - self.nodes, span_tuple(node.span), node.cut != 0))
            node = next_node(node)
        return nodes

    cdef void relink(self, Node* root) noexcept nogil:
        # Always writes and then advances or not: branches on these flags cannot be predicted.
        cdef Node** stack = self._stack.data()
        cdef Node* last = root
        cdef int16_t* link = &root.first_hole
        cdef Node* node
        cdef int depth = root.first_child != 0
        stack[0] = first_child(root)
        while depth:
            depth -= 1
            node = stack[depth]
            node.root = root - node
            link[0] = node - last
            link = &node.next_hole if node.cut else link
            last = node if node.cut else last
            stack[depth] = next_sibling(node)
            depth += node.next_sibling != 0
            stack[depth] = first_child(node)
            depth += (node.first_child != 0) & (node.cut == 0)
        link[0] = root - last

    cdef void rotate(self, Node* inner) noexcept nogil:
        cdef Node* outer = parent(inner)
        cdef Node* left = first_child(inner)
        cdef Node* right = next_sibling(left)
        if first_child(outer) == inner:
            set_children(inner, right, next_sibling(inner))
            set_children(outer, left, inner)
        else:
            set_children(inner, first_child(outer), left)
            set_children(outer, inner, right)
        left = first_child(inner)
        inner.span = join(left.span, next_sibling(left).span)
        inner.is_site = self.fits(inner.span)

    cdef int list_merged_holes(self, Node* node, Span* spans) noexcept nogil:
        cdef Node* root = root_above(node)
        cdef Node* hole = first_hole(root)
        cdef int n_holes = 0
        while hole != root:
            if hole == node:
                n_holes += list_holes(node, spans + n_holes)
            else:
                spans[n_holes] = hole.span
                n_holes += 1
            hole = next_hole(hole)
        return n_holes
