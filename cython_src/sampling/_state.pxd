cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._random cimport below, bitgen_t, uniform
from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport Node, root_above
from scfg_sampler.sampling._rule_table cimport Rule, RuleTable
from scfg_sampler.sampling._rule_hash cimport RuleHasher
from scfg_sampler.sampling.models._model cimport Model, Rules, value_of


# What a move works on. Between moves, each cut node names the rule of its fragment, the model
# counts exactly those rules, and the root index (if kept) lists exactly those nodes.
#
# Unless it `skips` a node, a move takes the `present` rules around it, gets `proposed` ones, scores
# both with the model, may `install` the new ones, and then calls `settle` on both.
@cython.final
cdef class State:
    cdef readonly Derivations derivations
    cdef readonly Model model
    cdef RuleTable table
    cdef RuleHasher hasher
    cdef Node* nodes  # derivations.nodes
    cdef bint is_indexed
    # In a parallel run, the model also counts the other ranks' rules as last heard of, and
    # `changed` holds the id of each rule with an unsent change, perhaps more than once.
    cdef int n_ranks
    cdef vector[int32_t] changed
    cdef bitgen_t* rng  # set for the length of a sweep
    cdef int32_t sentence  # the last that was entered
    cdef vector[Span] _holes, _upper_holes

    # Readies `proposed` for this sentence's nodes.
    cdef int enter(self, int32_t sentence) except -1 nogil
    # The rules around `node`, in the present bracketing, if its flag were `cut`.
    cdef Rules proposed(self, Node* node, bint cut) noexcept nogil
    # The rules if the cut at `node` moved to `other`, which is uncut and touches its fragments.
    cdef Rules proposed_shift(self, Node* node, Node* other) noexcept nogil
    # Makes `rules` the rules around `node`, and sets its flag. Leaves the counts to the caller.
    cdef int install(self, Node* node, Rules rules) except -1 nogil
    # Likewise, for the rules that `proposed_shift` gave.
    cdef int install_shift(self, Node* node, Node* other, Rules rules) except -1 nogil
    # Makes `node` a root of the rule, or of none. Leaves flags, links and counts to the caller.
    cdef int assign(self, Node* node, Rule* rule) except -1 nogil
    cdef Rules _split(self, Span span, Span part, int n_holes) noexcept nogil
    cdef int _note_change(self, Rule* rule, int amount) except -1 nogil

    cdef inline Rule* rule_at(self, Node* root) noexcept nogil:
        return &self.table.rules[root.rule]

    # The draw depends only on the root above the node, which no move at the node changes.
    cdef inline bint skips(self, Node* node) noexcept nogil:
        return root_above(node).n_skips and below(self.rng, root_above(node).n_skips + 1) != 0

    # Metropolis, for a symmetric proposal. If true, the model counts `new` in place of `old`.
    cdef inline bint accepts(self, Rules new, Rules old) noexcept nogil:
        self.model.remove_rules(old)
        if uniform(self.rng) < value_of(self.model.odds(new, old)):
            self.model.add_rules(new)
            return True
        self.model.add_rules(old)
        return False

    cdef inline Rules present(self, Node* node) noexcept nogil:
        cdef Rule* lower = self.rule_at(node) if node.cut else NULL
        return Rules(self.rule_at(root_above(node)), lower)

    cdef inline void settle(self, Rules rules) noexcept nogil:
        self.table.settle(rules.upper)
        if rules.lower != NULL:
            self.table.settle(rules.lower)
