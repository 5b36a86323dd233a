"""BLEU's sufficient statistics for k-best lists. They equal sacrebleu's with tokenize=none."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.algorithm cimport fill
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT, Interner

import numpy as np


def corpus_bleu(stats):
    """In percent, from a row of statistics for each sentence."""
    cdef const int64_t[::1] totals = np.sum(stats, axis=0, dtype=np.int64)
    return 100 * bleu(&totals[0])


@cython.final
cdef class References:
    """The reference translations of one sentence."""

    cdef dict word_ids
    cdef list lengths
    # A trie: an n-gram's key is the id of its first n − 1 words, or ABSENT, then its last word.
    cdef Interner ngrams
    # By n-gram: the most times that one reference has it.
    cdef vector[int32_t] limits
    # Of the latest text: its words, and by n-gram its count.
    cdef vector[int32_t] words
    cdef vector[int32_t] counts

    def __init__(self, texts):
        cdef int32_t[2] key
        cdef size_t start, end, ngram
        self.word_ids = {}
        self.lengths = []
        self.ngrams = Interner(sizeof(key))
        for text in texts:
            # sacrebleu parts words at all Unicode white space, unlike the rest of this package.
            self.words = [self.word_ids.setdefault(w, len(self.word_ids)) for w in text.split()]
            self.lengths.append(self.words.size())
            self.counts.assign(self.ngrams.n_keys + ORDER * self.words.size(), 0)
            for start in range(self.words.size()):
                key[0] = ABSENT
                for end in range(start, min(start + <size_t>ORDER, self.words.size())):
                    key[1] = self.words[end]
                    key[0] = self.ngrams.intern(key, sizeof(key))
                    self.counts[key[0]] += 1
            self.limits.resize(self.ngrams.n_keys)
            for ngram in range(self.limits.size()):
                self.limits[ngram] = max(self.limits[ngram], self.counts[ngram])
        self.lengths.sort()

    def stats(self, texts):
        """A row of statistics for each translation."""
        result = np.zeros((len(texts), N_STATS), np.int32)
        cdef int32_t[:, ::1] rows = result
        cdef Py_ssize_t i
        cdef str text
        for i, text in enumerate(texts):
            self.words.clear()
            for word in text.split():
                self.words.push_back(self.word_ids.get(word, -1))
            self._match(&rows[i, 0])
        return result

    cdef int _match(self, int32_t* stats) except -1:
        cdef int32_t[2] key
        cdef int length = self.words.size(), closest = self.lengths[0], other, start, n
        for other in self.lengths:
            if abs(other - length) < abs(closest - length):  # a tie goes to the shorter
                closest = other
        stats[LENGTH] = length
        stats[REFERENCE_LENGTH] = closest
        for n in range(ORDER):
            stats[NGRAMS + n] = max(length - n, 0)
        fill(self.counts.begin(), self.counts.end(), 0)
        for start in range(length):
            key[0] = ABSENT
            for n in range(min(<int>ORDER, length - start)):
                key[1] = self.words[start + n]
                key[0] = self.ngrams.find(key, sizeof(key))
                if key[0] == ABSENT:
                    break
                self.counts[key[0]] += 1
                stats[MATCHES + n] += self.counts[key[0]] <= self.limits[key[0]]
        return 0
