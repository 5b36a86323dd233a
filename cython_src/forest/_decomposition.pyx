"""Normalised decomposition trees (Zhang, Gildea and Chiang 2008), by shift-reduce.

A sentence's tree has fewer than two nodes for each word and stands for its whole forest.
"""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.corpus._links cimport link_source, link_target
from scfg_sampler.forest._span cimport Span, join, span_tuple


# A stretch of the source on the stack: a node, or one aligned word that is not a node by itself.
cdef struct Item:
    Span span
    int n_links
    int node
    int last_child


@cython.final
cdef class _Parser:
    cdef Decompositions trees
    cdef size_t first_node
    cdef vector[Item] stack
    # links_before[j]: the links to target words before j.
    cdef vector[int] links_before

    cdef int parse(self, const int32_t* links, int n_links, int n_target) except -1 nogil:
        cdef int i, first = 0
        cdef Span span
        self.first_node = self.trees.nodes.size()
        self.stack.clear()
        self.links_before.clear()
        self.links_before.resize(n_target + 1)
        for i in range(n_links):
            self.links_before[link_target(links[i]) + 1] += 1
        for i in range(n_target):
            self.links_before[i + 1] += self.links_before[i]
        for i in range(n_links):
            if i + 1 == n_links or link_source(links[i + 1]) != link_source(links[i]):
                span = Span(link_source(links[i]), link_source(links[i]) + 1,
                            link_target(links[first]), link_target(links[i]) + 1)
                self.stack.push_back(Item(span, i + 1 - first, NONE, NONE))
                first = i + 1
                while self.reduce():
                    pass
        self.trees.roots.push_back(self.stack[0].node)
        self.trees.offsets.push_back(self.trees.nodes.size())
        return 0

    cdef int reduce(self) except -1 nogil:
        # Replaces the shortest run on top of the stack that is a new phrase pair, if there is one.
        cdef int first = self.stack.size() - 1
        cdef Span span = self.stack[first].span
        cdef int n_links = self.stack[first].n_links
        cdef bint is_new = self.stack[first].node == NONE
        while not (is_new and self.is_closed(span, n_links)):
            if first == 0:
                return False
            first -= 1
            span = join(self.stack[first].span, span)
            n_links += self.stack[first].n_links
            is_new = True
        self.merge(first, Item(span, n_links, NONE, NONE))
        return True

    cdef inline bint is_closed(self, Span span, int n_links) noexcept nogil:
        # The source span's links all end in the target span, so equal numbers mean the same links.
        return self.links_before[span.target_end] - self.links_before[span.target_start] == n_links

    cdef int merge(self, int first, Item merged) except -1 nogil:
        cdef Item* run = &self.stack[first]
        cdef int i, kind = PRIME, n_items = self.stack.size() - first
        if n_items == 2 and run[0].node != NONE and run[1].node != NONE:
            kind = STRAIGHT if run[0].span.target_start < run[1].span.target_start else INVERTED
        if kind != PRIME and self.node(run[0].node).kind == kind:
            merged.node, merged.last_child = run[0].node, run[0].last_child
            self.node(merged.node).span = merged.span
            self.adopt(&merged, run[1].node)
        else:
            merged.node = self.trees.nodes.size() - self.first_node
            self.trees.nodes.push_back(TreeNode(merged.span, NONE, NONE, 0, kind))
            for i in range(n_items):
                if run[i].node != NONE:
                    self.adopt(&merged, run[i].node)
        self.stack[first] = merged
        self.stack.resize(first + 1)
        return 0

    cdef void adopt(self, Item* parent, int child) noexcept nogil:
        if parent.last_child == NONE:
            self.node(parent.node).first_child = child
        else:
            self.node(parent.last_child).next_sibling = child
        parent.last_child = child
        self.node(parent.node).n_children += 1

    cdef inline TreeNode* node(self, int i) noexcept nogil:
        return &self.trees.nodes[self.first_node + i]


@cython.final
cdef class Decompositions:
    """The decomposition tree of every sentence pair in a corpus."""

    def __init__(self, corpus):
        cdef Sequences links = corpus.links, target = corpus.target
        cdef _Parser parser = _Parser()
        cdef Py_ssize_t i
        parser.trees = self
        self.offsets.push_back(0)
        with nogil:
            for i in range(links.n_rows):
                parser.parse(links.row(i), links.size(i), target.size(i))

    def __len__(self):
        return self.roots.size()

    def tree(self, sentence):
        """One sentence's tree, parents first, as (span, is_prime, places of the children)."""
        cdef Py_ssize_t i = range(len(self))[sentence]
        cdef const TreeNode* nodes = &self.nodes[self.offsets[i]]
        cdef int node, child
        queue, tree = [self.roots[i]], []
        for node in queue:
            first = len(queue)
            child = nodes[node].first_child
            while child != NONE:
                queue.append(child)
                child = nodes[child].next_sibling
            children = range(first, len(queue))
            tree.append((span_tuple(nodes[node].span), nodes[node].kind == PRIME, children))
        return tree
