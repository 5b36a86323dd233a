cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._chart cimport Chart
from scfg_sampler.translation.decoder._heap cimport Entry
from scfg_sampler.translation.decoder._hypergraph cimport Beam, Hypergraph
from scfg_sampler.translation.decoder._productions cimport Productions
from scfg_sampler.translation.decoder._watch cimport Watch
from scfg_sampler.translation.lm._language_model cimport LanguageModel, LmState


# How far the search of one item goes.
cdef struct Limits:
    int n_pops
    int n_corners  # productions that the language model scores over their best tails
    double slack  # a match is left out if its inside score is this far below the item's
    double margin  # and a candidate, if it is this far below the best


# A point of a match's cube, which has one axis for the productions and one for each tail.
cdef struct Candidate:
    LmState lm_state
    int32_t match
    int32_t production
    int32_t last_production
    int32_t first_tail  # in CubePruner.tails
    # The tail whose step led here. A point steps only along this tail and later ones, so that
    # it is reached once. UNSCORED for a corner that the language model has yet to see.
    int32_t axis


# A remembered result of LanguageModel.append.
cdef struct Join:
    uint64_t key
    LmState result
    double score  # with the change in rest costs


@cython.final
cdef class CubePruner:
    cdef Chart chart
    cdef Hypergraph graph
    cdef Productions rules
    cdef LanguageModel lm
    cdef Watch watch
    cdef bint keeps_losers  # arcs that only a k-best list needs
    cdef double lm_weight
    # A corner waits in the heap as if joining each tail would gain this much, and is scored only
    # if that reaches the top. Most rules of a large group are then never looked at.
    cdef double optimism

    cdef vector[Beam] beams  # by item of the chart
    cdef vector[Candidate] candidates
    cdef vector[int32_t] tails
    # The entries' numbers below n_matches are the item's matches,
    # whose first corner has no candidate yet, and the others are the candidates in order.
    cdef vector[Entry] heap
    cdef bint is_top_taken  # so that the next push goes in its place
    cdef int32_t n_matches
    cdef double floor  # a candidate below it is dropped
    # Finds a hypothesis by its LM state. Entries below the beam's first hypothesis are stale.
    cdef vector[int32_t] by_lm_state
    cdef vector[Join] joins

    cdef void start_sentence(self, bint keeps_losers) noexcept nogil
    # Makes the beam of the first item that has none.
    cdef int fill_next(self, Limits limits) except -1 nogil
    cdef bint _pop(self, Entry* top) noexcept nogil
    cdef int _offer_matches(self, Limits limits) except -1 nogil
    cdef int _first_corner(self, int32_t match, Candidate* corner) except -1 nogil
    cdef double _corner_score(self, int32_t match, double score) noexcept nogil
    cdef int _push(self, const Candidate* candidate, double score) except -1 nogil
    cdef int _push_scored(self, Candidate candidate) except -1 nogil
    cdef int _push_neighbours(self, const Candidate* best) except -1 nogil
    cdef int _accept(self, const Candidate* candidate, double score, Beam beam,
                     size_t mask) except -1 nogil
