"""Finds all sites of a type (r2, slot, r3) through the root index."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.forest._span cimport Span, source_width, target_width
from scfg_sampler.sampling._node cimport (
    Node, first_child, first_hole, root_above, list_holes, next_hole,
)
from scfg_sampler.sampling._root_index cimport root_nodes
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport Rules

cdef enum:
    LOOKAHEAD = 8


cdef inline Node* _root(Rule* rule, int32_t i, Node* nodes, int reach) noexcept nogil:
    # Roots lie all over the corpus, so a search is bound by memory unless it asks early.
    # It will read about `reach` nodes on from each root: parents mostly precede their children.
    cdef const int32_t* roots = root_nodes(&rule.roots)
    cdef int32_t j
    for j in range(i + LOOKAHEAD - 1 if i else 0, min(i + LOOKAHEAD, rule.roots.size)):
        prefetch(nodes + roots[j])
        prefetch(nodes + roots[j] + reach // 2)
        prefetch(nodes + roots[j] + reach)
    return nodes + roots[i]


cdef inline int _slot(Node* site) noexcept nogil:
    # Which of r2's nonterminals the site fills, or would fill if it were cut.
    cdef Node* root = root_above(site)
    cdef Node* hole = first_hole(root)
    cdef int slot = 0
    while hole != root and hole.span.source_start < site.span.source_start:
        hole = next_hole(hole)
        slot += 1
    return slot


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
        self._holes.resize(state.derivations.max_holes)

    cdef int find(self, Site site, Rule* r1, Rules cut) except -1 nogil:
        self.sites.clear()
        self.sites.push_back(site)
        if r1.roots.size > (not site.cut):
            self._search_r1(site, r1)
        if min(cut.upper.roots.size, cut.lower.roots.size) > site.cut:
            if cut.upper.roots.size <= cut.lower.roots.size:
                self._search_r2(site, cut)
            else:
                self._search_r3(site, cut)
        return 0

    cdef int _search_r1(self, Site known, Rule* r1) except -1 nogil:
        cdef Span* holes = self._holes.data()
        cdef int32_t i, n_holes = self.state.derivations.list_merged_holes(known, holes)
        cdef Span place = _in_symbols(known.span, root_above(known).span, holes, n_holes)
        cdef Site site
        for i in range(r1.roots.size):
            site = self._site_at(_root(r1, i, self.state.nodes, 4), place)
            if site != NULL and site != known:
                self.sites.push_back(site)
        return 0

    cdef Site _site_at(self, Node* root, Span place) noexcept nogil:
        # The site at `place` in the rule of `root`, or NULL if the bracketing has no such node.
        cdef Span* holes = self._holes.data()
        cdef int i, n_holes = list_holes(root, holes)
        cdef int start = root.span.source_start + place.source_start
        cdef int end = root.span.source_start + place.source_end
        for i in range(n_holes):
            start += (source_width(holes[i]) - 1) * (holes[i].source_start < start)
            end += (source_width(holes[i]) - 1) * (holes[i].source_start < end)

        cdef Node* node = root
        cdef int step
        while node.span.source_start != start or node.span.source_end != end:
            step = node.next_sibling if node.span.source_end < end else node.first_child
            if step == 0 or node.span.source_start > start:
                return NULL
            node += step
        # A rule does not record its links, so the same source part may have another target part.
        cdef Span found = _in_symbols(node.span, root.span, holes, n_holes)
        if (node.is_site and found.target_start == place.target_start
                and found.target_end == place.target_end):
            return node
        return NULL

    cdef int _search_r2(self, Site known, Rules cut) except -1 nogil:
        cdef int32_t i, _, slot = _slot(known)
        cdef Node* node
        for i in range(cut.upper.roots.size):
            node = first_hole(_root(cut.upper, i, self.state.nodes, 4))
            for _ in range(slot):
                node = next_hole(node)
            if self.state.rule_at(node) == cut.lower and node.is_site and node != known:
                self.sites.push_back(node)
        return 0

    cdef int _search_r3(self, Site known, Rules cut) except -1 nogil:
        cdef int32_t i, slot = _slot(known)
        cdef Node* node
        for i in range(cut.lower.roots.size):
            node = _root(cut.lower, i, self.state.nodes, -4)
            if (self.state.rule_at(root_above(node)) == cut.upper and node.is_site
                    and node != known and _slot(node) == slot):
                self.sites.push_back(node)
        return 0

    cdef int sort_sites(self) except -1 nogil:
        # Leaves are in corpus order, and nodes that share their first leaf differ in width.
        cdef size_t i
        cdef Node* leaf
        self._order.resize(self.sites.size())
        for i in range(self.sites.size()):
            leaf = self.sites[i]
            while leaf.first_child:
                leaf = first_child(leaf)
            self._order[i].first = (leaf - self.state.nodes) << 16
            self._order[i].first |= source_width(self.sites[i].span)
            self._order[i].second = self.sites[i]
        sort(self._order.begin(), self._order.end())
        for i in range(self.sites.size()):
            self.sites[i] = self._order[i].second
        return 0
