"""Splits text into lines and tokens as the word aligners do."""

from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences, copy_array

import numpy as np


cdef inline bint _is_space(char byte) noexcept nogil:
    return byte == c" " or c"\t" <= byte <= c"\r"


def split_tokens(bytes text not None):
    """The token ids on each line of UTF-8 `text`, and the token that each id stands for.

    Lines end at LF only, and tokens part at ASCII white space only.
    """
    cdef const char* at = text
    cdef const char* end = at + len(text)
    cdef const char* start
    cdef Interner tokens = Interner()
    cdef vector[int32_t] ids
    cdef vector[int64_t] offsets = vector[int64_t](1)
    with nogil:
        while at != end:
            start = at
            while at != end and not _is_space(at[0]):
                at += 1
            if at != start:
                ids.push_back(tokens.intern(start, at - start))
            if at != end:
                at += 1
            if at == end or (at - 1)[0] == c"\n":
                offsets.push_back(ids.size())
    lines = Sequences(
        copy_array(ids.data(), ids.size(), np.int32),
        copy_array(offsets.data(), offsets.size(), np.int64),
    )
    return lines, tokens.to_strings()
