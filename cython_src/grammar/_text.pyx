"""The pieces that grammar files are written from. printf would take most of the time."""

cimport cython
from libc.math cimport fabs, llrint
from libc.stdint cimport int32_t
from libcpp.string cimport string


@cython.final
cdef class Spelling:
    def __init__(self, words, nonterminals, bint in_order):
        self.in_order = in_order
        self.words = [f"{word} ".encode() for word in words]
        self.nonterminals = [f"{name} ".encode() for name in nonterminals]

    cdef int append(self, string* out, const int32_t* symbols, int n_symbols) except -1 nogil:
        cdef int i, n_seen = 0
        for i in range(n_symbols):
            if symbols[i] >= 0:
                out.append(self.words.at(symbols[i]))
            else:
                out.append(self.nonterminals.at(n_seen if self.in_order else -1 - symbols[i]))
                n_seen += 1
        return 0


cdef int append_integer(string* out, unsigned long long value) except -1 nogil:
    if value >= 10:
        append_integer(out, value // 10)
    out.push_back(c"0" + value % 10)
    return 0


cdef int append_decimal(string* out, double value) except -1 nogil:
    cdef unsigned long long scaled = llrint(fabs(value) * 10000)
    cdef unsigned int fraction = scaled % 10000
    if value < 0 and scaled:
        out.push_back(c"-")
    append_integer(out, scaled // 10000)
    if fraction:
        out.push_back(c".")
    while fraction:
        out.push_back(c"0" + fraction // 1000)
        fraction = fraction % 1000 * 10
    return 0
