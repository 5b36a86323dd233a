"""Splits text into lines and tokens as the word aligners do."""

from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences, copy_array
from scfg_sampler.text._bytes cimport Bytes, take_line, take_token, whole

import numpy as np


def split_tokens(bytes text not None):
    """The token ids on each line of UTF-8 `text`, and the token that each id stands for.

    Lines end at LF only, and tokens part at ASCII white space only.
    """
    cdef Bytes rest = whole(text), line, token
    cdef Interner tokens = Interner()
    cdef vector[int32_t] ids
    cdef vector[int64_t] offsets = vector[int64_t](1)
    with nogil:
        while take_line(&rest, &line):
            while take_token(&line, &token):
                ids.push_back(tokens.intern(token.at, token.end - token.at))
            offsets.push_back(ids.size())
    lines = Sequences(
        copy_array(ids.data(), ids.size(), np.int32),
        copy_array(offsets.data(), offsets.size(), np.int64),
    )
    return lines, tokens.to_strings()
