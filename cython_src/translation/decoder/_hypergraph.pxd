# What the search builds for one sentence, and the k-best lists are read from.

cimport cython
from libc.stdint cimport int32_t, uint16_t
from libcpp.vector cimport vector

from scfg_sampler.translation.lm._language_model cimport LmState


# The translations of a span and label that share an LM state, and so recombine.
cdef struct Hypothesis:
    double score  # of its best arc
    LmState lm_state
    int32_t first_arc  # the best; the others follow by `next`, in no order
    uint16_t start
    uint16_t end


# One way to build a hypothesis.
cdef struct Arc:
    double score  # with the best translation of each tail
    int32_t production
    int32_t first_tail  # in Hypergraph.tails, in source order
    int32_t n_tails
    int32_t next  # or -1


# The hypotheses first … last − 1, best first, of one item of the chart.
cdef struct Beam:
    int32_t first
    int32_t last


@cython.final
cdef class Hypergraph:
    cdef vector[Hypothesis] hypotheses
    cdef vector[Arc] arcs
    cdef vector[int32_t] tails

    cdef void clear(self) noexcept nogil
