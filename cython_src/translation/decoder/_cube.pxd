cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._hypergraph cimport Beam, Hypergraph
from scfg_sampler.translation.lm._language_model cimport LanguageModel, LmState
from scfg_sampler.translation.decoder._productions cimport Group, Productions
from scfg_sampler.translation.decoder._watch cimport Watch


# A group of rules over given beams: one axis for the rules, and one for each tail.
cdef struct Cube:
    int32_t last_production
    int32_t first_tail  # in CubePruner.beams
    int32_t n_tails


# A point of a cube.
cdef struct Candidate:
    LmState lm_state
    int32_t cube
    int32_t production
    int32_t first_tail  # in CubePruner.tails
    # The tail whose step led here. A point steps only along this tail and later ones, so that
    # it is reached once. UNSCORED for a corner that the language model has yet to see.
    int32_t axis


# A remembered result of LanguageModel.append.
cdef struct Join:
    uint64_t key
    LmState result
    double score


@cython.final
cdef class CubePruner:
    cdef Hypergraph graph
    cdef Productions rules
    cdef LanguageModel lm
    cdef Watch watch
    cdef int pop_limit
    cdef bint keeps_losers  # arcs that only a k-best list needs
    cdef double lm_weight, optimism

    cdef vector[Cube] cubes
    cdef vector[Beam] beams
    cdef vector[Candidate] candidates
    cdef vector[int32_t] tails
    cdef vector[pair[double, int32_t]] heap
    # Finds a hypothesis by its LM state. Entries below the beam's first hypothesis are stale.
    cdef vector[int32_t] by_lm_state
    cdef vector[Join] joins

    cdef void start_sentence(self, bint keeps_losers) noexcept nogil
    # Offers the rules of `group` over `tails` to the next beam.
    cdef int add(self, Group group, const Beam* tails, int n_tails) except -1 nogil
    # Appends to `out` the beam of all that was offered.
    cdef int prune(self, int32_t label, int start, int end, vector[Beam]* out) except -1 nogil
    cdef int _push(self, Candidate candidate, double score) except -1 nogil
    cdef int _push_corner(self, Candidate corner) except -1 nogil
    cdef int _push_scored(self, Candidate candidate) except -1 nogil
    cdef int _accept(self, const Candidate* candidate, double score, Beam beam) except -1 nogil
