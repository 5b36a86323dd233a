cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.forest._decomposition cimport PRIME
from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.moves.rule._junction cimport Growth, Junction


# What the sites of one rule move share.
cdef struct Pattern:
    Growth growth
    Rule short_rule  # these two as `describe_side` fills them in
    Rule long_rule
    int kind  # of the binary node
    int place  # of its right child, among the long rule's source symbols
    int slot  # which of the short rule's holes it is, if the pivot is above
    int32_t words[3]  # by side: the first source word of a child that joins as a word


@cython.final
cdef class JunctionFinder:
    cdef State state
    cdef vector[Junction] sites
    cdef vector[int32_t] _roots

    # That of a junction in the loaded sentence.
    cdef void read_pattern(self, Junction* junction, Growth growth, Pattern* pattern) noexcept nogil
    # Lists in `sites`, in corpus order, the junctions with this pattern that have their sentence's
    # only use of the two rules, which may be NULL. It leaves any sentence loaded.
    cdef int find(self, const Pattern* pattern, Rule* short_rule, Rule* long_rule) except -1 nogil
    cdef bint _read(self, Junction* junction, const Pattern* pattern, Node* root, bint is_short
                    ) noexcept nogil
    cdef bint _fits(self, Junction* junction, const Pattern* pattern) noexcept nogil


# The binary node at or below `node` whose right child starts at this source position, or NULL.
cdef inline Node* node_split_at(Node* node, int position) noexcept nogil:
    cdef bint is_split
    while node.first_child:
        node += node.first_child
        while node.span.source_end <= position and node.next_sibling:
            node += node.next_sibling
        if node.span.source_start >= position:
            is_split = node.span.source_start == position and (node + node.parent).kind != PRIME
            return node + node.parent if is_split else NULL
    return NULL
