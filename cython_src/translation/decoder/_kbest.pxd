cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.deque cimport deque
from libcpp.unordered_set cimport unordered_set
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._hypergraph cimport Hypergraph
from scfg_sampler.translation.decoder._productions cimport Productions
from scfg_sampler.translation.decoder._watch cimport Watch


# An arc, with one derivation of each of its tails.
cdef struct Ranked:
    double score
    int32_t arc
    int32_t first_rank  # in KBestLister.ranks: each tail's place in its own list
    int32_t axis  # as in cube pruning, the first tail that may still step
    # The target words' polynomial hash, and the base to the power of their number.
    uint64_t text_hash
    uint64_t text_shift


# The derivations of one hypothesis, as indices into KBestLister.derivations.
cdef cppclass Listing:
    vector[int32_t] found  # best first
    vector[pair[double, int32_t]] frontier
    int32_t last_popped  # its successors are not yet in the frontier; or -1
    unordered_set[uint64_t] texts


@cython.final
cdef class KBestLister:
    cdef Hypergraph graph
    cdef Productions rules
    cdef Watch watch
    cdef bint unique
    cdef const int32_t* copies  # the input, as target ids
    cdef vector[Ranked] derivations
    cdef vector[int32_t] ranks
    cdef vector[int32_t] listing_of  # by hypothesis, or -1
    cdef deque[Listing] listings
    # Filled by `spell`: the target words, and for each rule, top-down, (rule, start, end, tails).
    cdef vector[int32_t] words, steps

    cdef int start_sentence(self, const int32_t* copies, bint unique) except -1 nogil
    # The hypothesis's derivation of that rank, or -1 if it has no more.
    cdef int32_t find(self, int32_t hypothesis, size_t rank) except -2 nogil
    # Appends to `words` and `steps`, the tails in target order.
    cdef int spell(self, int32_t hypothesis, size_t rank) except -1 nogil
    cdef Listing* _listing(self, int32_t hypothesis) except NULL nogil
    cdef int _push(self, Listing* listing, double score, int32_t arc, int32_t first_rank,
                   int32_t axis) except -1 nogil
    cdef int _push_successors(self, Listing* listing) except -1 nogil
    cdef int _hash_text(self, int32_t hypothesis, int32_t derivation) except -1 nogil
    cdef int _target(self, int32_t hypothesis, int32_t arc, const int32_t** out) noexcept nogil
