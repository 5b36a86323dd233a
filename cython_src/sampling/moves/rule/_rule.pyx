"""The rule move: a rule gains or loses a nonterminal or a word at its edge, in all its uses.

A type move changes only the sites whose neighbours and bracketing are the same. So it seldom
reaches every use of a rule, and one that is left keeps the rule, and its charge, alive. Here each
site has its own neighbours, whose cuts are drawn too, and the long rule's bracketing is summed out.
"""

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from scfg_sampler.base._random cimport random_bits, uniform
from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._rule_table cimport CANDIDATE, Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport Rules, log_of
from scfg_sampler.sampling.moves._move cimport Move
from scfg_sampler.sampling.moves.rule._junction cimport (
    ABOVE, ALL_CUT, Growth, Junction, describe_middle, describe_side, install,
    read_long, read_short,
)
from scfg_sampler.sampling.moves.rule._row cimport count_bracketings
from scfg_sampler.sampling.moves.rule._search cimport JunctionFinder, Pattern, node_split_at

cdef enum:
    # With these, no sum over subsets of the sites leaves the range of a double.
    MAX_SITES = 80
    MAX_LOG_ODDS = 8


# What one junction may become. Arrays of 8 are by its set of cuts.
cdef struct Choices:
    Junction* junction
    int allowed  # a bit for each set of cuts
    int new_cuts
    Rule sides[3]
    Rule middles[8]
    double log_bracketings  # how many more the long rule has
    double log_weights[8]  # in the proposal; under the long rule, with its bracketings
    double log_short  # of their sum under the short rule
    double odds  # of the long rule, relative to the other sites'


@cython.final
cdef class RuleMove(Move):
    """Metropolis-Hastings on all sites of a pair of rules, tried at each split of a sentence.

    The proposal is the Gibbs draw that would hold if the neighbours' counts stayed as they are
    without the sites. The sites, the choice of the pair and the proposal are the same after a move.
    """

    cdef JunctionFinder finder
    cdef vector[Choices] sites
    cdef vector[double] sums
    cdef double log_g[MAX_SITES + 1]
    cdef Pattern pattern
    cdef double budget  # with k uses of the two rules, it goes on with probability budget / k
    cdef int least  # of the sites; cheaper moves can deal with fewer

    uses_root_index = True

    def __init__(self, State state not None, double budget=8, int least=3):
        super().__init__(state)
        self.finder, self.budget, self.least = JunctionFinder(state), budget, least

    cdef int apply(self, Node* root) except -1 nogil:
        if root.parent:
            return 0
        cdef int position
        cdef Node* node
        for position in range(root.span.source_start + 1, root.span.source_end):
            node = node_split_at(root, position)
            if node != NULL and self.attempt(node):
                self.state.enter(self.state.sentence)
        return 0

    cdef int attempt(self, Node* node) except -1 nogil:
        # False if it has not gone past its own sentence.
        cdef uint64_t coins = random_bits(self.state.rng)
        cdef Growth growth
        cdef Junction junction
        growth.pivot = (coins & 0xFFFFFFFFUL) * 3 >> 32
        growth.cuts = (coins >> 32 | 1 << ABOVE) & ALL_CUT & ~(1 << growth.pivot)
        if not (read_short(&junction, node, growth) if coins >> 63
                else read_long(&junction, node, growth)):
            return False
        junction.sentence = self.state.sentence
        self.finder.read_pattern(&junction, growth, &self.pattern)
        cdef Rule* short_rule = self.state.table.find(self.pattern.short_rule.key)
        cdef Rule* long_rule = self.state.table.find(self.pattern.long_rule.key)
        cdef int k = _n_roots(short_rule) + _n_roots(long_rule)
        if k < self.least or uniform(self.state.rng) * k >= self.budget:
            return False
        self.finder.find(&self.pattern, short_rule, long_rule)
        if self.least <= <int>self.finder.sites.size() <= MAX_SITES:
            self.list_choices()
            self.state.table.reserve(4 * self.sites.size() + 2)
            if self.sites.size():
                self.resample()
        return True

    cdef int list_choices(self) except -1 nogil:
        cdef size_t i, n = 0
        self.sites.resize(self.finder.sites.size())
        for i in range(self.finder.sites.size()):
            n += self.describe(&self.finder.sites[i], &self.sites[n])
        self.sites.resize(n)
        return 0

    cdef bint describe(self, Junction* junction, Choices* site) noexcept nogil:
        # False if the site has no choice. No neighbour may be one of the two rules, since that
        # would make or destroy a site.
        cdef Growth growth = self.pattern.growth
        cdef int side, cuts, uncut = 0, needed = junction.fixed | 1 << growth.pivot
        cdef double n_long = count_bracketings(&junction.row, self.state.derivations, False)
        cdef double n_short = count_bracketings(&junction.row, self.state.derivations, True)
        if junction.row.n_units == 2:
            n_long *= self.state.derivations.fits(junction.spans[growth.pivot])
        if n_long * n_short == 0:
            return False
        site.junction, site.log_bracketings = junction, log(n_long / n_short)
        self.state.hasher.load(junction.sentence)
        site.sides[growth.pivot] = self.pattern.short_rule
        for side in range(3):
            if not needed >> side & 1:
                describe_side(junction, self.state, side, &site.sides[side], True)
                uncut |= self.is_moved(&site.sides[side]) << side
        site.middles[growth.cuts], site.allowed = self.pattern.long_rule, 0
        for cuts in range(8):
            if cuts & needed == needed and not cuts & uncut:
                describe_middle(junction, self.state, cuts, &site.middles[cuts], True)
                site.allowed |= (not self.is_moved(&site.middles[cuts])) << cuts
        site.allowed |= 1 << growth.cuts
        return site.allowed != 1 << growth.cuts and not growth.cuts & uncut

    cdef inline bint is_moved(self, const Rule* rule) noexcept nogil:
        return rule.key == self.pattern.short_rule.key or rule.key == self.pattern.long_rule.key

    cdef int resample(self) except -1 nogil:
        cdef size_t i, n = self.sites.size()
        cdef int n_changed = 0
        cdef double log_odds = 0
        for i in range(n):
            log_odds -= self.count(&self.sites[i], self.sites[i].junction.cuts, -1)
        self.weigh()
        self.draw()
        for i in range(n):
            n_changed += self.sites[i].new_cuts != self.sites[i].junction.cuts
            log_odds += self.count(&self.sites[i], self.sites[i].new_cuts, 1)
        if n_changed == 0:
            return 0
        log_odds = self.state.model.beta * log_odds + self.log_bias(False) - self.log_bias(True)
        cdef bint is_accepted = uniform(self.state.rng) < exp(log_odds)
        for i in range(n):
            if self.sites[i].new_cuts == self.sites[i].junction.cuts:
                continue
            if is_accepted:
                self.take(&self.sites[i])
            else:
                self.count(&self.sites[i], self.sites[i].new_cuts, -1)
                self.count(&self.sites[i], self.sites[i].junction.cuts, 1)
        for i in range(n):
            self.settle(&self.sites[i],
                        self.sites[i].junction.cuts if is_accepted else self.sites[i].new_cuts)
        return 0

    cdef void weigh(self) noexcept nogil:
        cdef Growth growth = self.pattern.growth
        cdef double beta = self.state.model.beta, mean = 0, largest, total
        cdef double beyond[3]
        cdef int i, side, cuts, n = self.sites.size()
        cdef Choices* site
        cdef bint is_free
        for i in range(n):
            site, largest, total = &self.sites[i], -INFINITY, 0
            for side in range(3):
                is_free = side != growth.pivot and not site.junction.fixed >> side & 1
                beyond[side] = self.log_probability(&site.sides[side]) if is_free else 0
            for cuts in range(8):
                if site.allowed >> cuts & 1:
                    site.log_weights[cuts] = beta * (
                        (0 if cuts == growth.cuts else self.log_probability(&site.middles[cuts]))
                        + (cuts & 1) * beyond[0] + (cuts >> 1 & 1) * beyond[1]
                        + (cuts >> 2) * beyond[2])
                    if cuts != growth.cuts:
                        largest = max(largest, site.log_weights[cuts])
            for cuts in range(8):
                if site.allowed >> cuts & 1 and cuts != growth.cuts:
                    total += exp(site.log_weights[cuts] - largest)
            site.log_short = largest + log(total)
            site.odds = site.log_weights[growth.cuts] + site.log_bracketings - site.log_short
            mean += site.odds / n
        for i in range(n):
            site = &self.sites[i]
            site.odds = min(max(site.odds - mean, -<double>MAX_LOG_ODDS), <double>MAX_LOG_ODDS)
            site.log_weights[growth.cuts] = site.odds + site.log_short
            site.odds = exp(site.odds)
        self.weigh_counts(mean)

    cdef void weigh_counts(self, double log_odds) noexcept nogil:
        # g(m) is the joint of m long and n − m short rules, with `log_odds` for each long one.
        cdef Rules short_rule = Rules(self.fetch(&self.pattern.short_rule), NULL)
        cdef Rules long_rule = Rules(self.fetch(&self.pattern.long_rule), NULL)
        cdef int m, n = self.sites.size()
        self.state.model.shift(short_rule.upper, n)
        self.log_g[0] = 0
        for m in range(n):
            self.state.model.remove_rules(short_rule)
            self.log_g[m + 1] = (
                self.log_g[m] + log_odds + log_of(self.state.model.odds(long_rule, short_rule)))
            self.state.model.add_rules(long_rule)
        self.state.model.shift(long_rule.upper, -n)
        self.state.table.release(short_rule.upper)
        self.state.table.release(long_rule.upper)

    cdef int draw(self) except -1 nogil:
        # sums[i·width + m] is the sum, over the choices of m among the first i sites, of the
        # product of their odds.
        cdef int i, m, n = self.sites.size(), width = n + 1
        self.sums.assign(width * width, 0)
        cdef double* sums = self.sums.data()
        cdef double weights[MAX_SITES + 1]
        cdef double largest = -INFINITY
        sums[0] = 1
        for i in range(n):
            for m in range(i + 1):
                sums[(i + 1) * width + m] += sums[i * width + m]
                sums[(i + 1) * width + m + 1] = sums[i * width + m] * self.sites[i].odds
        for m in range(width):
            weights[m] = self.log_g[m] + log(sums[n * width + m])
            largest = max(largest, weights[m])
        for m in range(width):
            weights[m] = exp(weights[m] - largest)
        m = self.pick(weights, width)
        for i in range(n - 1, -1, -1):
            if uniform(self.state.rng) * sums[(i + 1) * width + m] < sums[i * width + m]:
                self.sites[i].new_cuts = self.draw_short(&self.sites[i])
            else:
                self.sites[i].new_cuts, m = self.pattern.growth.cuts, m - 1
        return 0

    cdef int draw_short(self, Choices* site) noexcept nogil:
        cdef double weights[8]
        cdef int cuts
        cdef bint is_short
        for cuts in range(8):
            is_short = site.allowed >> cuts & 1 and cuts != self.pattern.growth.cuts
            weights[cuts] = exp(site.log_weights[cuts] - site.log_short) if is_short else 0
        return self.pick(weights, 8)

    cdef int pick(self, double* weights, int n) noexcept nogil:
        cdef int i
        for i in range(1, n):
            weights[i] += weights[i - 1]
        cdef double level = uniform(self.state.rng) * weights[n - 1]
        i = 0
        while i < n - 1 and weights[i] <= level:
            i += 1
        return i

    cdef double log_bias(self, bint is_new) noexcept nogil:
        # The log weight of the old or the new cuts in the proposal, for one of their bracketings.
        cdef int i, cuts, m = 0
        cdef double total = 0
        for i in range(<int>self.sites.size()):
            cuts = self.sites[i].new_cuts if is_new else self.sites[i].junction.cuts
            total += self.sites[i].log_weights[cuts]
            if cuts == self.pattern.growth.cuts:
                total -= self.sites[i].log_bracketings
                m += 1
        return total + self.log_g[m]

    cdef inline Rule* fetch(self, const Rule* described) noexcept nogil:
        cdef Rule* rule = self.state.table.fetch(described.key)
        if rule.status == CANDIDATE:
            rule.length, rule.log_unigram = described.length, described.log_unigram
        return rule

    cdef inline double log_probability(self, Rule* described) noexcept nogil:
        cdef Rule* rule = self.state.table.find(described.key)
        described.count = 0
        return log_of(self.state.model.probability(described if rule == NULL else rule))

    cdef double count(self, Choices* site, int cuts, int amount) noexcept nogil:
        # Adds or removes the rules of these cuts, and gives their log probability given the rest.
        # A rule that loses its last count stays in the table.
        cdef double total = 0
        cdef Rule* rule
        cdef int i
        for i in range(4):
            if _rule_of(site, cuts, i) != NULL:
                rule = self.fetch(_rule_of(site, cuts, i))
                if amount < 0:
                    self.state.model.remove(rule)
                total += log_of(self.state.model.probability(rule))
                if amount > 0:
                    self.state.model.add(rule)
                    self.state.table.settle(rule)
        return total

    cdef int take(self, Choices* site) except -1 nogil:
        cdef Rule* rules[4]
        cdef int i
        for i in range(4):
            rules[i] = _rule_of(site, site.new_cuts, i)
            if rules[i] != NULL:
                rules[i] = self.fetch(rules[i])
        return install(site.junction, self.state, self.pattern.growth, site.new_cuts, rules)

    cdef void settle(self, Choices* site, int cuts) noexcept nogil:
        cdef int i
        for i in range(4):
            if _rule_of(site, cuts, i) != NULL:
                self.state.table.settle(self.fetch(_rule_of(site, cuts, i)))


cdef inline Rule* _rule_of(Choices* site, int cuts, int i) noexcept nogil:
    # Beyond each side, or NULL; and then the middle one.
    if i == 3:
        return &site.middles[cuts]
    return &site.sides[i] if (cuts & ~site.junction.fixed) >> i & 1 else NULL


cdef inline int _n_roots(const Rule* rule) noexcept nogil:
    return 0 if rule == NULL else rule.roots.size
