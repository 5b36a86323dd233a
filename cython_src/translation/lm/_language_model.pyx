"""Scores phrases under a back-off n-gram model, in any order of joining and without the GIL."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from scfg_sampler.base._machine cimport allocate, release

from itertools import count

from scfg_sampler.base.errors import InputError
from scfg_sampler.grammar.escaping import unescape
from scfg_sampler.translation.lm.ngram_model import BEGIN, END, SPECIAL_WORDS, UNKNOWN


cdef inline void _extend_left(
    const Ngram* ngrams, LmState* phrase, const Ngram* found
) noexcept nogil:
    # An open phrase stays open only while all of it is an n-gram that a left context can extend.
    if not phrase.left & 1:
        if found.extends_left and found.context == phrase.left >> 1:
            phrase.left = (found - ngrams) << 1
        else:
            phrase.left |= 1


@cython.final
cdef class LanguageModel:
    """The scorer of an `NgramModel`."""

    def __init__(self, model):
        model.check()
        self.order, self.end_word = len(model.orders), END
        if self.order > MAX_ORDER:
            raise InputError(f"the language model has order {self.order}: use {MAX_ORDER} at most")
        self.word_ids = dict(zip(map(unescape, model.words[len(SPECIAL_WORDS):]),
                                 count(len(SPECIAL_WORDS))))
        self.first_slot = 1 + len(model.words)
        n_slots = 16 + sum(len(ngrams.words) for ngrams in model.orders[1:]) * 5 // 3
        # Closing a pruned model adds n-grams, and how many shows only on trying.
        while True:
            if self.first_slot + n_slots >= 1 << 31:
                raise InputError("the language model has over a billion n-grams: prune it")
            self.n_slots = n_slots
            self.ngrams = <Ngram*>allocate((self.first_slot + self.n_slots) * sizeof(Ngram))
            if self._fill(model):
                break
            release(self.ngrams, (self.first_slot + self.n_slots) * sizeof(Ngram))
            self.ngrams = NULL
            n_slots *= 2

        cdef size_t i
        cdef const Ngram* state
        for i in range(1, self.first_slot + self.n_slots):
            state = self.ngrams + i
            while state.length and not (state.followers or state.backoff):
                state = self.ngrams + state.suffix
            self.ngrams[i].state = state - self.ngrams
        self.beginning = LmState(1, self.ngrams[1 + <int>BEGIN].state)

    def __dealloc__(self):
        release(self.ngrams, (self.first_slot + self.n_slots) * sizeof(Ngram))

    cdef bint _fill(self, model) except -1:
        cdef const int32_t[:, :] words
        cdef const float[:] log_probabilities, backoffs
        cdef Py_ssize_t row, i
        cdef Ngram* ngram
        self.n_free = self.n_slots * 3 // 4
        for i in range(1, <Py_ssize_t>self.first_slot):
            self.ngrams[i].word, self.ngrams[i].length = i - 1, 1
        for words, log_probabilities, backoffs in model.orders:
            for row in range(words.shape[0]):
                ngram = self.ngrams
                for i in range(words.shape[1]):
                    ngram = self._ensure(ngram, words[row, i])
                    if ngram == NULL:
                        return False
                ngram.log_probability = log_probabilities[row]
                # Some files give a back-off to n-grams that can be the context of nothing.
                if words.shape[1] < self.order and ngram.word != self.end_word:
                    ngram.backoff = backoffs[row]
        return True

    cdef Ngram* _ensure(self, Ngram* context, int32_t word) noexcept nogil:
        # Finds the n-gram, or adds it with the probability that backing off gives. NULL if full.
        if context == self.ngrams:
            return self.ngrams + 1 + word
        cdef Ngram* ngram = self._slot(context - self.ngrams, word)
        if ngram.length:
            return ngram
        cdef Ngram* suffix = self._ensure(self.ngrams + context.suffix, word)
        if suffix == NULL or self.n_free == 0:
            return NULL
        self.n_free -= 1
        ngram = self._slot(context - self.ngrams, word)
        ngram.context, ngram.word, ngram.length = context - self.ngrams, word, context.length + 1
        ngram.suffix = suffix - self.ngrams
        ngram.log_probability = context.backoff + suffix.log_probability
        context.followers |= 1U << (word & 31)
        suffix.extends_left = True
        return ngram

    cdef Ngram* _slot(self, uint32_t context, int32_t word) noexcept nogil:
        cdef uint64_t mixed = (<uint64_t>context << 32 | <uint32_t>word) * 0x9E3779B97F4A7C15ULL
        mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL
        cdef Ngram* slots = self.ngrams + self.first_slot
        cdef size_t at = (mixed >> 32) * self.n_slots >> 32
        while slots[at].length and (slots[at].context != context or slots[at].word != word):
            at = at + 1 if at + 1 < self.n_slots else 0
        return slots + at

    cdef const Ngram* _predict(self, uint32_t context, int32_t word, double* score) noexcept nogil:
        # Adds log p(word | context) to the score, and returns the n-gram that gave it.
        cdef const Ngram* found
        while context != ROOT:
            if self.ngrams[context].followers >> (word & 31) & 1:
                found = self._slot(context, word)
                if found.length:
                    break
            score[0] += self.ngrams[context].backoff
            context = self.ngrams[context].suffix
        else:
            found = self.ngrams + 1 + word
        score[0] += found.log_probability
        return found

    cdef double append_word(self, LmState* phrase, int32_t word) noexcept nogil:
        cdef double score = 0
        cdef const Ngram* found = self._predict(phrase.right, word, &score)
        _extend_left(self.ngrams, phrase, found)
        phrase.right = found.state
        return score

    cdef double append(self, LmState* phrase, LmState next) noexcept nogil:
        cdef const Ngram* prefixes[MAX_ORDER]
        cdef const Ngram* found = self.ngrams + (next.left >> 1)
        cdef int i, n_left = found.length
        cdef uint32_t context = phrase.right
        cdef double score = 0
        if phrase.left == 0:
            phrase[0] = next
            return 0
        for i in range(n_left - 1, -1, -1):
            prefixes[i] = found
            found = self.ngrams + found.context
        for i in range(n_left):
            if self.ngrams[context].length <= i:
                break  # the context lies within `next`, whose own score is right from here on
            found = self._predict(context, prefixes[i].word, &score)
            score -= prefixes[i].log_probability
            _extend_left(self.ngrams, phrase, found)
            context = found.state
        else:
            if not next.left & 1:
                phrase.right = context
                return score
            # The word after the left n-gram backs off from every longer context.
            while self.ngrams[context].length > n_left:
                score += self.ngrams[context].backoff
                context = self.ngrams[context].suffix
        phrase.left |= 1
        phrase.right = next.right
        return score

    def word_id(self, word):
        return self.word_ids.get(word, UNKNOWN)

    def score(self, words):
        """log10 of the probability of a sentence, with its end.

        A list among the words is scored by itself and then joined, as a decoder would.
        """
        cdef LmState sentence = self.beginning
        return _score_tree(self, &sentence, words) + self.append_word(&sentence, self.end_word)


cdef double _score_tree(LanguageModel model, LmState* phrase, items) except? 1:
    cdef double score = 0
    cdef LmState part
    for item in items:
        if isinstance(item, str):
            score += model.append_word(phrase, model.word_id(item))
        else:
            part = LmState(0, 0)
            score += _score_tree(model, &part, item)
            score += model.append(phrase, part)
    return score
