"""The rare paths of scanning. The common ones are inline, in the .pxd."""

from libc.math cimport NAN


cdef double parse_any_real(Token token) except? -1:
    try:
        return float(token.start[:token.end - token.start])
    except ValueError:
        return NAN


cdef str spelt(Token token):
    return token.start[:min(token.end - token.start, 60)].decode("utf-8", "replace")
