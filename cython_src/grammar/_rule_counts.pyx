"""Counts of rules with their words and links, from which a grammar is made."""

cimport cython
from libc.stdint cimport int32_t, uint32_t

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport copy_array
from scfg_sampler.corpus._links cimport link_source, link_target, make_link
from scfg_sampler.forest._span cimport Span, order_by_target

from typing import NamedTuple

import numpy as np


class CountTable(NamedTuple):
    """Rule counts as plain arrays. Each row of `entries` is a source, a target and a links id."""

    sources: object
    targets: object
    links: object
    entries: object
    counts: object


@cython.final
cdef class RuleCounts:
    """How often each rule was seen with each set of word links."""

    def __cinit__(self):
        self.sources, self.targets, self.links = Interner(), Interner(), Interner()
        self.entries = Interner(sizeof(Entry))

    cdef int add(self, Entry entry, double weight) except -1 nogil:
        cdef size_t i = self.entries.intern(&entry, sizeof(Entry))
        if i == self.counts.size():
            self.counts.push_back(0)
        self.counts[i] += weight
        return 0

    def update(self, table):
        """Adds the counts in a `CountTable`."""
        cdef const int32_t[::1] sources, targets, links
        sources = self.sources.intern_rows(table.sources)[table.entries[:, 0]]
        targets = self.targets.intern_rows(table.targets)[table.entries[:, 1]]
        links = self.links.intern_rows(table.links)[table.entries[:, 2]]
        cdef const double[::1] counts = table.counts.reshape(sources.shape[0])
        cdef Py_ssize_t i
        with nogil:
            for i in range(counts.shape[0]):
                self.add(Entry(sources[i], targets[i], links[i]), counts[i])

    def table(self):
        """A copy of the counts."""
        return CountTable(
            self.sources.to_sequences(),
            self.targets.to_sequences(),
            self.links.to_sequences(),
            self.entries.to_array(),
            copy_array(self.counts.data(), self.counts.size(), np.float64),
        )


@cython.final
cdef class FragmentReader:
    """Turns fragments of `corpus` into rules, and adds them to `counts`."""

    def __init__(self, corpus, RuleCounts counts not None):
        self.source, self.target, self.links = corpus.source, corpus.target, corpus.links
        self.counts = counts
        longest = max(self.source.lengths().max(), self.target.lengths().max())
        self.target_place.resize(longest)
        self.target_order.resize(longest)
        self.symbols.resize(longest)
        self.rule_links.resize(self.links.lengths().max())

    cdef int load(self, Py_ssize_t sentence) except -1 nogil:
        cdef const int32_t* links = self.links.row(sentence)
        cdef int i
        self.sentence = sentence
        self.first_link.assign(self.source.size(sentence) + 1, 0)
        for i in range(self.links.size(sentence)):
            self.first_link[link_source(links[i]) + 1] += 1
        for i in range(self.source.size(sentence)):
            self.first_link[i + 1] += self.first_link[i]
        return 0

    cdef int count(self, Span span, const Span* holes, int n_holes, double weight) except -1 nogil:
        cdef const int32_t* words = self.source.row(self.sentence)
        cdef const int32_t* links = self.links.row(self.sentence)
        cdef int i, hole = 0, n_symbols = 0, n_links = 0, position = span.source_start
        cdef Entry entry
        entry.target = self._read_target(span, holes, n_holes)
        while position < span.source_end:
            if hole < n_holes and position == holes[hole].source_start:
                position = holes[hole].source_end
                hole += 1
                self.symbols[n_symbols] = -1
            else:
                self.symbols[n_symbols] = words[position]
                for i in range(self.first_link[position], self.first_link[position + 1]):
                    self.rule_links[n_links] = make_link(
                        n_symbols, self.target_place[link_target(links[i])])
                    n_links += 1
                position += 1
            n_symbols += 1
        entry.source = self.counts.sources.intern(self.symbols.data(), n_symbols * sizeof(int32_t))
        entry.links = self.counts.links.intern(self.rule_links.data(), n_links * sizeof(int32_t))
        return self.counts.add(entry, weight)

    cdef int32_t _read_target(self, Span span, const Span* holes, int n_holes) except -1 nogil:
        cdef const int32_t* words = self.target.row(self.sentence)
        cdef uint32_t* order = self.target_order.data()
        cdef int i, n_symbols = 0, position = span.target_start
        order_by_target(holes, n_holes, order)
        i = 0
        while position < span.target_end:
            if i < n_holes and position == holes[order[i]].target_start:
                position = holes[order[i]].target_end
                self.symbols[n_symbols] = -1 - <int32_t>order[i]
                i += 1
            else:
                self.symbols[n_symbols] = words[position]
                self.target_place[position] = n_symbols
                position += 1
            n_symbols += 1
        return self.counts.targets.intern(self.symbols.data(), n_symbols * sizeof(int32_t))
