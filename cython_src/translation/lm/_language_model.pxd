cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

cdef enum:
    MAX_ORDER = 16
    ROOT = 0  # the empty n-gram; word w's unigram is w + 1


# The model is closed: it holds the context and the suffix of each of its n-grams.
cdef struct Ngram:
    uint32_t context  # less its last word
    int32_t word
    float log_probability
    float backoff
    uint32_t suffix  # less its first word
    uint32_t state  # its longest suffix that can bear on the next word
    uint32_t followers  # bit w mod 32 is set if it is the context of an n-gram that ends in w
    uint8_t length
    uint8_t extends_left  # is the suffix of another


# All that a phrase's score can still depend on (Heafield, Hoang, Koehn, Kiso and Federico 2011).
# All zeros is the empty phrase.
cdef struct LmState:
    # Twice the n-gram of the first words, whose probabilities a left context may still change;
    # plus 1 if the phrase is closed, that is, if no later word's probability can change.
    uint32_t left
    uint32_t right  # the state after the last word


# Read-only once built, so threads share it. Scores are log10.
@cython.final
cdef class LanguageModel:
    cdef readonly dict word_ids
    cdef readonly int order
    # The root, the unigrams, and from first_slot on a hash table of the longer n-grams.
    cdef Ngram* ngrams
    cdef size_t first_slot, n_slots, n_free
    cdef readonly int32_t end_word
    cdef LmState beginning  # of a sentence

    # Extends `phrase` by `next`, and returns what that adds to the sum of their two scores.
    cdef double append(self, LmState* phrase, LmState next) noexcept nogil
    # Extends `phrase` by a word, and returns what that adds to its score.
    cdef double append_word(self, LmState* phrase, int32_t word) noexcept nogil
    cdef Ngram* _slot(self, uint32_t context, int32_t word) noexcept nogil
    cdef const Ngram* _predict(self, uint32_t context, int32_t word, double* score) noexcept nogil
    cdef Ngram* _ensure(self, Ngram* context, int32_t word) noexcept nogil
    cdef bint _fill(self, model) except -1
