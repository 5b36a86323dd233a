"""The rare paths of scanning. The common ones are inline, in the .pxd."""

from cpython.conversion cimport PyOS_string_to_double
from libc.math cimport NAN


cdef double parse_any_real(Token token) except? -1:
    # Unlike strtod, this is deaf to the locale.
    cdef char* end = NULL
    cdef double value
    try:
        value = PyOS_string_to_double(token.start, &end, NULL)
    except ValueError:
        return NAN
    return value if end == token.end else NAN


cdef str spelt(Token token):
    return token.start[:min(token.end - token.start, 60)].decode("utf-8", "replace")
