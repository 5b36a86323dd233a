"""A rule's identity: a 128-bit polynomial hash of its source string and then its target string.

With the hashes of a sentence's prefixes, a fragment costs time in its holes, not in its words.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.forest._span cimport Span, order_by_target, scope

import numpy as np

# Symbol s of a kind is the digit 3s + kind, so the three kinds never meet and no digit is 0.
cdef enum:
    SOURCE_WORD = 1
    TARGET_WORD = 2
    NONTERMINAL = 3


cdef inline uint128_t _base() noexcept nogil:
    # Arbitrary, but 5 modulo 8, which gives it the largest order modulo 2^128.
    return <uint128_t>0xD6E8FEB86659FD93ULL << 64 | 0xA3B195354A39B70DULL


cdef object _log_unigram(counts):
    counts = np.maximum(counts, 1)
    return np.rint(np.ldexp(np.log(counts / counts.sum()), FRACTION_BITS)).astype(np.int64)


cdef inline void _sum_prefixes(
    const int32_t* words, int n_words, int kind, const int64_t* log_unigram, Prefix* prefixes
) noexcept nogil:
    cdef Prefix total = prefixes[0]
    cdef int i
    for i in range(n_words):
        total.key = total.key * _base() + (3 * <uint64_t>words[i] + kind)
        total.log_unigram += log_unigram[words[i]]
        prefixes[i + 1] = total


cdef inline void _append_words(
    Signature* rule, const Prefix* prefixes, const uint128_t* powers, int start, int end
) noexcept nogil:
    rule.key = (rule.key - prefixes[start].key) * powers[end - start] + prefixes[end].key
    rule.log_unigram += prefixes[end].log_unigram - prefixes[start].log_unigram
    rule.length += end - start


cdef inline void _append_nonterminal(Signature* rule, uint64_t number) noexcept nogil:
    rule.key = rule.key * _base() + (3 * number + NONTERMINAL)


@cython.final
cdef class Signer:
    """Signs fragments of `corpus`. The counts are those of each word in the whole corpus."""

    def __init__(self, corpus, source_counts, target_counts):
        self.source, self.target = corpus.source, corpus.target
        self.source_log_unigram = _log_unigram(source_counts)
        self.target_log_unigram = _log_unigram(target_counts)
        cdef int i, longest = max(self.source.lengths().max(), self.target.lengths().max())
        self.source_prefixes.resize(longest + 1)
        self.target_prefixes.resize(longest + 1)
        self.target_order.resize(longest)
        self.powers.push_back(1)
        for i in range(longest):
            self.powers.push_back(self.powers[i] * _base())

    cdef void load(self, Py_ssize_t sentence) noexcept nogil:
        _sum_prefixes(self.source.row(sentence), self.source.size(sentence), SOURCE_WORD,
                      &self.source_log_unigram[0], self.source_prefixes.data())
        _sum_prefixes(self.target.row(sentence), self.target.size(sentence), TARGET_WORD,
                      &self.target_log_unigram[0], self.target_prefixes.data())

    cdef void sign(self, Span span, const Span* holes, int n_holes, Signature* out) noexcept nogil:
        cdef const uint128_t* powers = self.powers.data()
        cdef const Prefix* prefixes = self.source_prefixes.data()
        cdef uint32_t* order = self.target_order.data()
        cdef Signature rule = Signature(0, 0, scope(span, holes, n_holes))
        cdef int i, hole, start = span.source_start
        for i in range(n_holes):
            _append_words(&rule, prefixes, powers, start, holes[i].source_start)
            _append_nonterminal(&rule, i)
            start = holes[i].source_end
        _append_words(&rule, prefixes, powers, start, span.source_end)

        order_by_target(holes, n_holes, order)
        prefixes = self.target_prefixes.data()
        start = span.target_start
        for i in range(n_holes):
            hole = order[i]
            _append_words(&rule, prefixes, powers, start, holes[hole].target_start)
            _append_nonterminal(&rule, hole)
            start = holes[hole].target_end
        _append_words(&rule, prefixes, powers, start, span.target_end)
        # Carries the last symbol into the top bits, which choose the slot in the rule table.
        rule.key *= _base()
        out[0] = rule
