"""One thread's decoder: from the ids of a sentence to the arrays of its k-best list."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences, copy_array
from scfg_sampler.translation.decoder._budget cimport Budget
from scfg_sampler.translation.decoder._chart cimport Chart
from scfg_sampler.translation.decoder._cube cimport CubePruner, Limits
from scfg_sampler.translation.decoder._kbest cimport KBestLister
from scfg_sampler.translation.decoder._productions cimport COPY_RULE, Productions

import numpy as np

COPY = COPY_RULE


@cython.final
cdef class Search:
    cdef Chart chart
    cdef Productions rules
    cdef KBestLister lister

    cdef CubePruner pruner
    cdef Budget budget
    cdef int pop_limit
    cdef vector[int32_t] distinct
    cdef vector[int32_t] places  # by target id: its place in `distinct`, or -1 between sentences

    def __init__(self, CubePruner pruner not None, Budget budget, int pop_limit):
        """With a `budget`, that gives each item its limits. Without, each has `pop_limit`."""
        if budget is None and pop_limit < 1:
            raise ValueError("a search needs a budget or a pop limit")
        self.pruner, self.chart, self.rules = pruner, pruner.chart, pruner.rules
        self.budget, self.pop_limit = budget, pop_limit
        self.lister = KBestLister(pruner.graph, pruner.rules, pruner.watch)

    cdef int32_t _search(self, const int32_t* words, const int32_t* copies, int n_words,
                         bint keeps_losers) except -1 nogil:
        # The goal's hypothesis.
        cdef int start
        cdef size_t item
        self.chart.start_sentence(words, copies, n_words)
        self.pruner.start_sentence(keeps_losers)
        for start in range(n_words - 1, -1, -1):
            self.chart.parse_from(start)
            if self.budget is None:
                self._fill_alike()
        self.chart.glue()
        if self.budget is None:
            self._fill_alike()
        else:
            self.budget.share_out(self.chart)
            for item in range(self.chart.items.size()):
                self.pruner.fill_next(self.budget.limits[item])
        return self.pruner.beams.back().first

    cdef int _fill_alike(self) except -1 nogil:
        # Nothing depends on later items, so the matches need not be kept for the whole sentence.
        while self.pruner.beams.size() < self.chart.items.size():
            self.pruner.fill_next(Limits(self.pop_limit, INT32_MAX, INFINITY, INFINITY))
        self.chart.matches.clear()
        self.chart.tails.clear()
        return 0

    cdef int _number_words(self) except -1 nogil:
        cdef int32_t word
        cdef size_t i
        self.distinct.clear()
        self.places.resize(self.rules.lm_words.size(), -1)
        for i in range(self.lister.words.size()):
            word = self.lister.words[i]
            if self.places[word] < 0:
                self.places[word] = self.distinct.size()
                self.distinct.push_back(word)
            self.lister.words[i] = self.places[word]
        for word in self.distinct:
            self.places[word] = -1
        return 0

    def decode(self, vector[int32_t] words, vector[int32_t] copies, vector[int32_t] new_lm_words,
               size_t k, bint unique, poll):
        """The distinct target ids of the `k` best derivations, and of each of those its tokens
        (which index the ids), its steps, its features and its score.

        `copies` are the words as target ids. Ids past the grammar's stand for words that it
        lacks, whose language-model ids are `new_lm_words`. A step is (rule, start, end, tails).
        `poll` is called several times a second. After any exception the object is unfit for use.
        """
        cdef vector[int64_t] word_ends = [0], step_ends = [0]
        cdef vector[double] features, scores
        cdef size_t rank, i, n_features = self.rules.weights.shape[0]
        cdef vector[int32_t]* lm_words = &self.rules.lm_words
        cdef KBestLister lister = self.lister
        cdef double* values
        cdef double score
        cdef int32_t goal = -1
        self.chart.watch.poll = poll
        with nogil:
            lm_words.resize(self.rules.n_target_words)
            lm_words.insert(lm_words.end(), new_lm_words.begin(), new_lm_words.end())
            lister.words.clear()
            lister.steps.clear()
            if words.size():
                goal = self._search(words.data(), copies.data(), words.size(), k > 1)
                lister.start_sentence(copies.data(), unique and k > 1)
            for rank in range(k if words.size() else 1):
                if words.size():
                    if lister.find(goal, rank) < 0:
                        break
                    lister.spell(goal, rank)
                features.resize(features.size() + n_features)
                values = &features[rank * n_features]
                for i in range(step_ends.back(), lister.steps.size(), 4):
                    self.rules.add_rule_features(lister.steps[i], values)
                self.rules.add_word_features(lister.words.data() + word_ends.back(),
                                             lister.words.size() - word_ends.back(), values)
                word_ends.push_back(lister.words.size())
                step_ends.push_back(lister.steps.size())
                score = 0
                for i in range(n_features):
                    score += self.rules.weights[i] * values[i]
                scores.push_back(score)
            self._number_words()
        return (
            self.distinct,
            _rows(lister.words, word_ends),
            _rows(lister.steps, step_ends),
            copy_array(features.data(), features.size(), np.float64).reshape(-1, n_features),
            copy_array(scores.data(), scores.size(), np.float64),
        )


cdef Sequences _rows(vector[int32_t]& values, vector[int64_t]& offsets):
    return Sequences(copy_array(values.data(), values.size(), np.int32),
                     copy_array(offsets.data(), offsets.size(), np.int64))
