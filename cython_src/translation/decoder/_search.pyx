"""One thread's decoder: from the ids of a sentence to the arrays of its k-best list."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences, copy_array
from scfg_sampler.translation.decoder._chart cimport Chart
from scfg_sampler.translation.decoder._kbest cimport KBestLister
from scfg_sampler.translation.decoder._productions cimport COPY_RULE, Productions

import numpy as np

COPY = COPY_RULE


@cython.final
cdef class Search:
    cdef Chart chart
    cdef Productions rules
    cdef KBestLister lister

    def __init__(self, Chart chart not None):
        self.chart, self.rules = chart, chart.rules
        self.lister = KBestLister(chart.graph, chart.rules, chart.watch)

    def decode(self, vector[int32_t] words, vector[int32_t] copies, vector[int32_t] new_lm_words,
               size_t k, bint unique, poll):
        """The target words, steps, features and score of each of the `k` best derivations.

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
                goal = self.chart.parse(words.data(), copies.data(), words.size(), k > 1)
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
        return (
            _rows(lister.words, word_ends),
            _rows(lister.steps, step_ends),
            copy_array(features.data(), features.size(), np.float64).reshape(-1, n_features),
            copy_array(scores.data(), scores.size(), np.float64),
        )


cdef Sequences _rows(vector[int32_t]& values, vector[int64_t]& offsets):
    return Sequences(copy_array(values.data(), values.size(), np.int32),
                     copy_array(offsets.data(), offsets.size(), np.int64))
