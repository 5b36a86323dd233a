from libc.stdint cimport int32_t

from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.rule._row cimport Row

# The three sides of a binary node. A set of cuts has the bit 1 << side for each that is cut.
cdef enum:
    ABOVE = 0
    LEFT = 1
    RIGHT = 2
    ALL_CUT = 7
    MAX_HOLES = 12


# How a short rule grows into a long one, by taking in the binary node at its edge.
cdef struct Growth:
    int pivot  # the side of that node on which the short rule lies
    int cuts  # under the long rule: the node's other sides, less any child that joins it as a word


# A binary node and the fragments that meet at it. The pivot's is the short rule, if that side is
# cut. If not, it lies in the long rule, whose bracketing need not have the node at all.
cdef struct Junction:
    int32_t sentence
    int cuts  # at present
    int fixed  # the sides that are always cut; the fragments beyond those are left out
    Node* root  # of the uppermost fragment
    Node* nodes[3]  # by side, where ABOVE is the node itself; the pivot's only while it is cut
    Span spans[3]
    Row row  # of the long rule. The pivot's node is its part.
    # The holes that bound all the fragments. Those of the left child begin at bounds[0], those of
    # the right at bounds[1], and those after the node at bounds[2].
    Span holes[MAX_HOLES]
    int n_holes
    int bounds[3]


# Each is False if the growth does not apply there, or if the fragments are too large.
# For a node with the short rule on the pivot's side.
cdef bint read_short(Junction* junction, Node* node, Growth growth) noexcept nogil
# For the place in a long rule where the right child of `node` starts.
cdef bint read_long(Junction* junction, Node* node, Growth growth) noexcept nogil

# These need the sentence to be loaded. They fill in the key, and with `measures` all that a model
# needs: of the rule beyond a side that is cut, and of the one that holds the node.
cdef void describe_side(Junction* junction, State state, int side, Rule* rule, bint measures
                        ) noexcept nogil
cdef void describe_middle(Junction* junction, State state, int cuts, Rule* rule, bint measures
                          ) noexcept nogil
# How many source symbols of the long rule come before the right child.
cdef int place_in_rule(Junction* junction, Growth growth) noexcept nogil

# Gives the junction these cuts, and the rules beyond each side and then the middle one. A rule
# is NULL where the side is uncut or fixed. Leaves the counts to the caller.
cdef int install(Junction* junction, State state, Growth growth, int cuts, Rule** rules
                 ) except -1 nogil
