cimport cython
from libc.stdint cimport int32_t, int64_t


@cython.final
cdef class Sequences:
    # Row i is values[offsets[i]:offsets[i + 1]]. Both arrays are read-only.
    cdef readonly object values
    cdef readonly object offsets
    cdef Py_ssize_t n_rows
    cdef const int32_t* _values
    cdef const int64_t* _offsets

    cdef inline const int32_t* row(self, Py_ssize_t i) noexcept nogil:
        return self._values + self._offsets[i]

    cdef inline int size(self, Py_ssize_t i) noexcept nogil:
        return <int>(self._offsets[i + 1] - self._offsets[i])


# A NumPy copy of n_items values that lie in C++ storage.
cdef object copy_array(const void* data, size_t n_items, object dtype)
