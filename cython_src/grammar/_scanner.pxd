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


cdef inline bint same(Token token, Interner names, int32_t i) noexcept:
    cdef size_t n_bytes = token.end - token.start
    return names.size(i) == n_bytes and memcmp(names.key(i), token.start, n_bytes) == 0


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


# As parse_any_real, to within rounding, and quick for a plain decimal of up to 19 digits.
cdef inline double parse_real(Token token) except? -1:
    cdef const char* at = token.start + (token.start[0] == c"-")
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
    if at != token.end or not 0 < n_digits <= 19:
        return parse_any_real(token)
    return (-<double>digits if token.start[0] == c"-" else <double>digits) / scale
