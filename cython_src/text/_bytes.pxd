# Taking lines, tokens and numbers off the front of a run of bytes, never past its end.
# Lines end at LF only, and tokens part at ASCII white space only, as in the word aligners.

from libc.string cimport memchr, memcmp, strlen

cdef struct Bytes:
    const char* at
    const char* end


cdef inline Bytes whole(bytes text) noexcept:
    cdef const char* start = text
    return Bytes(start, start + len(text))


cdef inline bint is_space(char byte) noexcept nogil:
    return byte == c" " or c"\t" <= byte <= c"\r"


cdef inline bint take_line(Bytes* text, Bytes* line) noexcept nogil:
    if text.at == text.end:
        return False
    cdef const char* newline = <const char*>memchr(text.at, c"\n", text.end - text.at)
    line[0] = text[0]
    if newline:
        line.end, text.at = newline, newline + 1
    else:
        text.at = text.end
    return True


cdef inline bint take_token(Bytes* line, Bytes* token) noexcept nogil:
    cdef const char* at = line.at
    while at != line.end and is_space(at[0]):
        at += 1
    token.at = at
    while at != line.end and not is_space(at[0]):
        at += 1
    token.end = line.at = at
    return token.at != at


# -1 unless it starts with one to nine digits.
cdef inline int take_number(Bytes* token) noexcept nogil:
    cdef const char* start = token.at
    cdef int number = 0
    while token.at != token.end and c"0" <= token.at[0] <= c"9":
        if token.at - start == 9:
            return -1
        number = 10 * number + (token.at[0] - c"0")
        token.at += 1
    return number if token.at != start else -1


# -1 unless it is all one number.
cdef inline int as_number(Bytes token) noexcept nogil:
    cdef int number = take_number(&token)
    return number if token.at == token.end else -1


cdef inline bint equals(Bytes token, const char* word) noexcept nogil:
    cdef size_t size = strlen(word)
    return <size_t>(token.end - token.at) == size and memcmp(token.at, word, size) == 0
