"""Counts of rules with their words and links, from which a grammar is made."""

cimport cython
from libc.stdint cimport int32_t, uint32_t

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.base._sequences cimport copy_array
from scfg_sampler.corpus._links cimport link_target, make_link
from scfg_sampler.forest._span cimport Span, order_by_target
from scfg_sampler.grammar._alignment cimport Alignment

import numpy as np

from scfg_sampler.grammar.count_table import CountTable

cdef enum:
    BATCH = 256


@cython.final
cdef class RuleCounts:
    """How often each rule was seen with each set of word links."""

    def __cinit__(self):
        self.sources, self.targets, self.links = Interner(), Interner(), Interner()
        self.entries = Interner(sizeof(Entry))

    cdef int add(self, const Entry* entries, const double* weights, size_t n) except -1 nogil:
        cdef vector[int32_t] ids = vector[int32_t](n)
        cdef size_t i
        self.entries.intern_many(<const int32_t*>entries, NULL, n, ids.data())
        self.counts.resize(self.entries.n_keys)
        for i in range(n):
            prefetch(&self.counts[ids[i]])
        for i in range(n):
            self.counts[ids[i]] += weights[i]
        return 0

    def update(self, table):
        """Adds the counts in a `CountTable`."""
        cdef const int32_t[:, ::1] entries = np.column_stack([
            self.sources.intern_rows(table.sources)[table.entries[:, 0]],
            self.targets.intern_rows(table.targets)[table.entries[:, 1]],
            self.links.intern_rows(table.links)[table.entries[:, 2]],
        ])
        cdef const double[::1] counts = table.counts.reshape(entries.shape[0])
        if counts.shape[0]:
            with nogil:
                self.add(<const Entry*>&entries[0, 0], &counts[0], counts.shape[0])

    def list_sources(self):
        return self.sources.to_sequences()

    def totals(self):
        """The entries so far, and their counts. Later ones come after them."""
        counts = copy_array(self.counts.data(), self.counts.size(), np.float64)
        return self.entries.to_array(), counts

    def drain(self):
        """The counts, moved out part by part so that they are never held twice."""
        sources, self.sources = self.sources.to_sequences(), Interner()
        targets, self.targets = self.targets.to_sequences(), Interner()
        links, self.links = self.links.to_sequences(), Interner()
        entries, self.entries = self.entries.to_array(), Interner(sizeof(Entry))
        cdef vector[double] counts
        counts.swap(self.counts)
        return CountTable.unchecked(
            sources, targets, links, entries, copy_array(counts.data(), counts.size(), np.float64))


cdef int _intern(Rows* rows, Interner interner) except -1 nogil:
    """Moves the rows into `interner`, and leaves their ids."""
    rows.ids.resize(rows.offsets.size() - 1)
    interner.intern_many(rows.values.data(), rows.offsets.data(), rows.ids.size(), rows.ids.data())
    rows.values.clear()
    rows.offsets.resize(1)
    return 0


@cython.final
cdef class FragmentReader:
    """Turns fragments of `corpus` into rules, and adds them to `counts`."""

    def __init__(self, corpus, RuleCounts counts not None):
        self.source, self.target, self.links = corpus.source, corpus.target, corpus.links
        self.counts, self.alignment = counts, Alignment()
        longest = max(self.source.lengths().max(), self.target.lengths().max())
        self.target_place.resize(longest)
        self.target_order.resize(longest)
        self.new_sources.offsets = self.new_targets.offsets = self.new_links.offsets = [0]
        self.new_entries.resize(BATCH)

    cdef int load(self, Py_ssize_t sentence) except -1 nogil:
        self.sentence = sentence
        return self.alignment.load(self.source.size(sentence), self.target.size(sentence),
                                   self.links.row(sentence), self.links.size(sentence))

    cdef int count(self, Span span, const Span* holes, int n_holes, double weight) except -1 nogil:
        cdef const int32_t* words = self.source.row(self.sentence)
        cdef const int32_t* links = self.links.row(self.sentence)
        cdef const int* first_link = self.alignment.source_links.data()
        cdef int i, hole = 0, n_symbols = 0, position = span.source_start
        self._read_target(span, holes, n_holes)
        while position < span.source_end:
            if hole < n_holes and position == holes[hole].source_start:
                position = holes[hole].source_end
                hole += 1
                self.new_sources.values.push_back(-1)
            else:
                self.new_sources.values.push_back(words[position])
                for i in range(first_link[position], first_link[position + 1]):
                    self.new_links.values.push_back(
                        make_link(n_symbols, self.target_place[link_target(links[i])]))
                position += 1
            n_symbols += 1
        self.new_sources.offsets.push_back(self.new_sources.values.size())
        self.new_links.offsets.push_back(self.new_links.values.size())
        self.new_weights.push_back(weight)
        return self.flush() if self.new_weights.size() == BATCH else 0

    cdef int flush(self) except -1 nogil:
        cdef size_t i
        _intern(&self.new_sources, self.counts.sources)
        _intern(&self.new_targets, self.counts.targets)
        _intern(&self.new_links, self.counts.links)
        for i in range(self.new_weights.size()):
            self.new_entries[i] = Entry(
                self.new_sources.ids[i], self.new_targets.ids[i], self.new_links.ids[i])
        self.counts.add(self.new_entries.data(), self.new_weights.data(), self.new_weights.size())
        self.new_weights.clear()
        return 0

    cdef int _read_target(self, Span span, const Span* holes, int n_holes) except -1 nogil:
        cdef const int32_t* words = self.target.row(self.sentence)
        cdef uint32_t* order = self.target_order.data()
        cdef int i, n_symbols = 0, position = span.target_start
        order_by_target(holes, n_holes, order)
        i = 0
        while position < span.target_end:
            if i < n_holes and position == holes[order[i]].target_start:
                position = holes[order[i]].target_end
                self.new_targets.values.push_back(-1 - <int32_t>order[i])
                i += 1
            else:
                self.new_targets.values.push_back(words[position])
                self.target_place[position] = n_symbols
                position += 1
            n_symbols += 1
        self.new_targets.offsets.push_back(self.new_targets.values.size())
        return 0
