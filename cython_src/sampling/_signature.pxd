cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.forest._span cimport Span

# Sums of logarithms are kept in fixed point, so that they do not depend on the order of adding.
cdef enum:
    FRACTION_BITS = 40


# All that the sampler knows of a rule. It never holds the words.
cdef struct Signature:
    uint128_t key  # a hash of the source string, the target string and the permutation
    int64_t log_unigram  # Σ ln unigram(w) over the terminals of both sides
    int32_t length  # terminals on both sides, plus scope


# The hash and the log-unigram sum of a sentence's words before some position.
cdef struct Prefix:
    uint128_t key
    int64_t log_unigram


@cython.final
cdef class Signer:
    cdef Sequences source, target
    cdef const int64_t[::1] source_log_unigram, target_log_unigram
    cdef vector[Prefix] source_prefixes, target_prefixes
    cdef vector[uint128_t] powers
    cdef vector[uint32_t] target_order

    cdef void load(self, Py_ssize_t sentence) noexcept nogil
    # Signs the loaded sentence's fragment over `span`, whose holes are given in source order.
    cdef void sign(self, Span span, const Span* holes, int n_holes, Signature* out) noexcept nogil
