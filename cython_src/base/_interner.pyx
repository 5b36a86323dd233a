"""Dense ids for byte strings: words, sides of rules, tuples of other ids."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from scfg_sampler.base._machine cimport allocate, release, uint128_t
from scfg_sampler.base._sequences cimport Sequences, copy_array

import numpy as np


cdef inline uint64_t _mix(uint64_t value) noexcept nogil:
    cdef uint128_t product = <uint128_t>value * 0x9E3779B97F4A7C15ULL
    return <uint64_t>product ^ <uint64_t>(product >> 64)


cdef inline uint64_t _tag(const void* key, size_t n_bytes) noexcept nogil:
    cdef const unsigned char* at = <const unsigned char*>key
    cdef uint64_t state = _mix(n_bytes + 1)
    cdef uint32_t chunk = 0
    while n_bytes >= 4:
        memcpy(&chunk, at, 4)
        state = _mix(state ^ chunk)
        at += 4
        n_bytes -= 4
    while n_bytes:
        n_bytes -= 1
        chunk = chunk << 8 | at[n_bytes]
    return _mix(state ^ chunk) >> 32


@cython.final
cdef class Interner:
    """Numbers distinct keys from 0, in order of arrival. Hits are verified, so ids are exact.

    `width` is the number of bytes in every key, or 0 if it varies.
    """

    def __cinit__(self, size_t width=0):
        self.width = width
        self.offsets.push_back(0)
        self.n_bits = 9
        self.slots = <uint64_t*>allocate(sizeof(uint64_t) << self.n_bits)

    def __dealloc__(self):
        release(self.slots, sizeof(uint64_t) << self.n_bits)

    def __len__(self):
        return self.n_keys

    cdef uint64_t* _slot(self, const void* key, size_t n_bytes, uint64_t tag) noexcept nogil:
        cdef size_t mask = (<size_t>1 << self.n_bits) - 1
        cdef size_t at = tag >> (32 - self.n_bits)
        cdef int32_t i
        while self.slots[at]:
            if self.slots[at] >> 32 == tag:
                i = <int32_t>self.slots[at] - 1
                if self.size(i) == n_bytes and memcmp(self.key(i), key, n_bytes) == 0:
                    break
            at = (at + 1) & mask
        return self.slots + at

    cdef int32_t find(self, const void* key, size_t n_bytes) noexcept nogil:
        return <int32_t>self._slot(key, n_bytes, _tag(key, n_bytes))[0] - 1

    cdef int32_t intern(self, const void* key, size_t n_bytes) except -1 nogil:
        cdef uint64_t tag = _tag(key, n_bytes)
        cdef uint64_t* slot = self._slot(key, n_bytes, tag)
        if slot[0]:
            return <int32_t>slot[0] - 1
        if self.n_keys == INT32_MAX:
            with gil:
                raise MemoryError(f"more than {INT32_MAX:,} distinct items")
        self.data.insert(self.data.end(), <const char*>key, <const char*>key + n_bytes)
        if not self.width:
            self.offsets.push_back(self.data.size())
        self.n_keys += 1
        slot[0] = tag << 32 | self.n_keys
        if <size_t>self.n_keys > <size_t>1 << (self.n_bits - 1):
            self._grow()
        return self.n_keys - 1

    cdef int _grow(self) except -1 nogil:
        cdef size_t i, at, n_old = <size_t>1 << self.n_bits
        cdef uint64_t* grown = <uint64_t*>allocate(2 * n_old * sizeof(uint64_t))
        self.n_bits += 1
        for i in range(n_old):
            if self.slots[i]:
                at = self.slots[i] >> (64 - self.n_bits)
                while grown[at]:
                    at = (at + 1) & (2 * n_old - 1)
                grown[at] = self.slots[i]
        release(self.slots, n_old * sizeof(uint64_t))
        self.slots = grown
        return 0

    def intern_rows(self, Sequences rows not None):
        """The id of each row. Keys must not be of a fixed width."""
        ids = np.empty(rows.n_rows, np.int32)
        cdef int32_t[::1] out = ids
        cdef Py_ssize_t i
        with nogil:
            for i in range(rows.n_rows):
                out[i] = self.intern(rows.row(i), rows.size(i) * sizeof(int32_t))
        return ids

    def to_strings(self):
        """The keys, read as UTF-8."""
        return [self.key(i)[:self.size(i)].decode() for i in range(self.n_keys)]

    def to_array(self):
        """Keys of a fixed width, as a matrix of 32-bit integers."""
        values = copy_array(self.data.data(), self.data.size() // sizeof(int32_t), np.int32)
        return values.reshape(self.n_keys, self.width // sizeof(int32_t))

    def to_sequences(self):
        """Keys of varying width, as rows of 32-bit integers."""
        offsets = copy_array(self.offsets.data(), self.offsets.size(), np.int64)
        offsets //= sizeof(int32_t)
        values = copy_array(self.data.data(), self.data.size() // sizeof(int32_t), np.int32)
        return Sequences(values, offsets)
