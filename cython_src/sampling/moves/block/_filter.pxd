cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._state cimport State

# Larger rules are not matched.
cdef enum:
    MAX_SYMBOLS = 16  # in the source
    MAX_HOLES = 2

# What a string may be of a rule's source. The value says which bits of its hash record that.
cdef enum:
    WHOLE = 8
    PROPER_PART = 20
    EITHER = 32


# Strings are known by the low half of their hash. The filter may say yes wrongly, but never no.
@cython.final
cdef class SourceFilter:
    cdef State state
    cdef vector[uint64_t] cells
    cdef int shift
    cdef vector[uint8_t] _is_added  # by rule id

    # Forgets the rules that are no longer in use. Changes the hasher's loaded sentence.
    cdef int rebuild(self) except -1 nogil
    # Adds the rule of a cut node in the loaded sentence.
    cdef void add(self, Node* root) noexcept nogil

    cdef inline bint has(self, uint64_t string, int role) noexcept nogil:
        cdef uint64_t bits = _bits(string, role)
        return self.cells[string >> self.shift] & bits == bits

    cdef inline void _set(self, uint64_t string, int role) noexcept nogil:
        self.cells[string >> self.shift] |= _bits(string, role)


cdef inline uint64_t _bits(uint64_t string, int role) noexcept nogil:
    string >>= role
    return 1ULL << (string & 63) | 1ULL << (string >> 6 & 63)
