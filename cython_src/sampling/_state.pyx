"""Keeps the derivations, the counts and the root index in step with each other."""

cimport cython
from libc.stdint cimport int32_t

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.forest._decomposition cimport NONE
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._root_index cimport add_head, head_nodes, remove_head
from scfg_sampler.sampling._rule_table cimport STORED, Rule, RuleTable
from scfg_sampler.sampling._signature cimport Signature, Signer
from scfg_sampler.sampling.models._model cimport Model, Rules

cdef enum:
    # A sentence's moves bring in at most this many rules for each of its nodes.
    NEW_RULES_PER_NODE = 4


@cython.final
cdef class State:
    """Counts the rules of `derivations` into a new `model`."""

    def __init__(self, Derivations derivations not None, Signer signer not None,
                 Model model not None, bint is_indexed):
        self.derivations, self.nodes = derivations, derivations.nodes
        self.signer, self.model, self.is_indexed = signer, model, is_indexed
        self.table = RuleTable()
        cdef int32_t sentence, node
        cdef Signature signature
        cdef Rule* rule
        with nogil:
            for node in range(derivations.n_nodes):
                self.nodes[node].rule = NONE
            for sentence in range(derivations.n_sentences):
                self.enter(sentence)
                for node in range(derivations.roots[sentence], derivations.roots[sentence + 1]):
                    if self.nodes[node].cut:
                        self._sign(node, &signature)
                        rule = self.table.fetch(&signature)
                        model.add(rule)
                        self._assign(node, rule)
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
        """The id of the rule that a node heads, or -1."""
        return self.nodes[<int32_t>range(self.derivations.n_nodes)[node]].rule

    def stored_rules(self):
        """By rule id: its count, its length and its heads in the root index."""
        cdef int32_t i, j
        cdef Rule* rule
        rules = {}
        for i in range(self.table.n_touched):
            rule = &self.table.rules[i]
            if rule.status == STORED:
                heads = [head_nodes(&rule.heads)[j] for j in range(rule.heads.size)]
                rules[i] = (rule.count, rule.length, heads)
        return rules

    cdef int enter(self, int32_t sentence) except -1 nogil:
        cdef int32_t node, first = self.derivations.roots[sentence]
        cdef int32_t last = self.derivations.roots[sentence + 1]
        self.table.reserve(NEW_RULES_PER_NODE * (last - first))
        for node in range(first, last):
            prefetch(self.table.rules + max(self.nodes[node].rule, 0))
        self.signer.load(sentence)
        return 0

    cdef void _sign(self, int32_t head, Signature* out) noexcept nogil:
        cdef int n_holes = self.derivations.find_holes(head)
        self.signer.sign(self.nodes[head].span, self.derivations.hole_spans.data(), n_holes, out)
        self.table.expect(out)

    cdef Rules proposed(self, int32_t head, int32_t node, bint cut) noexcept nogil:
        cdef Signature upper, lower
        cdef bint was_cut = self.nodes[node].cut
        self.nodes[node].cut = cut
        self._sign(head, &upper)
        self.nodes[node].cut = was_cut
        if not cut:
            return Rules(self.table.fetch(&upper), NULL)
        self._sign(node, &lower)
        cdef Rule* rule = self.table.fetch(&upper)
        # One new rule in both places must be one candidate, for the second sees the first's count.
        if lower.key == upper.key:
            return Rules(rule, rule)
        return Rules(rule, self.table.fetch(&lower))

    cdef int install(self, int32_t head, int32_t node, Rules rules) except -1 nogil:
        self._assign(head, rules.upper)
        self._assign(node, rules.lower)
        self.nodes[node].cut = rules.lower != NULL
        return 0

    cdef int _assign(self, int32_t node, Rule* rule) except -1 nogil:
        cdef int32_t rule_id = NONE if rule == NULL else rule - self.table.rules
        if self.is_indexed and rule_id != self.nodes[node].rule:
            if self.nodes[node].rule != NONE:
                remove_head(&self.rule_at(node).heads, self.nodes, node)
            if rule != NULL:
                add_head(&rule.heads, self.nodes, node)
        self.nodes[node].rule = rule_id
        return 0
