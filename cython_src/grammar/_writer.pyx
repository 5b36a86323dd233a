"""Spells out the lines of a cdec, Moses or Joshua grammar."""

cimport cython
from libc.math cimport fabs, log10, rint
from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort
from libcpp.string cimport string
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.corpus._links cimport link_source, link_target, make_link
from scfg_sampler.grammar._text cimport append_decimal, append_integer, append_power

import numpy as np

from scfg_sampler.grammar.escaping import ESCAPES

cdef enum:
    MOSES_DIGITS = 6  # as its own scorer writes
    FLOAT_DIGITS = 7


cdef inline double _round(double value) noexcept nogil:
    return rint(value * 10000) / 10000


@cython.final
cdef class RuleWriter:
    """Writes the features at rows `costs` as Moses's probabilities, and the rest by name.

    If `rounded`, values keep four decimal places, and otherwise all that a float holds.
    """

    cdef bint is_moses, is_joshua, rounded, has_counts
    cdef Sequences sources, targets, links
    cdef const int32_t[:, :] entries
    cdef const int32_t[:] heads
    cdef const float[:, :] features
    cdef const double[:] counts, source_counts, target_counts
    cdef vector[string] source_words, target_words, labels, names
    cdef vector[int] costs, named

    # The current rule.
    cdef string out
    cdef const int32_t* source
    cdef vector[int32_t] holes  # the places of the source's nonterminals
    cdef vector[int32_t] rule_links

    def __init__(self, grammar, labels, str format, bint rounded, costs=()):
        grammar.check()
        self.is_moses, self.is_joshua = format == "moses", format == "joshua"
        self.rounded = rounded
        self.sources, self.targets, self.links = grammar.sources, grammar.targets, grammar.links
        self.entries, self.heads, self.features = grammar.entries, grammar.heads, grammar.features
        escape = ESCAPES[format].escape
        self.source_words = [f"{escape(word)} ".encode() for word in grammar.source_words]
        self.target_words = [f"{escape(word)} ".encode() for word in grammar.target_words]
        self.labels = [label.encode() for label in labels]
        mark = " " if self.is_moses else "="
        self.names = [f" {name}{mark}".encode() for name in grammar.feature_names]
        self.costs = costs
        self.named = [row for row in range(self.names.size()) if row not in costs]
        self.has_counts = self.is_moses and grammar.counts.any()
        if self.has_counts:
            self.counts = grammar.counts
            self.source_counts = np.bincount(grammar.entries[:, 0], grammar.counts)
            self.target_counts = np.bincount(grammar.entries[:, 1], grammar.counts)

    def lines(self, Py_ssize_t first, Py_ssize_t n_rules):
        cdef Py_ssize_t rule
        self.out.clear()
        with nogil:
            for rule in range(first, min(first + n_rules, self.entries.shape[0])):
                if self.is_moses:
                    self._moses_line(rule)
                else:
                    self._cdec_line(rule)
                self.out.push_back(c"\n")
        return <bytes>self.out

    cdef int _cdec_line(self, Py_ssize_t rule) except -1 nogil:
        self._head(self.heads[rule])
        self.out.append(b"||| ")
        self._source(rule)
        self.out.append(b"||| ")
        self._target(rule)
        self._bar()
        self._named_values(rule)
        self.out.push_back(c" ")
        self._bar()
        self._links()
        if self.is_joshua and self.rule_links.empty():
            self.out.push_back(c" ")
        return 0

    cdef inline int _bar(self) except -1 nogil:
        # Joshua wants a space on each side of a bar, and two bars cannot share one.
        if self.is_joshua and self.out.compare(self.out.size() - 5, 5, b" ||| ") == 0:
            self.out.push_back(c" ")
        self.out.append(b"|||")
        return 0

    cdef int _moses_line(self, Py_ssize_t rule) except -1 nogil:
        cdef int row
        cdef double cost
        self._source(rule)
        self.out.append(b"[X] ||| ")
        self._target(rule)
        self._head(self.heads[rule])
        self.out.append(b"|||")
        for row in self.costs:
            cost = self.features[row, rule]
            self.out.push_back(c" ")
            append_power(&self.out, -_round(cost) if self.rounded else -cost, MOSES_DIGITS)
        if self.costs.empty():
            self.out.append(b" 1")  # a table needs a score
        self.out.append(b" |||")
        sort(self.rule_links.begin(), self.rule_links.end())
        self._links()
        self.out.append(b" |||")
        if self.has_counts:
            self._count(self.target_counts[self.entries[rule, 1]])
            self._count(self.source_counts[self.entries[rule, 0]])
            self._count(self.counts[rule])
        self.out.append(b" |||")
        return self._named_values(rule)

    cdef int _head(self, int32_t label) except -1 nogil:
        self.out.push_back(c"[")
        self.out.append(self.labels.at(label))
        self.out.append(b"] ")
        return 0

    cdef int _nonterminal(self, int number) except -1 nogil:
        cdef int32_t label = ~self.source[self.holes.at(number - 1)]
        if self.is_moses:
            self.out.append(b"[X]")
            return self._head(label)
        self.out.push_back(c"[")
        self.out.append(self.labels.at(label))
        self.out.push_back(c",")
        append_integer(&self.out, number)
        self.out.append(b"] ")
        return 0

    cdef int _source(self, Py_ssize_t rule) except -1 nogil:
        cdef int i
        self.source = self.sources.row(self.entries[rule, 0])
        self.holes.clear()
        for i in range(self.sources.size(self.entries[rule, 0])):
            if self.source[i] >= 0:
                self.out.append(self.source_words.at(self.source[i]))
            else:
                self.holes.push_back(i)
                self._nonterminal(self.holes.size())
        return 0

    cdef int _target(self, Py_ssize_t rule) except -1 nogil:
        # Also gathers the links, which in Moses are all that pairs the nonterminals.
        cdef const int32_t* target = self.targets.row(self.entries[rule, 1])
        cdef const int32_t* links = self.links.row(self.entries[rule, 2])
        cdef int i
        self.rule_links.clear()
        for i in range(self.links.size(self.entries[rule, 2])):
            self.rule_links.push_back(links[i])
        for i in range(self.targets.size(self.entries[rule, 1])):
            if target[i] >= 0:
                self.out.append(self.target_words.at(target[i]))
            else:
                self._nonterminal(-target[i])
                if self.is_moses:
                    self.rule_links.push_back(make_link(self.holes[-1 - target[i]], i))
        return 0

    cdef int _links(self) except -1 nogil:
        cdef int32_t link
        for link in self.rule_links:
            self.out.push_back(c" ")
            append_integer(&self.out, link_source(link))
            self.out.push_back(c"-")
            append_integer(&self.out, link_target(link))
        return 0

    cdef int _named_values(self, Py_ssize_t rule) except -1 nogil:
        cdef int row
        cdef float value
        for row in self.named:
            value = self.features[row, rule]
            self.out.append(self.names[row])
            if fabs(value) < 1e9 and (self.rounded or <float>_round(value) == value):
                append_decimal(&self.out, value, 4)
            else:
                if value < 0:
                    self.out.push_back(c"-")
                append_power(&self.out, log10(fabs(value)), FLOAT_DIGITS)
        return 0

    cdef int _count(self, double count) except -1 nogil:
        self.out.push_back(c" ")
        if count > 0:
            return append_power(&self.out, log10(count), MOSES_DIGITS)
        self.out.push_back(c"0")
        return 0
