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


# Symbol s of a kind is the digit 3s + kind, so the three kinds never meet and no digit is 0.
cdef enum:
    SOURCE_WORD = 1
    TARGET_WORD = 2
    NONTERMINAL = 3


cdef inline uint128_t hash_base() noexcept nogil:
    # Arbitrary, but 5 modulo 8, which gives it the largest order modulo 2^128.
    return <uint128_t>0xD6E8FEB86659FD93ULL << 64 | 0xA3B195354A39B70DULL


cdef inline uint128_t side_factor() noexcept nogil:
    return <uint128_t>0x9FB21C651E98DF25ULL << 64 | 0xC13FA9A902A6328FULL


# The hash of a string of symbols, in a form that can be joined to another.
cdef struct Text:
    uint128_t hash
    uint128_t power  # base ^ length
    uint128_t slots  # what the hash gains if each nonterminal's number grows by one


cdef inline Text nonterminal() noexcept nogil:
    return Text(NONTERMINAL * hash_base(), hash_base(), 3 * hash_base())


# The nonterminals of `more` are numbered on from `n_before`.
cdef inline void append(Text* text, const Text* more, unsigned int n_before) noexcept nogil:
    text.hash = text.hash * more.power + more.hash + n_before * more.slots
    text.slots = text.slots * more.power + more.slots
    text.power *= more.power


# What `RuleHasher.key` gives. Only the target numbers its nonterminals.
cdef inline uint128_t key_of(const Text* source, const Text* target) noexcept nogil:
    return source.hash * side_factor() + target.hash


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
cdef class RuleHasher:
    cdef _Side source, target
    cdef vector[uint128_t] powers
    cdef vector[uint32_t] target_order

    cdef void load(self, Py_ssize_t sentence) noexcept nogil
    cdef uint128_t key(self, Span span, const Span* holes, int n_holes) noexcept nogil
    # Fills in the rule's length and log_unigram.
    cdef void measure(self, Span span, const Span* holes, int n_holes, Rule* rule) noexcept nogil

    cdef inline Text source_words(self, size_t start, size_t end) noexcept nogil:
        return _words(self.source.prefixes.data(), self.powers[end - start], start, end)

    cdef inline Text target_words(self, size_t start, size_t end) noexcept nogil:
        return _words(self.target.prefixes.data(), self.powers[end - start], start, end)


cdef inline Text _words(
    const Prefix* prefixes, uint128_t power, size_t start, size_t end
) noexcept nogil:
    return Text(prefixes[end].key - prefixes[start].key * power, power, 0)
