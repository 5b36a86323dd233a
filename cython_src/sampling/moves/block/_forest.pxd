cimport cython
from libc.stdint cimport int16_t, uint8_t

from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport Node

cdef enum:
    MAX_WIDTH = 40  # of a block, in source words
    MAX_PHRASES = MAX_WIDTH * (MAX_WIDTH + 1) // 2
    MAX_TAILS = MAX_WIDTH * MAX_WIDTH * MAX_WIDTH // 3


# A node of the forest, whether or not the present bracketing has it.
cdef struct Phrase:
    Span span
    Node* node  # if it is PRIME, and so in every bracketing
    const int16_t* tails  # `arity` of them for each hyperedge, in source order
    int n_edges
    int arity
    uint8_t kind
    uint8_t is_site


# A derivation is an array of these, by phrase. Only those that the top reaches have a meaning.
cdef struct Choice:
    int16_t edge
    uint8_t cut


@cython.final
cdef class BlockForest:
    cdef Derivations derivations
    # Tails come before their heads, in an order that does not depend on the present bracketing.
    cdef Phrase[MAX_PHRASES] phrases
    cdef int n_phrases
    cdef int16_t[MAX_TAILS] _tails
    cdef int _n_tails
    cdef int16_t[MAX_WIDTH][MAX_WIDTH] _by_span  # by first and last source word, from _origin
    cdef int _origin
    # The nodes that the block takes up, top-down.
    cdef Node* nodes[2 * MAX_WIDTH]
    cdef int n_nodes
    cdef int _n_reused

    # Lists the forest under `top`, and writes its present derivation.
    cdef void load(self, Node* top, Choice* choices) noexcept nogil
    # Gives `nodes` this bracketing and these cuts. Leaves their rules to the caller.
    cdef void store(self, const Choice* choices) noexcept nogil
    # Appends the holes of the fragment at `phrase` to `holes`, and returns their new end.
    cdef int* list_holes(self, int phrase, const Choice* choices, int* holes) noexcept nogil

    cdef int _add(self, Span span, int kind, int arity, int n_edges) noexcept nogil
    cdef int _add_tree(self, Node* node) noexcept nogil
    cdef int* _add_parts(self, Node* node, int kind, int* parts) noexcept nogil
    cdef void _read(self, Node* node, Choice* choices) noexcept nogil
    cdef Node* _write(self, int phrase, const Choice* choices) noexcept nogil

    cdef inline int top(self) noexcept nogil:
        return self.n_phrases - 1

    cdef inline int16_t* phrase_at(self, Span span) noexcept nogil:
        return &self._by_span[span.source_start - self._origin][span.source_end - 1 - self._origin]


cdef inline const int16_t* tails_of(const Phrase* phrase, int edge) noexcept nogil:
    return phrase.tails + edge * phrase.arity
