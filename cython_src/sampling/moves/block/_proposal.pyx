"""The block move's proposal: the model with its counts frozen (Cohn and Blunsom 2010).

The base chart weighs every fragment as a new rule. Each match adds the difference from its true
weight. That is negative if a rule is in use but rarer than a new one, which `lexical` allows, and
then a draw from the base chart is thinned by rejection.
"""

cimport cython
from libc.math cimport exp, fabs
from libc.stdint cimport int16_t, int32_t
from libc.string cimport memset

from scfg_sampler.base._random cimport uniform
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport log_of
from scfg_sampler.sampling.moves.block._base cimport N_LINES, BaseChart, weight_on
from scfg_sampler.sampling.moves.block._filter cimport SourceFilter
from scfg_sampler.sampling.moves.block._forest cimport Choice, BlockForest, Phrase, tails_of
from scfg_sampler.sampling.moves.block._matches cimport (
    LEFT, LINK_EDGE, LINK_ITEM, LINK_PARTS, RIGHT, Extension, Matches, has_items,
)

# A match keeps this share of a new rule's weight, which bounds both rejections and cancellation.
cdef double LEAST_SHARE = 1e-3
cdef double LARGEST_INSIDE = 1e200


cdef inline double _positive_part(double x) noexcept nogil:
    return (x + fabs(x)) / 2  # `max` compiles to a branch


@cython.final
cdef class Proposal:
    def __init__(self, State state not None, BlockForest forest not None,
                 SourceFilter filter not None):
        self.state, self.forest = state, forest
        self.matches, self.base = Matches(state, forest, filter), BaseChart(forest)

    cdef int build(self) except -1 nogil:
        self.matches.find()
        self.base.fit(self.state.model)
        self.extras.resize(self.matches.patterns.all.size())
        self._weigh_patterns()
        self.sums.resize(self.matches.items.size())

        cdef double* sums = self.sums.data()
        cdef const int32_t* link = self.matches.links.data()
        cdef const int32_t* end
        cdef int phrase, arity
        cdef double inside
        memset(sums, 0, self.matches.n_items * sizeof(double))
        for phrase in range(self.forest.n_phrases):
            arity = self.forest.phrases[phrase].arity
            end = self.matches.links.data() + self.matches.first_link[phrase + 1]
            while link != end:
                sums[link[LINK_ITEM]] += self._product(link, arity)
                link += LINK_PARTS + arity
            self.as_new[phrase] = self.base.open(phrase)
            inside = self.as_new[phrase] + self._sum_extras(phrase)
            if not 1 / LARGEST_INSIDE < inside < LARGEST_INSIDE:
                return False
            self.base.close(phrase, inside)
            sums[self.matches.first_item[phrase]] = inside
            self._sum_extensions(phrase)
        return True

    cdef void _weigh_patterns(self) noexcept nogil:
        cdef const Rule* rule
        cdef double weight, new
        cdef int32_t i, k
        memset(self.extras.data(), 0, self.matches.patterns.size * sizeof(Extra))
        for i in range(self.matches.patterns.size):
            rule = self.matches.patterns.all[i].rule
            if rule != NULL:
                weight = exp(self.state.model.beta * (
                    log_of(self.state.model.probability(rule))
                    - self.base.word_weight * rule.log_unigram
                ))
                for k in range(N_LINES):
                    new = weight_on(&self.base.lines[k], rule.length)
                    self.extras[i].on[k] = max(weight, LEAST_SHARE * new) - new

    cdef inline double _sum_extras(self, int index) noexcept nogil:
        cdef const Phrase* phrase = &self.forest.phrases[index]
        cdef const int16_t* tails
        cdef int32_t i, line = self.base.line_of[index]
        cdef double total = 0
        if has_items(phrase):
            for i in range(self.matches.first_item[index] + 1, self.matches.first_item[index + 1]):
                total += self.sums[i] * self.extras[self.matches.items[i]].on[line]
            return total
        for i in range(phrase.n_edges):
            tails = tails_of(phrase, i)
            total += (self.extended[tails[LEFT]][LEFT].on[line] * self.base.inside[tails[RIGHT]]
                      + self.extended[tails[RIGHT]][RIGHT].on[line] * self.base.inside[tails[LEFT]])
        return total

    cdef inline void _sum_extensions(self, int phrase) noexcept nogil:
        cdef const Extension* extension
        cdef Extra total
        cdef int32_t side, i, k
        for side in range(2):
            memset(&total, 0, sizeof(total))
            for i in range(self.matches.extended[phrase][side].start,
                           self.matches.extended[phrase][side].end):
                extension = &self.matches.extensions[i]
                for k in range(N_LINES):
                    total.on[k] += self.sums[extension.item] * self.extras[extension.pattern].on[k]
            for k in range(N_LINES):
                self.extended[phrase][side].on[k] = total.on[k]

    cdef inline double _product(self, const int32_t* link, int arity) noexcept nogil:
        if arity == 2:
            return self.sums[link[LINK_PARTS]] * self.sums[link[LINK_PARTS + 1]]
        cdef double product = 1
        cdef int i
        for i in range(arity):
            product *= self.sums[link[LINK_PARTS + i]]
        return product

    cdef void draw(self, int phrase, Choice* choices) noexcept nogil:
        cdef double extra, new, matched = -self._scan(phrase, 0, NULL)
        cdef int line = self.base.line_of[phrase]
        cdef int32_t pattern
        cdef double rest
        while True:
            rest = uniform(self.state.rng) * (matched + self.as_new[phrase])
            if rest < matched and self._scan(phrase, rest, choices) < 0:
                return
            self.base.draw(phrase, choices, self.state.rng)
            pattern = self.matches.pattern_of(phrase, choices)
            extra = self.extras[pattern].on[line]
            if extra >= 0:
                return
            new = weight_on(&self.base.lines[line], self.matches.patterns.all[pattern].rule.length)
            if uniform(self.state.rng) * new >= -extra:
                return

    cdef double _scan(self, int index, double rest, Choice* choices) noexcept nogil:
        # Takes each positive extra at the phrase from `rest`, and returns what is left. Given
        # `choices`, stops at the match that makes it negative, and draws a fragment of that.
        cdef const Phrase* phrase = &self.forest.phrases[index]
        cdef const int16_t* tails
        cdef Extension extension
        cdef int32_t i, edge, side, line = self.base.line_of[index]
        if has_items(phrase):
            for i in range(self.matches.first_item[index] + 1, self.matches.first_item[index + 1]):
                rest -= self.sums[i] * _positive_part(self.extras[self.matches.items[i]].on[line])
                if choices != NULL and rest < 0:
                    self._draw_item(index, i, choices)
                    break
            return rest
        for edge in range(phrase.n_edges):
            tails = tails_of(phrase, edge)
            for side in range(2):
                for i in range(self.matches.extended[tails[side]][side].start,
                               self.matches.extended[tails[side]][side].end):
                    extension = self.matches.extensions[i]
                    rest -= (self.sums[extension.item] * self.base.inside[tails[1 - side]]
                             * _positive_part(self.extras[extension.pattern].on[line]))
                    if choices != NULL and rest < 0:
                        choices[index].edge, choices[tails[1 - side]].cut = edge, True
                        self._draw_tail(tails[side], extension.item, choices)
                        return rest
        return rest

    cdef inline void _draw_tail(self, int tail, int32_t item, Choice* choices) noexcept nogil:
        choices[tail].cut = item == self.matches.first_item[tail]
        if not choices[tail].cut:
            self._draw_item(tail, item, choices)

    cdef void _draw_item(self, int index, int32_t item, Choice* choices) noexcept nogil:
        cdef const Phrase* phrase = &self.forest.phrases[index]
        cdef const int32_t* link = NULL
        cdef int32_t i, at = self.matches.first_link[index]
        cdef double rest = uniform(self.state.rng) * self.sums[item]
        while rest >= 0 and at < self.matches.first_link[index + 1]:
            if self.matches.links[at + LINK_ITEM] == item:
                link = &self.matches.links[at]
                rest -= self._product(link, phrase.arity)
            at += LINK_PARTS + phrase.arity
        choices[index].edge = link[LINK_EDGE]
        for i in range(phrase.arity):
            self._draw_tail(tails_of(phrase, link[LINK_EDGE])[i], link[LINK_PARTS + i], choices)

    cdef double weight(self, int phrase, const Choice* choices, int length) noexcept nogil:
        cdef int line = self.base.line_of[phrase]
        return (weight_on(&self.base.lines[line], length)
                + self.extras[self.matches.pattern_of(phrase, choices)].on[line])
