"""Peng and Gildea's model for BLEU: one Pitman-Yor process for each rule length."""

cimport cython
from libc.math cimport llrint, pow
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from scfg_sampler.sampling._rule_table cimport Rule, RuleTable
from scfg_sampler.sampling.models._model cimport Model, Probability

cdef enum:
    N_TABULATED = 1 << 16
    # T_ℓ is summed in fixed point, so that it does not depend on the order of the rules.
    UNIT = 1 << 30


@cython.final
cdef class PitmanYor(Model):
    """P(r) = Pois(ℓ)·(n_r − d·T_r + (α + d·T_ℓ)·Pois(ℓ)) / (n_ℓ + α), with T_r = n_r^d.

    T_ℓ = Σ T_r is fixed during a sweep, so each sweep is exact and the chain is approximate.
    """

    cdef vector[double] tables_by_count
    cdef vector[int64_t] tables_by_length

    def __init__(self, settings, base):
        super().__init__(settings, base)
        cdef int count
        self.tables_by_length.resize(base.max_length + 1)
        self.tables_by_count.resize(N_TABULATED)
        for count in range(1, N_TABULATED):
            self.tables_by_count[count] = pow(count, self.discount)

    cdef inline double tables(self, int32_t count) noexcept nogil:
        return self.tables_by_count[count] if count < N_TABULATED else pow(count, self.discount)

    cdef void prepare(self, RuleTable table) noexcept nogil:
        cdef size_t length
        cdef int32_t i
        for length in range(self.tables_by_length.size()):
            self.tables_by_length[length] = 0
        for i in range(table.n_touched):
            length = table.rules[i].length
            self.tables_by_length[length] += llrint(self.tables(table.rules[i].count) * UNIT)

    cdef Probability probability(self, const Rule* rule) noexcept nogil:
        cdef int length = rule.length
        cdef double total = self.n_by_length[length] + self.alpha
        cdef double new = self.alpha + self.discount * self.tables_by_length[length] / UNIT
        if rule.count == 0:
            return Probability(new / total, 2 * self.log_poisson[length])
        cdef double old = rule.count - self.discount * self.tables(rule.count)
        return Probability((old + new * self.poisson[length]) / total, self.log_poisson[length])
