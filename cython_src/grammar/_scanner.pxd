# The pieces that grammar files are read with. Every line ends with LF, which stops each loop.

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcmp

from scfg_sampler.base._interner cimport Interner


cdef struct Token:
    const char* start
    const char* end


# The value that Python's float gives, or NaN.
cdef double parse_any_real(Token token) except? -1
# For messages.
cdef str spelt(Token token)


cdef inline bint is_white(unsigned char byte) noexcept:
    return byte <= c" " and (byte == c" " or c"\t" <= byte <= c"\r")


cdef inline const char* skip_spaces(const char* at) noexcept:
    while is_white(at[0]) and at[0] != c"\n":
        at += 1
    return at


# Moves past the next token, and is false if that is ||| or if the line has no more.
cdef inline bint next_token(const char** cursor, Token* token) noexcept:
    cdef const char* start = skip_spaces(cursor[0])
    cdef const char* at = start
    while not is_white(at[0]):
        at += 1
    token[0] = Token(start, at)
    cursor[0] = at
    return at != start and not (at - start == 3 and memcmp(start, b"|||", 3) == 0)


# The first such byte, or the token's end. Tokens are too short to repay a call of memchr.
cdef inline const char* find(Token token, char byte) noexcept:
    while token.start != token.end and token.start[0] != byte:
        token.start += 1
    return token.start


cdef inline bint is_bracketed(Token token) noexcept:
    return token.start[0] == c"[" and (token.end - 1)[0] == c"]" and token.end - token.start > 2


# The place after the i-th name, if the text at `at` starts with it, or else NULL.
cdef inline const char* skip_name(const char* at, Interner names, int32_t i) noexcept:
    cdef const char* name = names.key(i)
    cdef size_t k, n_bytes = names.size(i)
    for k in range(n_bytes):
        if at[k] != name[k]:
            return NULL
    return at + n_bytes


cdef inline bint same(Token token, Interner names, int32_t i) noexcept:
    return skip_name(token.start, names, i) == token.end


# A whole number of one to five digits, or −1.
cdef inline int parse_index(Token token) noexcept:
    cdef int value = 0
    if not 0 < token.end - token.start <= 5:
        return -1
    while token.start != token.end:
        if not c"0" <= token.start[0] <= c"9":
            return -1
        value = 10 * value + (token.start[0] - c"0")
        token.start += 1
    return value


# The place after a plain decimal of 1 to 19 digits, which goes in `value`, or else NULL.
cdef inline const char* skip_decimal(const char* start, double* value) noexcept:
    cdef const char* at = start + (start[0] == c"-")
    cdef uint64_t digits = 0, scale = 1
    cdef int n_digits = 0
    while c"0" <= at[0] <= c"9":
        digits = 10 * digits + (at[0] - c"0")
        n_digits += 1
        at += 1
    if at[0] == c".":
        at += 1
        while c"0" <= at[0] <= c"9":
            digits = 10 * digits + (at[0] - c"0")
            scale *= 10
            n_digits += 1
            at += 1
    if not 0 < n_digits <= 19:
        return NULL
    value[0] = (-<double>digits if start[0] == c"-" else <double>digits) / scale
    return at


# As parse_any_real, to within rounding.
cdef inline double parse_real(Token token) except? -1:
    cdef double value = 0
    return value if skip_decimal(token.start, &value) == token.end else parse_any_real(token)
