"""All that the sampler knows of a rule: a 128-bit hash of its two strings, its length and weight.

The hash is polynomial. From those of a sentence's prefixes, a fragment's costs time in its holes
and not in its words.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from scfg_sampler.base._machine cimport uint128_t
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.forest._span cimport Span, n_words, order_by_target, scope
from scfg_sampler.sampling._rule_table cimport Rule

import numpy as np


cdef inline uint128_t _extend(
    uint128_t key, const Prefix* prefixes, const uint128_t* powers, size_t start, size_t end
) noexcept nogil:
    # `key` includes one pending digit. Shifts that in, then the words from `start` to `end`.
    return (key - prefixes[start].unshifted) * powers[end - start + 1] + prefixes[end].key


@cython.final
cdef class _Side:
    def __init__(self, Sequences sentences not None, int kind, log_shares):
        self.sentences, self.kind = sentences, kind
        self.log_unigram = np.rint(np.ldexp(log_shares, FRACTION_BITS)).astype(np.int64)
        self.prefixes.resize(sentences.lengths().max() + 1)
        self.log_unigram_before.resize(self.prefixes.size())

    cdef void load(self, Py_ssize_t sentence) noexcept nogil:
        # Appending a digit to a string with hash h gives (h + digit)·base.
        cdef const int32_t* words = self.sentences.row(sentence)
        cdef Prefix* prefixes = self.prefixes.data()
        cdef uint128_t key = 0
        cdef int64_t total = 0
        cdef Py_ssize_t i
        for i in range(self.sentences.size(sentence)):
            key += 3 * <uint64_t>words[i] + self.kind
            prefixes[i + 1].unshifted = key
            key *= hash_base()
            prefixes[i + 1].key = key
            total += self.log_unigram[words[i]]
            self.log_unigram_before[i + 1] = total


@cython.final
cdef class RuleHasher:
    """Hashes the rules of `corpus`. The logs are each word's, as a `BaseMeasure` has them."""

    def __init__(self, corpus, source_logs, target_logs):
        self.source = _Side(corpus.source, SOURCE_WORD, source_logs)
        self.target = _Side(corpus.target, TARGET_WORD, target_logs)
        self.target_order.resize(self.source.prefixes.size())
        self.powers.push_back(1)
        while self.powers.size() <= max(self.source.prefixes.size(), self.target.prefixes.size()):
            self.powers.push_back(self.powers.back() * hash_base())

    cdef void load(self, Py_ssize_t sentence) noexcept nogil:
        self.source.load(sentence)
        self.target.load(sentence)

    cdef uint128_t key(self, Span span, const Span* holes, int n_holes) noexcept nogil:
        cdef const uint128_t* powers = self.powers.data()
        cdef const Prefix* prefixes = self.source.prefixes.data()
        cdef uint32_t* order = self.target_order.data()
        cdef uint128_t source = 0, target = 0
        cdef Py_ssize_t i
        cdef size_t start = span.source_start
        order_by_target(holes, n_holes, order)
        for i in range(n_holes):
            source = _extend(source, prefixes, powers, start, holes[i].source_start) + NONTERMINAL
            start = holes[i].source_end
        source = _extend(source, prefixes, powers, start, span.source_end) * side_factor()

        prefixes, start = self.target.prefixes.data(), span.target_start
        for i in range(n_holes):
            target = _extend(target, prefixes, powers, start, holes[order[i]].target_start)
            target += 3 * order[i] + NONTERMINAL
            start = holes[order[i]].target_end
        return source + _extend(target, prefixes, powers, start, span.target_end)

    cdef void measure(self, Span span, const Span* holes, int n_holes, Rule* rule) noexcept nogil:
        cdef const int64_t* source = self.source.log_unigram_before.data()
        cdef const int64_t* target = self.target.log_unigram_before.data()
        cdef int64_t log_unigram = _within(span, source, target)
        cdef int length = n_words(span) + scope(span, holes, n_holes)
        cdef Py_ssize_t i
        for i in range(n_holes):
            length -= n_words(holes[i])
            log_unigram -= _within(holes[i], source, target)
        rule.length, rule.log_unigram = length, log_unigram


cdef inline int64_t _within(Span span, const int64_t* source, const int64_t* target) noexcept nogil:
    return (source[span.source_end] - source[span.source_start]
            + target[span.target_end] - target[span.target_start])
