"""Finds all sites of a type (r2, slot, r3) through the root index."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.algorithm cimport sort

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.forest._decomposition cimport NONE
from scfg_sampler.forest._span cimport Span, source_width, target_width
from scfg_sampler.sampling._derivations cimport Node
from scfg_sampler.sampling._root_index cimport head_nodes
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._token cimport Site

cdef enum:
    LOOKAHEAD = 8


cdef inline int32_t _head(Rule* rule, int32_t i, const Node* nodes) noexcept nogil:
    # Heads lie all over the corpus, so a search is bound by memory unless it asks early.
    cdef const int32_t* heads = head_nodes(&rule.heads)
    cdef int32_t j
    for j in range(i + LOOKAHEAD - 1 if i else 0, min(i + LOOKAHEAD, rule.heads.size)):
        prefetch(nodes + heads[j])
        prefetch(nodes + heads[j] + 2)
    return heads[i]


cdef inline Span _in_symbols(Span part, Span whole, const Span* holes, int n_holes) noexcept nogil:
    # The place of `part` in the strings of the rule over `whole`, where a hole is one symbol.
    cdef int i, source_saved, target_saved
    cdef Span place = Span(
        part.source_start - whole.source_start, part.source_end - whole.source_start,
        part.target_start - whole.target_start, part.target_end - whole.target_start,
    )
    for i in range(n_holes):
        source_saved, target_saved = source_width(holes[i]) - 1, target_width(holes[i]) - 1
        place.source_start -= source_saved * (holes[i].source_end <= part.source_start)
        place.source_end -= source_saved * (holes[i].source_end <= part.source_end)
        place.target_start -= target_saved * (holes[i].target_end <= part.target_start)
        place.target_end -= target_saved * (holes[i].target_end <= part.target_end)
    return place


@cython.final
cdef class SiteFinder:
    def __init__(self, State state not None):
        if not state.is_indexed:
            raise ValueError("type moves need a state that keeps the root index")
        self.state = state

    cdef int find(self, Site site, Rule* r1, Rules cut) except -1 nogil:
        cdef bint is_cut = self.state.nodes[site.node].cut
        self.sites.clear()
        self.sites.push_back(site)
        self._describe(site)
        if r1.heads.size > (not is_cut):
            self._search_r1(r1, site)
        if min(cut.upper.heads.size, cut.lower.heads.size) > is_cut:
            if cut.upper.heads.size <= cut.lower.heads.size:
                self._search_r2(cut, site)
            else:
                self._search_r3(cut, site)
        return 0

    cdef void _describe(self, Site site) noexcept nogil:
        cdef Node* node = &self.state.nodes[site.node]
        cdef bint is_cut = node.cut
        node.cut = False
        cdef int i, n_holes = self.state.derivations.find_holes(site.head)
        node.cut = is_cut
        cdef const Span* holes = self.state.derivations.hole_spans.data()
        self._place = _in_symbols(node.span, self.state.nodes[site.head].span, holes, n_holes)
        self._slot = 0
        for i in range(n_holes):
            self._slot += holes[i].source_start < node.span.source_start

    cdef int32_t _uncut_site(self, int32_t head) noexcept nogil:
        # The site at `_place` under a head of r1, or NONE if the bracketing has no such node.
        cdef const Node* nodes = self.state.nodes
        cdef int i, n_holes = self.state.derivations.find_holes(head)
        cdef const Span* holes = self.state.derivations.hole_spans.data()
        cdef int start = nodes[head].span.source_start + self._place.source_start
        cdef int end = nodes[head].span.source_start + self._place.source_end
        for i in range(n_holes):
            start += (source_width(holes[i]) - 1) * (holes[i].source_start < start)
            end += (source_width(holes[i]) - 1) * (holes[i].source_start < end)

        cdef int32_t node = nodes[head].first_child
        while node != NONE and nodes[node].span.source_start <= start:
            if nodes[node].span.source_end < end:
                node = nodes[node].next_sibling
            elif source_width(nodes[node].span) > end - start:
                node = nodes[node].first_child
            else:
                break
        else:
            return NONE
        # A rule does not record its links, so the same source part may have another target part.
        cdef Span place = _in_symbols(nodes[node].span, nodes[head].span, holes, n_holes)
        if (nodes[node].is_site and place.target_start == self._place.target_start
                and place.target_end == self._place.target_end):
            return node
        return NONE

    cdef int _search_r1(self, Rule* r1, Site known) except -1 nogil:
        cdef int32_t i, head, node
        for i in range(r1.heads.size):
            head = _head(r1, i, self.state.nodes)
            if head != known.head:
                node = self._uncut_site(head)
                if node != NONE:
                    self.sites.push_back(Site(node, head))
        return 0

    cdef int _search_r2(self, Rules cut, Site known) except -1 nogil:
        cdef int32_t i, head, node
        for i in range(cut.upper.heads.size):
            head = _head(cut.upper, i, self.state.nodes)
            if head != known.head:
                self.state.derivations.find_holes(head)
                node = self.state.derivations.holes[self._slot]
                if self.state.rule_at(node) == cut.lower and self.state.nodes[node].is_site:
                    self.sites.push_back(Site(node, head))
        return 0

    cdef int _search_r3(self, Rules cut, Site known) except -1 nogil:
        cdef int32_t i, head, node
        for i in range(cut.lower.heads.size):
            node = _head(cut.lower, i, self.state.nodes)
            if node != known.node and self.state.nodes[node].is_site:
                head = self.state.derivations.head_above(node)
                if self.state.rule_at(head) == cut.upper:
                    self.state.derivations.find_holes(head)
                    if self.state.derivations.holes[self._slot] == node:
                        self.sites.push_back(Site(node, head))
        return 0

    cdef int sort(self) except -1 nogil:
        # Leaves are in corpus order, and nodes that share their first leaf differ in width.
        cdef const Node* nodes = self.state.nodes
        cdef size_t i
        cdef int32_t leaf
        cdef Site site
        self._order.resize(self.sites.size())
        for i in range(self.sites.size()):
            site = self.sites[i]
            leaf = site.node
            while nodes[leaf].first_child != NONE:
                leaf = nodes[leaf].first_child
            self._order[i].first = <uint64_t>leaf << 32 | source_width(nodes[site.node].span)
            self._order[i].second = <uint64_t>site.node << 32 | site.head
        sort(self._order.begin(), self._order.end())
        for i in range(self.sites.size()):
            self.sites[i] = Site(self._order[i].second >> 32, <uint32_t>self._order[i].second)
        return 0
