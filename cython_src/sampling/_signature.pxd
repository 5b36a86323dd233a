cimport cython
from libc.stdint cimport int64_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.forest._span cimport Span
from scfg_sampler.sampling._rule_table cimport Rule

# Sums of logarithms are kept in fixed point, so that they do not depend on the order of adding.
cdef enum:
    FRACTION_BITS = 40


# The hash of a sentence's words before some position.
cdef struct Prefix:
    uint128_t key
    uint128_t unshifted  # key / base


# One language of the corpus, and the sums over the prefixes of the loaded sentence.
@cython.final
cdef class _Side:
    cdef Sequences sentences
    cdef int kind
    cdef const int64_t[::1] log_unigram
    cdef vector[Prefix] prefixes
    cdef vector[int64_t] log_unigram_before

    cdef void load(self, Py_ssize_t sentence) noexcept nogil


# A fragment of the loaded sentence is its span and its holes, in source order.
@cython.final
cdef class Signer:
    cdef _Side source, target
    cdef vector[uint128_t] powers
    cdef vector[uint32_t] target_order

    cdef void load(self, Py_ssize_t sentence) noexcept nogil
    cdef uint128_t key(self, Span span, const Span* holes, int n_holes) noexcept nogil
    # Fills in the rule's length and log_unigram.
    cdef void measure(self, Span span, const Span* holes, int n_holes, Rule* rule) noexcept nogil
