cimport cython
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._chart cimport Chart
from scfg_sampler.translation.decoder._cube cimport Limits


cdef struct Effort:
    double pops_per_word
    double temperature  # an item's share of the pops falls by e with each such step of regret
    double threshold  # an item or a match with more regret is left out
    double margin  # a beam ends this far below its best hypothesis


@cython.final
cdef class Budget:
    cdef Effort least, most
    # By item: how far the best derivation through it is below the best of all, in the chart.
    cdef vector[double] regrets
    cdef vector[Limits] limits

    # Fills `limits`. The items of the chart's best derivation all get a pop, so the goal has one.
    cdef int share_out(self, Chart chart) except -1 nogil
    cdef double _n_likely(self, double temperature, double threshold) noexcept nogil
    cdef double _find_regrets(self, Chart chart) except -1 nogil
