"""Peng and Gildea's model for likelihood curves."""

cimport cython

from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling.models._model cimport Model, Probability


@cython.final
cdef class DirichletProcess(Model):
    """P(r) = (n_r + α·Pois(ℓ)) / (n + α)."""

    hyperparameters = ("alpha",)

    cdef Probability probability(self, const Rule* rule) noexcept nogil:
        cdef double total = self.n_tokens + self.alpha
        if rule.count:
            return Probability((rule.count + self.alpha * self.poisson[rule.length]) / total, 0)
        return Probability(self.alpha / total, self.log_poisson[rule.length])
