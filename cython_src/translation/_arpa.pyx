"""The n-gram lines of an ARPA file, read and written."""

cimport cython
from libc.math cimport NAN, fabs, isfinite, llrint
from libc.stdint cimport int32_t, uint64_t
from libcpp.string cimport string

from scfg_sampler.base._interner cimport ABSENT, Interner
from scfg_sampler.grammar._text cimport Spelling, append_integer

import numpy as np

from scfg_sampler.translation.ngram_model import NEVER, SPECIAL_WORDS, UNKNOWN, Ngrams


@cython.final
cdef class NgramReader:
    """Reads the sections of `text`, unigrams first. A ValueError is about the line at `offset`."""

    cdef bytes text
    cdef const char* at
    cdef const char* end
    cdef const char* token
    cdef Interner vocabulary

    def __init__(self, bytes text not None):
        self.text = text
        self.at = text
        self.end = self.at + len(text)
        self.vocabulary = Interner()
        special = [word.encode() for word in SPECIAL_WORDS]
        if special[UNKNOWN] not in text:
            special[UNKNOWN] = b"<UNK>"
        for word in special:
            self.vocabulary.intern(<const char*>word, len(word))

    @property
    def offset(self):
        return self.at - <const char*>self.text

    def words(self):
        return SPECIAL_WORDS + self.vocabulary.to_strings()[len(SPECIAL_WORDS):]

    def read(self, Py_ssize_t offset, int order, Py_ssize_t n_ngrams):
        """The `n_ngrams` lines that follow `offset`."""
        ngrams = Ngrams(
            np.empty((n_ngrams, order), np.int32),
            np.empty(n_ngrams, np.float32),
            np.zeros(n_ngrams, np.float32),
        )
        cdef int32_t[:, ::1] words = ngrams.words
        cdef float[::1] log_probabilities = ngrams.log_probabilities, backoffs = ngrams.backoffs
        cdef Interner seen = Interner(order * sizeof(int32_t))
        cdef float never = NEVER
        cdef double value
        cdef Py_ssize_t row, i
        self.at = <const char*>self.text + min(offset, len(self.text))
        for row in range(n_ngrams):
            while not self._next_token() and self.at != self.end:
                self.at += 1
            if self.token == self.end or self.token[0] == c"\\":
                raise ValueError(f"only {row:,} of the {n_ngrams:,} {order}-grams are there")
            value = self._number()
            if not value <= 0:
                raise ValueError(f"{self._shown()} is not a log probability, which is at most 0")
            log_probabilities[row] = value if isfinite(<float>value) else never
            for i in range(order):
                if not self._next_token():
                    raise ValueError(f"this {order}-gram ends after {i} of its words")
                words[row, i] = self._word(order == 1)
            if seen.intern(&words[row, 0], order * sizeof(int32_t)) != row:
                raise ValueError(f"this {order}-gram is there twice")
            if self._next_token():
                backoffs[row] = self._number()
                if not isfinite(backoffs[row]):
                    raise ValueError(f"{self._shown()} is not a back-off weight")
                if self._next_token():
                    raise ValueError(f"{self._shown()} follows the back-off weight")
        return ngrams

    cdef inline bint _next_token(self) noexcept:
        # Moves `token` and `at` to the ends of the line's next token, if it has one.
        cdef const char* at = self.at
        while at != self.end and at[0] != c"\n" and is_space(at[0]):
            at += 1
        self.token = at
        while at != self.end and not is_space(at[0]):
            at += 1
        self.at = at
        return at != self.token

    cdef str _shown(self):
        return repr(self.token[:self.at - self.token].decode())

    cdef int32_t _word(self, bint is_unigram) except -1:
        cdef size_t size = self.at - self.token
        cdef int32_t word = self.vocabulary.find(self.token, size)
        if word != ABSENT:
            return word
        if not is_unigram:
            raise ValueError(f"the word {self._shown()} is not among the 1-grams")
        return self.vocabulary.intern(self.token, size)

    cdef double _number(self) except? 1:
        # NaN if the token is none. Fifteen digits and their power of ten are exact in a double.
        cdef const char* at = self.token + (self.token[0] == c"-")
        cdef const char* first = at
        cdef uint64_t digits = 0, scale = 1
        while at != self.at and c"0" <= at[0] <= c"9":
            digits = 10 * digits + (at[0] - c"0")
            at += 1
        if at != first and at != self.at and at[0] == c".":
            at += 1
            while at != self.at and c"0" <= at[0] <= c"9":
                digits = 10 * digits + (at[0] - c"0")
                scale *= 10
                at += 1
        if at == self.at and 0 < at - first <= 15:
            return (1.0 if first == self.token else -1.0) * digits / scale
        try:
            return float(self.token[:self.at - self.token])
        except ValueError:
            return NAN


cdef inline bint is_space(char byte) noexcept nogil:
    return byte == c" " or c"\t" <= byte <= c"\r"


cdef int _append_log(string* out, double value) except -1 nogil:
    # Seven places are as fine as a float is from 1 up.
    cdef unsigned long long scaled = llrint(fabs(value) * 10_000_000)
    cdef unsigned int fraction = scaled % 10_000_000
    if value < 0 and scaled:
        out.push_back(c"-")
    append_integer(out, scaled // 10_000_000)
    if fraction:
        out.push_back(c".")
    while fraction:
        out.push_back(c"0" + fraction // 1_000_000)
        fraction = fraction % 1_000_000 * 10
    return 0


def format_ngrams(ngrams, Spelling spelling not None, rows, bint with_backoffs):
    """The lines of the slice `rows` of `ngrams`."""
    cdef const int32_t[:, ::1] words = ngrams.words[rows]
    cdef const float[::1] log_probabilities = ngrams.log_probabilities[rows]
    cdef const float[::1] backoffs = ngrams.backoffs[rows]
    cdef string out
    cdef Py_ssize_t row
    with nogil:
        for row in range(words.shape[0]):
            _append_log(&out, log_probabilities[row])
            out.push_back(c"\t")
            spelling.append(&out, &words[row, 0], words.shape[1])
            out.pop_back()
            if with_backoffs:
                out.push_back(c"\t")
                _append_log(&out, backoffs[row])
            out.push_back(c"\n")
    return <bytes>out
