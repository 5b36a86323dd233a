from libc.math cimport exp, log
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from scfg_sampler.sampling._rule_table cimport Rule, RuleTable


# The number factor · exp(log_scale). A long new rule's probability underflows a double, so its
# base measure goes in log_scale. Counts go in factor, where they cost no logarithm.
cdef struct Probability:
    double factor
    double log_scale


# The rules around a node: uncut, the poster's (r1, NULL); cut, its (r2, r3).
cdef struct Rules:
    Rule* upper
    Rule* lower


# A model overrides `probability`, which must be exchangeable between calls of `prepare`.
cdef class Model:
    cdef public double alpha
    cdef public double discount
    cdef public double beta  # `odds` are raised to this power
    cdef public double word_share  # scales any charge for words, in annealing
    cdef readonly int64_t n_tokens  # n
    cdef readonly int64_t n_types  # K
    cdef vector[int64_t] n_by_length  # n_ℓ
    cdef vector[double] poisson, log_poisson  # Pois(ℓ), or a user's law in its place

    # The probability that the next rule is this one.
    cdef Probability probability(self, const Rule* rule) noexcept nogil
    # Renews what the model holds fixed during a sweep.
    cdef void prepare(self, RuleTable table) noexcept nogil
    # P(new) / P(old) as the next rules. Neither may be counted at present.
    cdef Probability odds(self, Rules new, Rules old) noexcept nogil
    cdef double log_likelihood(self, RuleTable table) noexcept nogil

    cdef inline void shift(self, Rule* rule, int amount) noexcept nogil:
        self.n_types += amount > 0 and rule.count == 0
        rule.count += amount
        self.n_types -= amount < 0 and rule.count == 0
        self.n_tokens += amount
        self.n_by_length[rule.length] += amount

    cdef inline void add(self, Rule* rule) noexcept nogil:
        self.shift(rule, 1)

    cdef inline void remove(self, Rule* rule) noexcept nogil:
        self.shift(rule, -1)

    cdef inline void add_rules(self, Rules rules) noexcept nogil:
        self.add(rules.upper)
        if rules.lower != NULL:
            self.add(rules.lower)

    cdef inline void remove_rules(self, Rules rules) noexcept nogil:
        self.remove(rules.upper)
        if rules.lower != NULL:
            self.remove(rules.lower)


# May overflow to infinity or underflow to 0.
cdef inline double value_of(Probability p) noexcept nogil:
    return p.factor * exp(p.log_scale)


cdef inline double log_of(Probability p) noexcept nogil:
    return log(p.factor) + p.log_scale
