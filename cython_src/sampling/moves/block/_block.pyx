"""The block move: a sentence's bracketing and cuts at once, by Metropolis-Hastings."""

cimport cython
from libc.math cimport exp, log

from scfg_sampler.base._random cimport below, uniform
from scfg_sampler.forest._span cimport Span, source_width
from scfg_sampler.sampling._node cimport Node, first_child, root_above, next_sibling
from scfg_sampler.sampling._rule_table cimport CANDIDATE, Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport log_of
from scfg_sampler.sampling.moves._move cimport Move
from scfg_sampler.sampling.moves.block._filter cimport SourceFilter
from scfg_sampler.sampling.moves.block._forest cimport MAX_PHRASES, MAX_WIDTH, Choice, BlockForest
from scfg_sampler.sampling.moves.block._proposal cimport Proposal

from scfg_sampler.sampling.moves._edge import EdgeMove
from scfg_sampler.sampling.moves._token import TokenMove


cdef enum:
    # A rule that is in use but not matched is seldom proposed, so a block that has one seldom
    # moves. In one sweep of this many, a sentence first gets token and edge moves to free it.
    LOCAL_PERIOD = 16


# A derivation of the loaded forest, with the rule of each cut phrase.
cdef struct Candidate:
    Choice[MAX_PHRASES] choices
    int[2 * MAX_WIDTH] roots
    Rule* rules[2 * MAX_WIDTH]
    int n_roots


@cython.final
cdef class BlockMove(Move):
    """Resamples all that lies under each highest cut node of at most `max_width` source words.

    That is the root, unless the sentence is long. The move leaves these nodes as they are, and the
    nodes above them get token and edge moves. No other move may share its sweep: the filter
    would miss that move's rules.
    """

    cdef int max_width, local_period
    cdef BlockForest forest
    cdef SourceFilter filter
    cdef Proposal proposal
    cdef Move token, edge
    cdef Candidate old, new
    cdef Rule* rule_by_phrase[MAX_PHRASES]

    def __init__(self, State state not None, int max_width=MAX_WIDTH,
                 int local_period=LOCAL_PERIOD):
        super().__init__(state)
        self.max_width, self.local_period = min(max_width, MAX_WIDTH), local_period
        self.forest, self.filter = BlockForest(state.derivations), SourceFilter(state)
        self.proposal = Proposal(state, self.forest, self.filter)
        self.token, self.edge = TokenMove(state), EdgeMove(state)

    cdef int begin_sweep(self) except -1 nogil:
        self.n_proposed = self.n_accepted = 0
        return self.filter.rebuild()

    cdef int apply(self, Node* node) except -1 nogil:
        if node.parent:
            return 0
        if self.local_period and below(self.state.rng, self.local_period) == 0:
            self.visit(node, 0)
        return self.visit(node, self.max_width)

    cdef int visit(self, Node* node, int max_width) except -1 nogil:
        if node.is_site:
            self.token.apply(node)
            self.keep_filter(node)
        if node.cut and source_width(node.span) <= max_width and self.resample(node):
            return 0
        if not node.first_child:
            return 0
        self.edge.apply(node)
        cdef Node* child = first_child(node)
        self.keep_filter(child)
        if child.next_sibling:
            self.keep_filter(next_sibling(child))
        self.visit(child, max_width)
        while child.next_sibling:
            child = next_sibling(child)
            self.visit(child, max_width)
        return 0

    cdef void keep_filter(self, Node* node) noexcept nogil:
        self.filter.add(root_above(node))
        if node.cut:
            self.filter.add(node)

    cdef int resample(self, Node* top) except -1 nogil:
        # False if there is no proposal, which does not depend on the derivation under `top`.
        self.forest.load(top, self.old.choices)
        cdef double log_odds = -self.remove_old()
        cdef bint is_possible = self.proposal.build(), is_accepted = False
        cdef int i
        self.new.n_roots = 0
        if is_possible:
            log_odds += self.add_new()
            log_odds *= self.state.model.beta
            log_odds += self.log_weight(&self.old) - self.log_weight(&self.new)
            is_accepted = uniform(self.state.rng) < exp(log_odds)
            self.n_proposed += 1
            self.n_accepted += is_accepted
        if is_accepted:
            self.install_new()
        else:
            for i in range(self.new.n_roots):
                self.state.model.remove(self.new.rules[i])
            for i in range(self.old.n_roots):
                self.state.model.add(self.old.rules[i])
        for i in range(self.old.n_roots):
            self.state.table.settle(self.old.rules[i])
        for i in range(self.new.n_roots):
            self.state.table.settle(self.new.rules[i])
        return is_possible

    cdef double remove_old(self) noexcept nogil:
        # Returns the log probability of the rules, given all others.
        cdef double log_probability = 0
        cdef Node* node
        cdef Rule* rule
        cdef int i
        self.old.n_roots = 0
        for i in range(self.forest.n_nodes):
            node = self.forest.nodes[i]
            if node.cut:
                rule = self.old.rules[self.old.n_roots] = self.state.rule_at(node)
                self.old.roots[self.old.n_roots] = self.forest.phrase_at(node.span)[0]
                self.old.n_roots += 1
                self.state.model.remove(rule)
                log_probability += log_of(self.state.model.probability(rule))
        return log_probability

    cdef double add_new(self) noexcept nogil:
        # Draws the fragments top-down, and likewise returns the log probability of their rules.
        cdef Candidate* new = &self.new
        cdef double log_probability = 0
        cdef Span[MAX_WIDTH] spans
        cdef Span span
        cdef Rule* rule
        cdef int* holes
        cdef int j, n_holes, i = 0
        new.roots[0], new.n_roots = self.forest.top(), 1
        while i < new.n_roots:
            self.proposal.draw(new.roots[i], new.choices)
            holes = &new.roots[new.n_roots]
            n_holes = self.forest.list_holes(new.roots[i], new.choices, holes) - holes
            for j in range(n_holes):
                spans[j] = self.forest.phrases[holes[j]].span
            span = self.forest.phrases[new.roots[i]].span
            rule = self.state.table.fetch(self.state.hasher.key(span, spans, n_holes))
            if rule.status == CANDIDATE:
                self.state.hasher.measure(span, spans, n_holes, rule)
            log_probability += log_of(self.state.model.probability(rule))
            self.state.model.add(rule)
            self.state.table.settle(rule)  # the derivation may use it again
            new.rules[i] = rule
            new.n_roots += n_holes
            i += 1
        return log_probability

    cdef double log_weight(self, const Candidate* derivation) noexcept nogil:
        cdef double total = 0
        cdef int i
        for i in range(derivation.n_roots):
            total += log(self.proposal.weight(
                derivation.roots[i], derivation.choices, derivation.rules[i].length
            ))
        return total

    cdef int install_new(self) except -1 nogil:
        cdef Rule** rules = self.rule_by_phrase
        cdef Node* node
        cdef Rule* rule
        cdef int i
        for i in range(self.new.n_roots):
            rules[self.new.roots[i]] = self.new.rules[i]
        self.forest.store(self.new.choices)
        for i in range(self.forest.n_nodes):
            node = self.forest.nodes[i]
            rule = rules[self.forest.phrase_at(node.span)[0]] if node.cut else NULL
            self.state.assign(node, rule)
            # A rule with more uses than the block has was in use before.
            if node.cut and rule.count <= self.new.n_roots:
                self.filter.add(node)
        return 0
