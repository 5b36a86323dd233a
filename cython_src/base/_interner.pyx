"""Dense ids for byte strings: words, sides of rules, tuples of other ids."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from scfg_sampler.base._machine cimport allocate, prefetch, release, uint128_t
from scfg_sampler.base._sequences cimport Sequences, copy_array

import numpy as np

cdef enum:
    BATCH = 64  # keys whose memory is asked for before the first is looked up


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
        return self._intern(key, n_bytes, _tag(key, n_bytes))

    cdef int32_t _intern(self, const void* key, size_t n_bytes, uint64_t tag) except -1 nogil:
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

    cdef int intern_many(self, const int32_t* values, const int64_t* offsets, size_t n_rows,
                         int32_t* ids) except -1 nogil:
        return self._look_up(values, offsets, n_rows, ids, True)

    cdef int find_many(self, const int32_t* values, const int64_t* offsets, size_t n_rows,
                       int32_t* ids) except -1 nogil:
        return self._look_up(values, offsets, n_rows, ids, False)

    cdef int _look_up(self, const int32_t* values, const int64_t* offsets, size_t n_rows,
                      int32_t* ids, bint adds) except -1 nogil:
        cdef const void* keys[BATCH]
        cdef size_t[BATCH] sizes
        cdef uint64_t[BATCH] tags
        cdef size_t i, n, first = 0
        while first < n_rows:
            n = min(<size_t>BATCH, n_rows - first)
            for i in range(n):
                if self.width:
                    keys[i], sizes[i] = <const char*>values + (first + i) * self.width, self.width
                else:
                    keys[i] = values + offsets[first + i]
                    sizes[i] = (offsets[first + i + 1] - offsets[first + i]) * sizeof(int32_t)
                tags[i] = _tag(keys[i], sizes[i])
                prefetch(self.slots + (tags[i] >> (32 - self.n_bits)))
            for i in range(n):
                ids[i] = self._guess(tags[i])
                if not self.width:
                    prefetch(self.offsets.data() + max(ids[i], 0))
            for i in range(n):
                prefetch(self.key(max(ids[i], 0)))
            for i in range(n):
                if adds:
                    ids[i] = self._intern(keys[i], sizes[i], tags[i])
                elif ids[i] != ABSENT:
                    ids[i] = <int32_t>self._slot(keys[i], sizes[i], tags[i])[0] - 1
            first += n
            ids += n
        return 0

    cdef int32_t _guess(self, uint64_t tag) noexcept nogil:
        # The first key with this hash, or ABSENT.
        cdef size_t at = tag >> (32 - self.n_bits)
        while self.slots[at] and self.slots[at] >> 32 != tag:
            at = (at + 1) & ((<size_t>1 << self.n_bits) - 1)
        return <int32_t>self.slots[at] - 1

    cdef void clear(self) noexcept nogil:
        memset(self.slots, 0, sizeof(uint64_t) << self.n_bits)
        self.data.clear()
        self.offsets.erase(self.offsets.begin() + 1, self.offsets.end())
        self.n_keys = 0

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
        if rows.n_rows:
            with nogil:
                self.intern_many(rows._values, rows._offsets, rows.n_rows, &out[0])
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
