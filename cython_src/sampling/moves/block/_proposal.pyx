"""The block move's proposal: the model with its counts frozen (Cohn and Blunsom 2010).

The base chart weighs every fragment as a new rule. Each match adds the difference from its true
weight. That is negative if a rule is in use but rarer than a new one, which `lexical` allows, and
then a draw from the base chart is thinned by rejection.
"""

cimport cython
from libc.math cimport exp
from libc.stdint cimport int32_t

from scfg_sampler.base._random cimport uniform
from scfg_sampler.forest._decomposition cimport NONE
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport log_of
from scfg_sampler.sampling.moves.block._base cimport BaseChart
from scfg_sampler.sampling.moves.block._filter cimport SourceFilter
from scfg_sampler.sampling.moves.block._forest cimport Choice, Forest, Phrase, tails_of
from scfg_sampler.sampling.moves.block._matches cimport LINK_EDGE, LINK_ITEM, LINK_PARTS, Matches

# A match keeps this share of a new rule's weight, which bounds both rejections and cancellation.
cdef double LEAST_SHARE = 1e-3
cdef double LARGEST_INSIDE = 1e200


@cython.final
cdef class Proposal:
    def __init__(self, State state not None, Forest forest not None, SourceFilter filter not None):
        self.state, self.forest = state, forest
        self.matches, self.base = Matches(state, forest, filter), BaseChart(forest)

    cdef int build(self) except -1 nogil:
        self.matches.find()
        self.base.fit(self.state.model)
        self.weights.resize(self.matches.patterns.size())
        self._weigh_patterns()
        self.sums.assign(self.matches.n_items, 0)
        self.extras.assign(self.matches.n_items, 0)

        cdef const int32_t* links = self.matches.links.data()
        cdef const Rule* rule
        cdef int phrase, arity
        cdef int32_t item, pattern, at = 0
        cdef double inside, envelope, new
        for phrase in range(self.forest.n_phrases):
            arity = self.forest.phrases[phrase].arity
            while at < self.matches.first_link[phrase + 1]:
                self.sums[links[at + LINK_ITEM]] += self._product(links + at, arity)
                at += LINK_PARTS + arity
            inside = envelope = self.base.open(phrase)
            for item in range(self.matches.first_item[phrase], self.matches.first_item[phrase + 1]):
                pattern = self.matches.items[item]
                rule = self.matches.patterns[pattern].rule
                if rule != NULL:
                    new = self.base.weight(phrase, rule.length)
                    self.extras[item] = max(self.weights[pattern], LEAST_SHARE * new) - new
                    inside += self.sums[item] * self.extras[item]
                    envelope += self.sums[item] * max(self.extras[item], 0)
            if not 1 / LARGEST_INSIDE < inside < LARGEST_INSIDE:
                return False
            self.base.close(phrase, inside)
            self.sums[self.matches.first_item[phrase]], self.envelopes[phrase] = inside, envelope
        return True

    cdef void _weigh_patterns(self) noexcept nogil:
        cdef const Rule* rule
        cdef double log_weight
        cdef int32_t i
        for i in range(self.matches.n_patterns):
            rule = self.matches.patterns[i].rule
            if rule != NULL:
                log_weight = log_of(self.state.model.probability(rule))
                log_weight -= self.base.word_weight * rule.log_unigram
                self.weights[i] = exp(self.state.model.beta * log_weight)

    cdef inline double _product(self, const int32_t* link, int arity) noexcept nogil:
        cdef double product = 1
        cdef int i
        for i in range(arity):
            product *= self.sums[link[LINK_PARTS + i]]
        return product

    cdef void draw(self, int phrase, Choice* choices) noexcept nogil:
        cdef double rest, new
        cdef int32_t item
        while True:
            rest = uniform(self.state.rng) * self.envelopes[phrase]
            for item in range(self.matches.first_item[phrase], self.matches.first_item[phrase + 1]):
                rest -= self.sums[item] * max(self.extras[item], 0)
                if rest < 0:
                    self._draw_item(phrase, item, choices)
                    return
            self.base.draw(phrase, choices, self.state.rng)
            item = self.matches.item_of(phrase, choices)
            if item == NONE or self.extras[item] >= 0:
                return
            rule = self.matches.patterns[self.matches.items[item]].rule
            new = self.base.weight(phrase, rule.length)
            if uniform(self.state.rng) * new >= -self.extras[item]:
                return

    cdef void _draw_item(self, int index, int32_t item, Choice* choices) noexcept nogil:
        cdef const Phrase* phrase = &self.forest.phrases[index]
        cdef const int32_t* link = NULL
        cdef int32_t i, tail, at = self.matches.first_link[index]
        cdef double rest = uniform(self.state.rng) * self.sums[item]
        while rest >= 0 and at < self.matches.first_link[index + 1]:
            if self.matches.links[at + LINK_ITEM] == item:
                link = &self.matches.links[at]
                rest -= self._product(link, phrase.arity)
            at += LINK_PARTS + phrase.arity
        choices[index].edge = link[LINK_EDGE]
        for i in range(phrase.arity):
            tail = tails_of(phrase, link[LINK_EDGE])[i]
            choices[tail].cut = link[LINK_PARTS + i] == self.matches.first_item[tail]
            if not choices[tail].cut:
                self._draw_item(tail, link[LINK_PARTS + i], choices)

    cdef double weight(self, int phrase, const Choice* choices, int length) noexcept nogil:
        cdef int32_t item = self.matches.item_of(phrase, choices)
        return self.base.weight(phrase, length) + (0 if item == NONE else self.extras[item])
