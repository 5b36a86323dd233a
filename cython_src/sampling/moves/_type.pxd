from libc.stdint cimport uint8_t
from libcpp.vector cimport vector

from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._sites cimport SiteFinder
from scfg_sampler.sampling.moves._token cimport TokenMove


cdef class TypeMove(TokenMove):
    cdef SiteFinder finder
    cdef double budget  # c
    cdef vector[uint8_t] flags  # the new cut flag of each of finder.sites
    cdef vector[double] weights

    # Fills `flags` and counts the rules that they stand for. The sites' old rules are removed.
    cdef int draw_flags(self, Rules uncut, Rules cut) except -1 nogil
    cdef size_t draw_m(self, size_t n, Rules uncut, Rules cut) noexcept nogil
