cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.forest._decomposition cimport PRIME
from scfg_sampler.sampling._rule_hash cimport RuleHasher, Text
from scfg_sampler.sampling.moves.block._filter cimport MAX_HOLES, SourceFilter
from scfg_sampler.sampling.moves.block._forest cimport (
    MAX_PHRASES, MAX_WIDTH, Choice, BlockForest, Phrase,
)
from scfg_sampler.sampling.moves.block._patterns cimport Patterns, Seam

# A link makes an item from an item of each tail of a hyperedge. It is a row of integers.
cdef enum:
    LINK_ITEM = 0
    LINK_EDGE = 1
    LINK_PARTS = 2

cdef enum:
    LEFT = 0
    RIGHT = 1


# An item that the fragments above its phrase may take in, with the low half of its source's text.
cdef struct Part:
    uint64_t hash
    uint64_t power
    int32_t item
    int32_t pattern
    int32_t n_holes


# An item, and the pattern that it makes with a hole across a seam.
cdef struct Extension:
    int32_t item
    int32_t pattern


cdef struct Range:
    int32_t start
    int32_t end


# An item stands for all fragments at one phrase that have one pattern, however they are bracketed
# and wherever their holes end. A phrase's first item is the phrase itself as a hole.
@cython.final
cdef class Matches:
    cdef RuleHasher hasher
    cdef BlockForest forest
    cdef SourceFilter filter
    cdef Patterns patterns
    # Vectors only grow. Phrase i has items[first_item[i]:first_item[i + 1]], and likewise links.
    cdef vector[int32_t] items  # the pattern of each
    cdef vector[int32_t] links
    cdef int32_t[MAX_PHRASES + 1] first_item
    cdef int32_t[MAX_PHRASES + 1] first_link
    # Of each phrase as a LEFT or a RIGHT tail: it meets all its partners at the same seam.
    cdef vector[Extension] extensions
    cdef Range[MAX_PHRASES][2] extended
    cdef int32_t n_items, _n_link_cells, _n_extensions
    cdef vector[int32_t] _latest_item  # by pattern
    # A phrase's parts start at its first_item with the hole. The others follow in the order of
    # their holes, and those with up to h end at _part_ends[phrase][h].
    cdef vector[Part] _parts
    cdef int32_t[MAX_PHRASES][MAX_HOLES + 1] _part_ends
    cdef const Part* _chosen[MAX_WIDTH]

    # Finds the rules in use that fit the loaded forest.
    cdef int find(self) except -1 nogil
    # The pattern of the chosen fragment at `phrase`, or else HOLE, which is no rule.
    cdef int32_t pattern_of(self, int phrase, const Choice* choices) noexcept nogil

    cdef int32_t _item_of(self, int phrase, const Choice* choices) noexcept nogil
    cdef int _match_binary(self, int phrase) except -1 nogil
    cdef int _link_pairs(self, int edge, int a, int b, const Seam* seam) except -1 nogil
    cdef int _extend(self, int phrase, int side, const Seam* seam) except -1 nogil
    cdef int _match_prime(self, int phrase, int n_chosen, Text source, int n_holes) except -1 nogil
    cdef int _link_prime(self, int phrase, Text source) except -1 nogil
    cdef int _list_items(self, int phrase) except -1 nogil
    cdef void _list_parts(self, int phrase) noexcept nogil
    cdef void _set_part(self, int32_t at, int32_t item) noexcept nogil
    cdef int _reserve(self, size_t n_cells) except -1 nogil


# The other phrases have most of the hyperedges. Their only matches are their tails' extensions.
cdef inline bint has_items(const Phrase* phrase) noexcept nogil:
    return phrase.is_site or phrase.kind == PRIME
