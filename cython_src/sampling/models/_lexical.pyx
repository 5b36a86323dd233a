"""A Pitman-Yor process with one table per rule, whose base measure charges for words."""

cimport cython
from libc.math cimport ldexp

from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._rule_hash cimport FRACTION_BITS
from scfg_sampler.sampling.models._model cimport Model, Probability


@cython.final
cdef class Lexical(Model):
    """P(r) = (n_r − d) / (n + α) if n_r > 0, else (α + d·K)·P0(r) / (n + α).

    P0(r) = Pois(ℓ)·∏ unigram(w)^(γ/2) over the terminals of both sides.
    """

    cdef double word_weight
    hyperparameters = ("alpha", "discount")

    def __init__(self, settings, base):
        super().__init__(settings, base)
        self.word_weight = ldexp(base.power, -FRACTION_BITS)

    cdef Probability probability(self, const Rule* rule) noexcept nogil:
        cdef double total = self.n_tokens + self.alpha
        if rule.count:
            return Probability((rule.count - self.discount) / total, 0)
        return Probability(
            (self.alpha + self.discount * self.n_types) / total,
            self.log_poisson[rule.length] + self.word_share * self.word_weight * rule.log_unigram,
        )
