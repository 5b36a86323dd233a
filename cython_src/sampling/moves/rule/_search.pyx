"""Finds the sites of a rule move through the root index."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort, upper_bound

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.forest._span cimport source_width
from scfg_sampler.sampling._node cimport Node, first_hole, next_hole, parent
from scfg_sampler.sampling._root_index cimport root_nodes
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.rule._junction cimport (
    ABOVE, LEFT, RIGHT, Growth, Junction, describe_middle, describe_side, place_in_rule,
    read_long, read_short,
)


cdef inline int32_t _word(State state, Junction* junction, Growth growth, int side) noexcept nogil:
    if side == growth.pivot or growth.cuts >> side & 1:
        return -1
    return state.hasher.source.sentences.row(junction.sentence)[junction.spans[side].source_start]


@cython.final
cdef class JunctionFinder:
    def __init__(self, State state not None):
        if not state.is_indexed:
            raise ValueError("rule moves need a state that keeps the root index")
        self.state = state

    cdef void read_pattern(self, Junction* junction, Growth growth, Pattern* pattern
                           ) noexcept nogil:
        pattern.growth, pattern.kind = growth, junction.row.top.kind
        pattern.place, pattern.slot = place_in_rule(junction, growth), junction.bounds[0]
        pattern.words[LEFT] = _word(self.state, junction, growth, LEFT)
        pattern.words[RIGHT] = _word(self.state, junction, growth, RIGHT)
        describe_side(junction, self.state, growth.pivot, &pattern.short_rule, True)
        describe_middle(junction, self.state, growth.cuts, &pattern.long_rule, True)

    cdef int find(self, const Pattern* pattern, Rule* short_rule, Rule* long_rule) except -1 nogil:
        cdef vector[int32_t]* starts = &self.state.derivations.roots
        cdef Junction junction
        cdef Node* root
        cdef Rule* rule
        cdef size_t i
        cdef int32_t j
        self.sites.clear()
        self._roots.clear()
        for i in range(2):
            rule = long_rule if i else short_rule
            for j in range(rule.roots.size if rule != NULL else 0):
                self._roots.push_back(root_nodes(&rule.roots)[j])
                prefetch(self.state.nodes + self._roots.back())
        sort(self._roots.begin(), self._roots.end())
        for i in range(self._roots.size()):
            root = self.state.nodes + self._roots[i]
            if not self._read(&junction, pattern, root, self.state.rule_at(root) == short_rule):
                continue
            j = upper_bound(starts.begin(), starts.end(), self._roots[i]) - starts.begin() - 1
            if ((i == 0 or self._roots[i - 1] < starts[0][j])
                    and (i + 1 == self._roots.size() or self._roots[i + 1] >= starts[0][j + 1])):
                junction.sentence = j
                if self._fits(&junction, pattern):
                    self.sites.push_back(junction)
        return 0

    cdef bint _read(self, Junction* junction, const Pattern* pattern, Node* root, bint is_short
                    ) noexcept nogil:
        cdef Node* node = first_hole(root)
        cdef int _, position = root.span.source_start + pattern.place
        if not is_short:
            while node != root and node.span.source_start < position:
                position += source_width(node.span) - 1
                node = next_hole(node)
            node = node_split_at(root, position)
            return (node != NULL and node.kind == pattern.kind
                    and read_long(junction, node, pattern.growth))
        if pattern.growth.pivot == ABOVE:
            for _ in range(pattern.slot):
                node = next_hole(node)
        elif root.parent and (root.next_sibling != 0) == (pattern.growth.pivot == LEFT):
            node = parent(root)
        else:
            return False
        return node.kind == pattern.kind and read_short(junction, node, pattern.growth)

    cdef bint _fits(self, Junction* junction, const Pattern* pattern) noexcept nogil:
        cdef Growth growth = pattern.growth
        cdef Rule rule
        if (_word(self.state, junction, growth, LEFT) != pattern.words[LEFT]
                or _word(self.state, junction, growth, RIGHT) != pattern.words[RIGHT]
                or place_in_rule(junction, growth) != pattern.place):
            return False
        self.state.hasher.load(junction.sentence)
        describe_middle(junction, self.state, growth.cuts, &rule, False)
        if rule.key != pattern.long_rule.key:
            return False
        describe_side(junction, self.state, growth.pivot, &rule, False)
        return rule.key == pattern.short_rule.key
