cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport Rules
from scfg_sampler.sampling.moves._token cimport Site


@cython.final
cdef class SiteFinder:
    cdef State state
    cdef vector[Site] sites
    cdef vector[pair[uint64_t, uint64_t]] _order
    # The type in hand: where the site lies in r1, counted in symbols; and its slot in r2.
    cdef Span _place
    cdef int _slot

    # Lists in `sites` every site of the type of `site`, itself included. Needs r2 ≠ r3.
    cdef int find(self, Site site, Rule* r1, Rules cut) except -1 nogil
    # Puts `sites` in corpus order. The index's order depends on the chain's history, which a
    # checkpoint does not keep, so a draw that depends on order must sort first.
    cdef int sort(self) except -1 nogil
    cdef void _describe(self, Site site) noexcept nogil
    cdef int32_t _uncut_site(self, int32_t head) noexcept nogil
    cdef int _search_r1(self, Rule* r1, Site known) except -1 nogil
    cdef int _search_r2(self, Rules cut, Site known) except -1 nogil
    cdef int _search_r3(self, Rules cut, Site known) except -1 nogil
