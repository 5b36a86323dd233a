from scfg_sampler.base._random cimport bitgen_t
from scfg_sampler.forest._span cimport Span, join
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport Node

cdef enum:
    MAX_UNITS = 8


# Adjacent binary nodes of one orientation within a fragment. Their units, the nodes just below
# them, may be bracketed in any way without changing the rule.
cdef struct Row:
    Node* top
    Node* units[MAX_UNITS]  # in source order
    Node* inner[MAX_UNITS]  # the binary nodes below `top`
    int n_units
    # The units from `first` up to `last` are the part: a bracketing may be required to have it.
    int first
    int last


# Lists the row at and below `top`. `opened` is within it even if it is cut, and `closed` are units
# even if they are not. Any of them may be NULL. False if there are over MAX_UNITS.
cdef bint read_row(Row* row, Node* top, Node* opened, Node* closed, Node* also_closed
                   ) noexcept nogil
# The bracketings whose inner nodes fit max_span. With `has_part`, those that have the part as a
# node, which then need not fit.
cdef double count_bracketings(Row* row, Derivations derivations, bint has_part) noexcept nogil
# Draws one of those, with every inner node uncut. Gives the part's node, if it has one.
cdef Node* rebracket(Row* row, Derivations derivations, bint has_part, bitgen_t* rng
                     ) noexcept nogil


cdef inline Span span_of(const Row* row, int first, int last) noexcept nogil:
    return join(row.units[first].span, row.units[last - 1].span)
