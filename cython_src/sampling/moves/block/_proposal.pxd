cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.block._base cimport N_LINES, BaseChart
from scfg_sampler.sampling.moves.block._forest cimport MAX_PHRASES, Choice, BlockForest
from scfg_sampler.sampling.moves.block._matches cimport Matches


# What a rule in use adds to its weight as a new rule, for each line. It may be negative.
cdef struct Extra:
    double[N_LINES] on


# Draws the loaded forest's derivations, each by the product of its fragments' weights.
@cython.final
cdef class Proposal:
    cdef State state
    cdef BlockForest forest
    cdef Matches matches
    cdef BaseChart base
    cdef vector[Extra] extras  # by pattern
    # By item: the sum over its fragments of the product of their holes' inside weights.
    cdef vector[double] sums
    cdef Extra[MAX_PHRASES][2] extended  # summed over a phrase's extensions on each side
    cdef double[MAX_PHRASES] as_new  # the inside weight without the extras of the top fragment

    # The inside pass, under the present counts. False if it leaves the range of a double.
    cdef int build(self) except -1 nogil
    # Draws the fragment at a cut phrase.
    cdef void draw(self, int phrase, Choice* choices) noexcept nogil
    # Of the chosen fragment at a cut phrase, whose rule has this length.
    cdef double weight(self, int phrase, const Choice* choices, int length) noexcept nogil

    cdef void _weigh_patterns(self) noexcept nogil
    cdef double _product(self, const int32_t* link, int arity) noexcept nogil
    cdef double _sum_extras(self, int phrase) noexcept nogil
    cdef void _sum_extensions(self, int phrase) noexcept nogil
    cdef double _scan(self, int phrase, double rest, Choice* choices) noexcept nogil
    cdef void _draw_tail(self, int tail, int32_t item, Choice* choices) noexcept nogil
    cdef void _draw_item(self, int phrase, int32_t item, Choice* choices) noexcept nogil
