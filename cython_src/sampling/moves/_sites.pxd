cimport cython
from libc.stdint cimport uint64_t
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport Rules

ctypedef Node* Site


@cython.final
cdef class SiteFinder:
    cdef State state
    cdef vector[Site] sites
    cdef vector[pair[uint64_t, Site]] _order
    cdef vector[Span] _holes

    # Lists in `sites` every site of the type of `site`, itself included. Needs r2 ≠ r3.
    cdef int find(self, Site site, Rule* r1, Rules cut) except -1 nogil
    # Puts `sites` in corpus order. The index's order depends on the chain's history, which a
    # checkpoint does not keep, so a draw that depends on order must sort first.
    cdef int sort_sites(self) except -1 nogil
    cdef Site _site_at(self, Node* root, Span place) noexcept nogil
    cdef int _search_r1(self, Site known, Rule* r1) except -1 nogil
    cdef int _search_r2(self, Site known, Rules cut) except -1 nogil
    cdef int _search_r3(self, Site known, Rules cut) except -1 nogil
