"""The lines of an ARPA file, read and written."""

cimport cython
from libc.math cimport isfinite
from libc.stdint cimport int32_t
from libcpp.string cimport string

from scfg_sampler.base._interner cimport ABSENT, Interner
from scfg_sampler.grammar._scanner cimport Token, next_token, parse_real, same, skip_spaces, spelt
from scfg_sampler.grammar._text cimport Spelling, append_decimal

import numpy as np

from scfg_sampler.base.errors import LineError
from scfg_sampler.translation.lm.ngram_model import NEVER, SPECIAL_WORDS, Ngrams

cdef enum:
    N_PLACES = 7  # as fine as a float is from 1 up

# IRSTLM rounds some probabilities of 1 up, to logs such as 2e-07.
cdef double ROUNDING = 1e-4


@cython.final
cdef class ArpaReader:
    """Reads the lines that are not blank, from an iterator of blocks that end with LF."""

    cdef readonly Py_ssize_t line_number
    cdef readonly list words
    cdef object blocks
    cdef bytes block
    # The cursor, which rests on a line's LF once the line is read; and the block's last LF.
    cdef const char* at
    cdef const char* last
    cdef Token token
    cdef Interner vocabulary

    def __init__(self, blocks):
        self.blocks = blocks
        self.words = list(SPECIAL_WORDS)
        self.vocabulary = Interner()
        for word in map(str.encode, SPECIAL_WORDS):
            self.vocabulary.intern(<const char*>word, len(word))

    def line(self):
        """The next line with single spaces, or "" at the end of the file."""
        tokens = []
        if self._next_line():
            while self._next_token():
                tokens.append(spelt(self.token))
        return " ".join(tokens)

    def ngrams(self, int order, Py_ssize_t n_ngrams):
        """The next `n_ngrams` lines. Unigrams add to `words`."""
        ngrams = Ngrams(
            np.empty((n_ngrams, order), np.int32),
            np.empty(n_ngrams, np.float32),
            np.zeros(n_ngrams, np.float32),
        )
        cdef int32_t[:, ::1] words = ngrams.words
        cdef float[::1] log_probabilities = ngrams.log_probabilities, backoffs = ngrams.backoffs
        cdef Interner seen = Interner(order * sizeof(int32_t))
        cdef float value, never = NEVER
        cdef Py_ssize_t row, i
        for row in range(n_ngrams):
            if not self._next_line() or self.at[0] == c"\\":
                raise LineError(f"only {row:,} of the {n_ngrams:,} {order}-grams are there")
            self._next_token()
            value = parse_real(self.token)
            if not value <= ROUNDING:
                raise LineError(f"{spelt(self.token)!r} is not a log probability, of at most 0")
            log_probabilities[row] = min(value, 0) if isfinite(value) else never
            for i in range(order):
                if not self._next_token():
                    raise LineError(f"this {order}-gram ends after {i} of its words")
                # Toolkits sort their n-grams, so most words are those of the line above.
                if row and same(self.token, self.vocabulary, words[row - 1, i]):
                    words[row, i] = words[row - 1, i]
                else:
                    words[row, i] = self._word(order == 1)
            # Rows that rise are distinct, so hashing starts only when one does not.
            if row and (seen.n_keys or not _rises(&words[row, 0], order)):
                for i in range(seen.n_keys, row + 1):
                    if seen.intern(&words[i, 0], order * sizeof(int32_t)) != i:
                        raise LineError(f"this {order}-gram is there twice")
            if self._next_token():
                backoffs[row] = parse_real(self.token)
                if not isfinite(backoffs[row]):
                    raise LineError(f"{spelt(self.token)!r} is not a back-off weight")
                if self._next_token():
                    raise LineError(f"{spelt(self.token)!r} follows the back-off weight")
        return ngrams

    cdef bint _next_line(self) except -1:
        while True:
            if self.at != self.last:
                self.at += 1
            else:
                self.block = next(self.blocks, None)
                if self.block is None:
                    return False
                self.at = self.block
                self.last = self.at + len(self.block) - 1
            self.line_number += 1
            self.at = skip_spaces(self.at)
            if self.at[0] != c"\n":
                return True

    cdef inline bint _next_token(self) noexcept:
        next_token(&self.at, &self.token)  # whose result would end the line at |||, a word here
        return self.token.start != self.token.end

    cdef int32_t _word(self, bint is_unigram) except -1:
        cdef size_t size = self.token.end - self.token.start
        cdef int32_t word = self.vocabulary.find(self.token.start, size)
        if word != ABSENT:
            return word
        if not is_unigram:
            raise LineError(f"the word {spelt(self.token)!r} is not among the 1-grams")
        self.words.append(self.token.start[:size].decode())
        return self.vocabulary.intern(self.token.start, size)


cdef inline bint _rises(const int32_t* row, int order) noexcept:
    # Whether the row sorts after the one before it.
    cdef int i
    for i in range(order):
        if row[i] != row[i - order]:
            return row[i] > row[i - order]
    return False


def format_ngrams(ngrams, Spelling spelling not None, rows, bint with_backoffs):
    """The lines of the slice `rows` of `ngrams`."""
    cdef const int32_t[:, ::1] words = ngrams.words[rows]
    cdef const float[::1] log_probabilities = ngrams.log_probabilities[rows]
    cdef const float[::1] backoffs = ngrams.backoffs[rows]
    cdef string out
    cdef Py_ssize_t row
    with nogil:
        for row in range(words.shape[0]):
            append_decimal(&out, log_probabilities[row], N_PLACES)
            out.push_back(c"\t")
            spelling.append(&out, &words[row, 0], words.shape[1])
            out.pop_back()
            if with_backoffs:
                out.push_back(c"\t")
                append_decimal(&out, backoffs[row], N_PLACES)
            out.push_back(c"\n")
    return <bytes>out
