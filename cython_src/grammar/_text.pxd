cimport cython
from libc.stdint cimport int32_t
from libcpp.string cimport string
from libcpp.vector cimport vector


# The spelling of each word of a vocabulary.
@cython.final
cdef class Spelling:
    cdef vector[string] words

    # Appends each word with a space after it.
    cdef int append(self, string* out, const int32_t* words, int n_words) except -1 nogil


cdef int append_integer(string* out, unsigned long long value) except -1 nogil
# With a leading digit and no trailing zeros. `value` is finite, and below 10 ** (18 − n_places).
cdef int append_decimal(string* out, double value, int n_places) except -1 nogil
# 10 ** exponent to so many significant digits, even where a double could not hold it.
cdef int append_power(string* out, double exponent, int n_digits) except -1 nogil
