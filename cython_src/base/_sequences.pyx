"""Ragged arrays: sentences, their links and the sides of rules are all stored this way."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from itertools import chain

import numpy as np

from scfg_sampler.base.checks import checked_array, read_only

# Two values of a row, packed so that integer order is their order, and the row's number.
ctypedef pair[uint64_t, int32_t] SortItem


cdef object copy_array(const void* data, size_t n_items, object dtype):
    array = np.empty(n_items, dtype)
    cdef unsigned char[::1] raw = array.view(np.uint8)
    if n_items:
        memcpy(&raw[0], data, raw.shape[0])
    return array


@cython.final
cdef class Sequences:
    """Rows of 32-bit integers, of any lengths, in two flat arrays."""

    def __init__(self, values, offsets):
        self.values = read_only(checked_array("values", values, np.int32, (None,)))
        self.offsets = read_only(checked_array("offsets", offsets, np.int64, (None,)))
        self.n_rows = len(self.offsets) - 1
        if (self.n_rows < 0 or self.offsets[0] != 0 or self.offsets[self.n_rows] != len(self.values)
                or (self.offsets[1:] < self.offsets[:self.n_rows]).any()):
            raise ValueError("offsets must rise from 0 to the number of values")
        cdef const int32_t[::1] value_view = self.values
        cdef const int64_t[::1] offset_view = self.offsets
        self._values = &value_view[0] if value_view.shape[0] else NULL
        self._offsets = &offset_view[0]

    @staticmethod
    def from_lengths(values, lengths):
        offsets = np.zeros(len(lengths) + 1, np.int64)
        np.cumsum(lengths, out=offsets[1:])
        return Sequences(values, offsets)

    @staticmethod
    def joined(parts):
        """The rows of each of the `parts` in turn."""
        return Sequences.from_lengths(np.concatenate([part.values for part in parts]),
                                      np.concatenate([part.lengths() for part in parts]))

    @staticmethod
    def from_rows(rows):
        values = np.fromiter(chain.from_iterable(rows), np.int32)
        return Sequences.from_lengths(values, [len(row) for row in rows])

    def __reduce__(self):
        return Sequences, (self.values, self.offsets)

    def __len__(self):
        return self.n_rows

    def __getitem__(self, index):
        cdef Py_ssize_t i = range(self.n_rows)[index]
        return self.values[self._offsets[i]:self._offsets[i + 1]].tolist()

    def lengths(self):
        return np.diff(self.offsets)

    def row_numbers(self):
        """For each value, the row that holds it."""
        return np.repeat(np.arange(self.n_rows, dtype=np.int32), self.lengths())

    def between(self, first, last):
        """The rows from `first` up to `last`, without a copy of their values."""
        if not 0 <= first <= last <= self.n_rows:
            raise IndexError(f"rows {first} up to {last} are not among the {self.n_rows:,}")
        offsets = self.offsets[first:last + 1]
        return Sequences(self.values[offsets[0]:offsets[last - first]], offsets - offsets[0])

    def take(self, rows):
        """The given rows, in the given order."""
        cdef const int64_t[::1] starts = self.offsets[:self.n_rows][rows]
        cdef const int64_t[::1] lengths = self.lengths()[rows]
        values = np.empty(np.sum(lengths), np.int32)
        cdef int32_t[::1] out = values
        cdef Py_ssize_t i, filled = 0
        for i in range(starts.shape[0]):
            if lengths[i]:
                memcpy(&out[filled], self._values + starts[i], lengths[i] * sizeof(int32_t))
                filled += lengths[i]
        return Sequences.from_lengths(values, lengths)

    def ranks(self):
        """Each row's place in lexicographic order. Equal rows keep their order."""
        ranks = np.empty(self.n_rows, np.int32)
        cdef int32_t[::1] out = ranks
        cdef vector[SortItem] items = vector[SortItem](self.n_rows)
        cdef Py_ssize_t i
        with nogil:
            for i in range(self.n_rows):
                items[i].second = i
            _sort_rows(self, items.data(), items.data() + self.n_rows, 0)
            for i in range(self.n_rows):
                out[items[i].second] = i
        return ranks


cdef inline uint64_t _digit(Sequences rows, int32_t row, int column) noexcept nogil:
    # Zero, past the row's end, sorts first. No row holds the least int32, which would tie with it.
    if column >= rows.size(row):
        return 0
    return <uint32_t>rows.row(row)[column] ^ 0x80000000U


cdef void _sort_rows(Sequences rows, SortItem* first, SortItem* last, int column) noexcept nogil:
    # Sorting on copied keys, two columns at a time, reads each row once and not per comparison.
    cdef SortItem* item = first
    while item != last:
        item.first = _digit(rows, item.second, column) << 32 | _digit(rows, item.second, column + 1)
        item += 1
    sort(first, last)
    while first != last:
        item = first + 1
        while item != last and item.first == first.first:
            item += 1
        if item - first > 1 and <uint32_t>first.first != 0:
            _sort_rows(rows, first, item, column + 2)
        first = item
