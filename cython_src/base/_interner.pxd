cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.vector cimport vector

cdef enum:
    ABSENT = -1


@cython.final
cdef class Interner:
    # Key i is data[offsets[i]:offsets[i + 1]]. Keys of one fixed width need no offsets.
    cdef vector[char] data
    cdef vector[int64_t] offsets
    cdef size_t width
    cdef int32_t n_keys
    # Open addressing, at most half full. A slot is 0, or a key's 32-bit hash above its id + 1.
    # The hash's top bits are the home slot, so growing never reads a key.
    cdef uint64_t* slots
    cdef int n_bits

    # The key's id; a new key gets the next one.
    cdef int32_t intern(self, const void* key, size_t n_bytes) except -1 nogil
    # The key's id, or ABSENT. Safe in several threads while none interns.
    cdef int32_t find(self, const void* key, size_t n_bytes) noexcept nogil
    # The same for many keys in turn, whose cache misses overlap. The keys are rows of `values`, as
    # in Sequences; keys of a fixed width need no `offsets`.
    cdef int intern_many(self, const int32_t* values, const int64_t* offsets, size_t n_rows,
                         int32_t* ids) except -1 nogil
    cdef int find_many(self, const int32_t* values, const int64_t* offsets, size_t n_rows,
                       int32_t* ids) except -1 nogil
    cdef void clear(self) noexcept nogil

    cdef int _look_up(self, const int32_t* values, const int64_t* offsets, size_t n_rows,
                      int32_t* ids, bint adds) except -1 nogil
    cdef int32_t _intern(self, const void* key, size_t n_bytes, uint64_t tag) except -1 nogil
    cdef int32_t _guess(self, uint64_t tag) noexcept nogil
    cdef uint64_t* _slot(self, const void* key, size_t n_bytes, uint64_t tag) noexcept nogil
    cdef int _grow(self) except -1 nogil

    cdef inline const char* key(self, int32_t i) noexcept nogil:
        return self.data.data() + (i * self.width if self.width else self.offsets[i])

    cdef inline size_t size(self, int32_t i) noexcept nogil:
        return self.width if self.width else self.offsets[i + 1] - self.offsets[i]
