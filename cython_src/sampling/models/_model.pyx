"""What all models share: the counts, the length prior, and joints built from `probability`."""

from libc.math cimport exp, lgamma, log
from libc.stdint cimport int32_t

from scfg_sampler.sampling._rule_table cimport Rule, RuleTable

from scfg_sampler.sampling.subclasses import require_compiled

cdef double MEAN_LENGTH = 2


cdef inline Probability _joint(Model model, Rules rules) noexcept nogil:
    cdef Probability upper = model.probability(rules.upper)
    if rules.lower == NULL:
        return upper
    model.add(rules.upper)
    cdef Probability lower = model.probability(rules.lower)
    model.remove(rules.upper)
    return Probability(upper.factor * lower.factor, upper.log_scale + lower.log_scale)


cdef class Model:
    """A distribution over the next rule, given the rules so far. `base` is a `BaseMeasure`."""

    # Those that can be sampled, because the model's joint is a likelihood for them.
    hyperparameters = ()

    def __cinit__(self):
        require_compiled(type(self), "models")

    def __init__(self, settings, base):
        cdef int length, max_length = base.max_length
        self.alpha, self.discount = settings.alpha, settings.discount
        self.beta = self.word_share = 1
        self.n_by_length.resize(max_length + 1)
        self.log_poisson = base.lengths.tolist()
        for length in range(self.log_poisson.size(), max_length + 1):
            self.log_poisson.push_back(length * log(MEAN_LENGTH) - MEAN_LENGTH - lgamma(length + 1))
        for length in range(max_length + 1):
            self.poisson.push_back(exp(self.log_poisson[length]))

    cdef Probability probability(self, const Rule* rule) noexcept nogil:
        return Probability(1, 0)

    cdef void prepare(self, RuleTable table) noexcept nogil:
        pass

    cdef Probability odds(self, Rules new, Rules old) noexcept nogil:
        cdef Probability above = _joint(self, new), below = _joint(self, old)
        above.factor /= below.factor
        above.log_scale -= below.log_scale
        if self.beta != 1:
            return Probability(1, self.beta * log_of(above))
        return above

    cdef double log_likelihood(self, RuleTable table) noexcept nogil:
        # Adds the rules again one at a time. A rule's probability depends on no other's count.
        cdef Probability joint = Probability(1, 0), p
        cdef int32_t i, count
        cdef size_t length
        cdef Rule* rule
        self.n_tokens = self.n_types = 0
        for length in range(self.n_by_length.size()):
            self.n_by_length[length] = 0
        for i in range(table.n_touched):
            rule = &table.rules[i]
            count, rule.count = rule.count, 0
            while rule.count < count:
                p = self.probability(rule)
                self.add(rule)
                joint = Probability(joint.factor * p.factor, joint.log_scale + p.log_scale)
                if not 1e-200 < joint.factor < 1e200:
                    joint = Probability(1, log_of(joint))
        return log_of(joint)
