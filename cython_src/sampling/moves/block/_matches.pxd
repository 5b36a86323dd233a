cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._signature cimport Signer, Text
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.block._filter cimport SourceFilter
from scfg_sampler.sampling.moves.block._forest cimport MAX_PHRASES, MAX_WIDTH, Choice, Forest


# Two strings that may be a rule in use, or a part of one.
cdef struct Pattern:
    Text source
    Text target
    uint128_t key
    const Rule* rule  # NULL unless it is in use
    int32_t item  # its latest
    int32_t n_symbols  # in the source
    int32_t n_holes


# A link makes an item from an item of each tail of a hyperedge. It is a row of integers.
cdef enum:
    LINK_ITEM = 0
    LINK_EDGE = 1
    LINK_PARTS = 2


# An item stands for all fragments at one phrase that have one pattern, however they are bracketed
# and wherever their holes end. A phrase's first item is the phrase itself as a hole.
@cython.final
cdef class Matches:
    cdef State state
    cdef Signer signer
    cdef Forest forest
    cdef SourceFilter filter
    # These three only grow, and are in use up to their counts.
    cdef vector[Pattern] patterns
    cdef vector[int32_t] items  # the pattern of each
    cdef vector[int32_t] links
    cdef int32_t n_patterns, n_items, n_link_cells
    # Phrase i has items[first_item[i]:first_item[i + 1]], and likewise its links.
    cdef int32_t[MAX_PHRASES + 1] first_item
    cdef int32_t[MAX_PHRASES + 1] first_link
    cdef vector[int32_t] _slots  # patterns by key, with linear probing; 0 is free
    cdef int32_t[MAX_WIDTH] _parts

    # Finds the rules in use that fit the loaded forest.
    cdef int find(self) except -1 nogil
    # The item of the chosen fragment at `phrase`, or -1.
    cdef int32_t item_of(self, int phrase, const Choice* choices) noexcept nogil

    cdef int _match_pairs(self, int phrase, int edge) except -1 nogil
    cdef int _match_prime(self, int phrase, int n_parts, Text source, int n_symbols,
                          int n_holes) except -1 nogil
    cdef Text _prime_target(self, int phrase) noexcept nogil
    cdef int32_t* _link(self, int phrase, int edge, Text source, Text target, int n_symbols,
                        int n_holes) except NULL nogil
    cdef int32_t* _slot(self, uint128_t key) noexcept nogil
    cdef int _make_room(self) except -1 nogil
    cdef void _look_up(self) noexcept nogil

    # The end of the items that a phrase offers to the fragments above it.
    cdef inline int32_t _end_of_parts(self, int phrase) noexcept nogil:
        if self.forest.phrases[phrase].is_site:
            return self.first_item[phrase + 1]
        return self.first_item[phrase] + 1
