"""Costs that a rule pays for each of its words."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport log10
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT, Interner
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.corpus._links cimport link_source, link_target

import numpy as np

cdef enum:
    N_ITERATIONS = 4
    MOST_WORD_PAIRS = 40000  # a longer pair tells little of any word, and would take most time

cdef double FLOOR = 1e-3


def unlinked_costs(grammar, int side, const double[::1] costs not None):
    """For each rule, the sum of `costs` over the words of that side, 0 or 1, that have no link."""
    cdef Sequences rows = (grammar.sources, grammar.targets)[side], links = grammar.links
    cdef const int32_t[:, ::1] entries = grammar.entries
    _check_ids(rows, costs.shape[0])
    result = np.zeros(entries.shape[0], np.float32)
    cdef float[::1] out = result
    cdef vector[char] is_linked
    cdef Py_ssize_t rule, i
    cdef int32_t link, row
    with nogil:
        for rule in range(entries.shape[0]):
            row = entries[rule, side]
            is_linked.assign(<size_t>rows.size(row), 0)
            for i in range(links.size(entries[rule, 2])):
                link = links.row(entries[rule, 2])[i]
                is_linked[link_target(link) if side else link_source(link)] = True
            for i in range(rows.size(row)):
                if rows.row(row)[i] >= 0 and not is_linked[i]:
                    out[rule] += costs[rows.row(row)[i]]
    return result


def uncopied_costs(Sequences sources not None, Sequences targets not None,
                   const int32_t[:, ::1] entries not None, const int32_t[::1] twins not None,
                   const double[::1] costs not None):
    """For each rule, the sum of `costs` over the source words whose twin its target lacks."""
    _check_ids(sources, min(costs.shape[0], twins.shape[0]))
    result = np.zeros(entries.shape[0], np.float32)
    cdef float[::1] out = result
    cdef Py_ssize_t rule, i, j
    cdef int32_t word
    with nogil:
        for rule in range(entries.shape[0]):
            for i in range(sources.size(entries[rule, 0])):
                word = sources.row(entries[rule, 0])[i]
                if word < 0:
                    continue
                for j in range(targets.size(entries[rule, 1])):
                    if targets.row(entries[rule, 1])[j] == twins[word]:
                        break
                else:
                    out[rule] += costs[word]
    return result


cdef int _check_ids(Sequences rows, Py_ssize_t n_words) except -1:
    if rows.values.max(initial=-1) >= n_words:
        raise ValueError("a word has no cost")
    return 0


@cython.final
cdef class Model1:
    """IBM model 1 (Brown et al. 1993) in both directions, with no NULL word.

    Each given word has one extra count, so that a rare one cannot explain its whole sentence.
    """

    cdef Interner pairs
    cdef vector[float] chances  # of pair p: t(e | f) at 2p, and t(f | e) at 2p + 1
    # Of the rows in hand: each pair of words, its id, and each word's sum of chances.
    cdef vector[int32_t] keys, found
    cdef vector[double] source_sums, target_sums

    def __init__(self, Sequences source not None, Sequences target not None):
        cdef vector[float] counts
        cdef Py_ssize_t row, i, j, n
        cdef int32_t pair
        self.pairs = Interner(2 * sizeof(int32_t))
        for _ in range(<int>N_ITERATIONS):
            counts.clear()
            with nogil:
                for row in range(source.n_rows):
                    n = target.size(row)
                    if source.size(row) * n > MOST_WORD_PAIRS:
                        continue
                    self._load(source, row, target, row, True)
                    counts.resize(self.chances.size())
                    for i in range(source.size(row)):
                        for j in range(n):
                            pair = 2 * self.found[i * n + j]
                            counts[pair] += self.chances[pair] / self.target_sums[j]
                            counts[pair + 1] += self.chances[pair + 1] / self.source_sums[i]
            self._normalise(counts, 0, source.values.max(initial=0) + 1)
            self._normalise(counts, 1, target.values.max(initial=0) + 1)
            PyErr_CheckSignals()

    cdef int _normalise(self, const vector[float]& counts, int given, size_t n_words) except -1:
        cdef vector[double] totals = vector[double](n_words, 1)
        cdef const int32_t* words = <const int32_t*>self.pairs.data.data()
        cdef size_t i
        for i in range(given, counts.size(), 2):
            totals[words[i]] += counts[i]
        for i in range(given, counts.size(), 2):
            self.chances[i] = max(counts[i] / totals[words[i]], 1e-20)
        return 0

    cdef int _load(self, Sequences sources, Py_ssize_t source, Sequences targets,
                   Py_ssize_t target, bint learns) except -1 nogil:
        cdef Py_ssize_t i, j, m = sources.size(source), n = targets.size(target)
        cdef int32_t pair
        self.keys.resize(2 * m * n)
        self.found.resize(m * n)
        for i in range(m):
            for j in range(n):
                self.keys[2 * (i * n + j)] = sources.row(source)[i]
                self.keys[2 * (i * n + j) + 1] = targets.row(target)[j]
        if learns:
            self.pairs.intern_many(self.keys.data(), NULL, m * n, self.found.data())
            self.chances.resize(2 * self.pairs.n_keys, 1)
        else:
            self.pairs.find_many(self.keys.data(), NULL, m * n, self.found.data())
        self.source_sums.assign(<size_t>m, 0)
        self.target_sums.assign(<size_t>n, 0)
        for i in range(m):
            for j in range(n):
                pair = self.found[i * n + j]
                if pair != ABSENT:
                    self.target_sums[j] += self.chances[2 * pair]
                    self.source_sums[i] += self.chances[2 * pair + 1]
        return 0

    def costs(self, Sequences sources not None, Sequences targets not None,
              const int32_t[:, ::1] entries not None):
        """For each rule, −log10 of its target's words given its source's, and the reverse."""
        result = np.empty((2, entries.shape[0]), np.float32)
        cdef float[:, ::1] out = result
        cdef Py_ssize_t rule
        with nogil:
            for rule in range(entries.shape[0]):
                self._load(sources, entries[rule, 0], targets, entries[rule, 1], False)
                out[0, rule] = _cost(targets.row(entries[rule, 1]), self.target_sums)
                out[1, rule] = _cost(sources.row(entries[rule, 0]), self.source_sums)
        return result


cdef inline double _cost(const int32_t* symbols, const vector[double]& sums) noexcept nogil:
    # A rule has at most 99 symbols, so the product cannot underflow.
    cdef double product = 1
    cdef size_t i
    for i in range(sums.size()):
        if symbols[i] >= 0:
            product *= sums[i] + FLOOR
    return -log10(product)
