"""Keeps the derivations, the counts and the root index in step with each other."""

cimport cython
from libc.stdint cimport int32_t

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.forest._decomposition cimport NONE
from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport Node, root_above, list_holes
from scfg_sampler.sampling._root_index cimport add_root, root_nodes, remove_root
from scfg_sampler.sampling._rule_table cimport CANDIDATE, STORED, Rule, RuleTable
from scfg_sampler.sampling._rule_hash cimport RuleHasher
from scfg_sampler.sampling.models._model cimport Model, Rules

cdef enum:
    # A sentence's moves bring in at most this many rules for each of its nodes.
    NEW_RULES_PER_NODE = 4


cdef inline Rule* _fetch(State state, Span span, const Span* holes, int n_holes) noexcept nogil:
    cdef Rule* rule = state.table.fetch(state.hasher.key(span, holes, n_holes))
    if rule.status == CANDIDATE:
        state.hasher.measure(span, holes, n_holes, rule)
    return rule


@cython.final
cdef class State:
    """Counts the rules of new `derivations` into a new `model`."""

    def __init__(self, Derivations derivations not None, RuleHasher hasher not None,
                 Model model not None, bint is_indexed, int n_ranks):
        self.derivations, self.nodes = derivations, derivations.nodes
        self.hasher, self.model = hasher, model
        self.is_indexed, self.n_ranks = is_indexed, n_ranks
        self.table = RuleTable()
        self._holes.resize(derivations.max_holes)
        self._upper_holes.resize(derivations.max_holes + 1)
        cdef Span* holes = self._holes.data()
        cdef int32_t sentence, i
        cdef int n_holes
        cdef Node* node
        cdef Rule* rule
        with nogil:
            for sentence in range(derivations.n_sentences):
                self.enter(sentence)
                for i in range(derivations.roots[sentence], derivations.roots[sentence + 1]):
                    node = &self.nodes[i]
                    if node.cut:
                        n_holes = list_holes(node, holes)
                        rule = _fetch(self, node.span, holes, n_holes)
                        model.add(rule)
                        self.assign(node, rule)
                        self.table.settle(rule)

    def prepare(self):
        """Renews what the model holds fixed during a sweep."""
        with nogil:
            self.model.prepare(self.table)

    def log_likelihood(self):
        """The log of the joint probability of the rules, as of the last `prepare`."""
        cdef double result
        with nogil:
            result = self.model.log_likelihood(self.table)
        return result

    def rule_of(self, node):
        """The id of the rule that is rooted at a node, or -1."""
        return self.nodes[<int32_t>range(self.derivations.n_nodes)[node]].rule

    def stored_rules(self):
        """By rule id: its count, its length and its roots in the root index."""
        cdef int32_t i, j
        cdef Rule* rule
        rules = {}
        for i in range(self.table.n_touched):
            rule = &self.table.rules[i]
            if rule.status == STORED:
                roots = [root_nodes(&rule.roots)[j] for j in range(rule.roots.size)]
                rules[i] = (rule.count, rule.length, roots)
        return rules

    cdef int enter(self, int32_t sentence) except -1 nogil:
        cdef int32_t node, first = self.derivations.roots[sentence]
        cdef int32_t last = self.derivations.roots[sentence + 1]
        self.table.reserve(NEW_RULES_PER_NODE * (last - first))
        for node in range(first, last):
            self.table.expect_rule(self.nodes[node].rule)
        self.hasher.load(sentence)
        self.sentence = sentence
        return 0

    cdef Rules proposed(self, Node* node, bint cut) noexcept nogil:
        cdef Span* holes = self._holes.data()
        cdef int n_holes = self.derivations.list_merged_holes(node, holes)
        if not cut:
            return Rules(_fetch(self, root_above(node).span, holes, n_holes), NULL)
        return self._split(root_above(node).span, node.span, n_holes)

    cdef Rules proposed_shift(self, Node* node, Node* other) noexcept nogil:
        cdef int n_holes = self.derivations.list_merged_holes(node, self._holes.data())
        return self._split(root_above(node).span, other.span, n_holes)

    cdef Rules _split(self, Span span, Span part, int n_holes) noexcept nogil:
        # The holes within the part go to the lower rule, and the part takes their place.
        cdef const Span* holes = self._holes.data()
        cdef Span* outside = self._upper_holes.data()
        cdef int i, slot = 0, n_outside = 0
        cdef bint is_before, is_after
        for i in range(n_holes):
            is_before = holes[i].source_start < part.source_start
            is_after = holes[i].source_start >= part.source_end
            outside[n_outside + is_after] = holes[i]
            slot += is_before
            n_outside += is_before | is_after
        outside[slot] = part
        cdef uint128_t lower_key = self.hasher.key(part, holes + slot, n_holes - n_outside)
        self.table.expect(lower_key)
        cdef uint128_t upper_key = self.hasher.key(span, outside, n_outside + 1)
        self.table.expect(upper_key)
        self.table.expect_stored(lower_key)
        self.table.expect_stored(upper_key)
        cdef Rule* lower = self.table.fetch(lower_key)
        if lower.status == CANDIDATE:
            self.hasher.measure(part, holes + slot, n_holes - n_outside, lower)
        # One new rule in both places must be one candidate, for the second sees the first's count.
        cdef Rule* upper = lower if upper_key == lower_key else self.table.fetch(upper_key)
        if upper.status == CANDIDATE:
            self.hasher.measure(span, outside, n_outside + 1, upper)
        return Rules(upper, lower)

    cdef int install(self, Node* node, Rules rules) except -1 nogil:
        cdef Node* root = root_above(node)
        self.assign(root, rules.upper)
        self.assign(node, rules.lower)
        node.cut = rules.lower != NULL
        self.derivations.relink(root)
        if node.cut:
            self.derivations.relink(node)
        return 0

    cdef int install_shift(self, Node* node, Node* other, Rules rules) except -1 nogil:
        self.assign(node, NULL)
        node.cut, other.root = False, root_above(node) - other
        return self.install(other, rules)

    cdef int assign(self, Node* node, Rule* rule) except -1 nogil:
        cdef int32_t rule_id = NONE if rule == NULL else rule - self.table.rules
        if rule_id == node.rule:
            return 0
        if node.rule != NONE:
            if self.is_indexed:
                remove_root(&self.rule_at(node).roots, self.nodes, node - self.nodes)
            if self.n_ranks > 1:
                self._note_change(self.rule_at(node), -1)
        if rule != NULL:
            if self.is_indexed:
                add_root(&rule.roots, self.nodes, node - self.nodes)
            if self.n_ranks > 1:
                self._note_change(rule, 1)
        node.rule = rule_id
        return 0

    cdef int _note_change(self, Rule* rule, int amount) except -1 nogil:
        if rule.unsent == 0:
            self.changed.push_back(rule - self.table.rules)
        rule.unsent += amount
        return 0
