"""The pieces that grammar files are written from. printf would take most of the time."""

cimport cython
from libc.math cimport fabs, floor, llrint, pow
from libc.stdint cimport int32_t
from libcpp.string cimport string


@cython.final
cdef class Spelling:
    def __init__(self, words):
        self.words = [f"{word} ".encode() for word in words]

    cdef int append(self, string* out, const int32_t* words, int n_words) except -1 nogil:
        cdef int i
        for i in range(n_words):
            out.append(self.words.at(words[i]))
        return 0


cdef int append_integer(string* out, unsigned long long value) except -1 nogil:
    if value >= 10:
        append_integer(out, value // 10)
    out.push_back(c"0" + value % 10)
    return 0


cdef int append_decimal(string* out, double value, int n_places) except -1 nogil:
    cdef unsigned long long scaled, scale = 1
    cdef char[18] places
    cdef int i
    for _ in range(n_places):
        scale *= 10
    scaled = llrint(fabs(value) * scale)
    if value < 0 and scaled:
        out.push_back(c"-")
    for i in range(n_places - 1, -1, -1):
        places[i] = c"0" + scaled % 10
        scaled //= 10
    append_integer(out, scaled)
    while n_places and places[n_places - 1] == c"0":
        n_places -= 1
    if n_places:
        out.push_back(c".")
        out.append(places, n_places)
    return 0


cdef int append_power(string* out, double exponent, int n_digits) except -1 nogil:
    cdef double whole = floor(exponent)
    if -4 <= whole < n_digits:
        return append_decimal(out, pow(10, exponent), n_digits - 1 - <int>whole)
    append_decimal(out, pow(10, exponent - whole), n_digits - 1)
    out.push_back(c"e")
    return append_decimal(out, whole, 0)
