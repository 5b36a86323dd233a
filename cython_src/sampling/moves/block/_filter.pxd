cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._state cimport State

# Larger rules are not matched.
cdef enum:
    MAX_SYMBOLS = 16  # in the source
    MAX_HOLES = 4


# Strings are known by the low half of their hash. The filter may say yes wrongly, but never no.
@cython.final
cdef class SourceFilter:
    cdef State state
    cdef vector[uint64_t] cells
    cdef int shift
    cdef vector[uint8_t] _is_added  # by rule id

    # Forgets the rules that are no longer in use. Changes the signer's loaded sentence.
    cdef int rebuild(self) except -1 nogil
    # Adds the rule of a cut node in the loaded sentence.
    cdef void add(self, Node* head) noexcept nogil

    # Whether the string is part of a rule's source, or with `is_whole` all of it.
    cdef inline bint has(self, uint64_t string, bint is_whole) noexcept nogil:
        cdef uint64_t bits = _bits(string, is_whole)
        return self.cells[string >> self.shift] & bits == bits

    cdef inline void _set(self, uint64_t string, bint is_whole) noexcept nogil:
        self.cells[string >> self.shift] |= _bits(string, is_whole)


cdef inline uint64_t _bits(uint64_t string, bint is_whole) noexcept nogil:
    string >>= 12 if is_whole else 24
    return 1ULL << (string & 63) | 1ULL << (string >> 6 & 63)
