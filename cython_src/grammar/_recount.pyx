"""Counts given rules wherever the links of a corpus allow them, whatever was sampled there."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT32_MAX, int32_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.base._sequences cimport Sequences, copy_array
from scfg_sampler.grammar._alignment cimport Alignment, Reach, extend, slack_after, slack_before
from scfg_sampler.grammar._occurrences cimport Match, Occurrences

import numpy as np

cdef enum:
    MAX_MATCH = 10  # the source words that an occurrence spans, with one for an outer nonterminal
    MAX_WIDTH = 20  # and with all that the outer nonterminals cover

MATCH_SPAN = MAX_MATCH


cdef extern from * nogil:
    int lowest_bit "__builtin_ctz"(uint32_t bits)
    int n_zeros_above "__builtin_clz"(uint32_t bits)
    int n_bits "__builtin_popcount"(uint32_t bits)


# The target of a phrase pair, and how far it may stretch over unaligned words.
cdef struct Target:
    int least
    int start
    int end
    int most


# The rules from `first` up to `last`. They share a source, and their targets begin alike.
cdef struct Rules:
    int32_t first
    int32_t last


cdef struct Tally:
    int32_t count
    uint32_t occurrence  # the last that was counted


@cython.final
cdef class _Counter:
    cdef Alignment alignment
    cdef Sequences targets  # by rule
    cdef vector[Tally] tallies
    cdef uint32_t occurrence
    cdef const int32_t* words  # of the target sentence
    cdef vector[Target] phrases  # by source start and width
    cdef vector[uint32_t] widths  # by source start: bit w − 1 tells of a phrase of w words
    # The phrase pair in hand, and its holes in source order.
    cdef Target whole
    cdef Target[MAX_MATCH] holes
    cdef int n_holes

    def __init__(self, Sequences targets):
        self.alignment, self.targets = Alignment(), targets
        self.tallies.resize(targets.n_rows)

    cdef int list_phrases(self) except -1 nogil:
        cdef int start, end, n_source = self.alignment.n_source
        cdef Reach reach
        self.phrases.resize(n_source * MAX_WIDTH)
        self.widths.clear()
        self.widths.resize(n_source)
        for start in range(n_source):
            reach = Reach(INT32_MAX, 0)
            for end in range(start + 1, min(start + MAX_WIDTH, n_source) + 1):
                extend(&reach, self.alignment.reaches[end - 1])
                if self.alignment.is_phrase(start, end, reach):
                    self.widths[start] |= 1U << (end - start - 1)
                    self._phrase(start, end)[0] = Target(
                        reach.start - slack_before(self.alignment.target_links, reach.start, 0),
                        reach.start,
                        reach.end,
                        reach.end + slack_after(
                            self.alignment.target_links, reach.end, self.alignment.n_target))
        return 0

    cdef inline Target* _phrase(self, int start, int end) noexcept nogil:
        return &self.phrases[start * MAX_WIDTH + end - start - 1]

    cdef void count(self, Match match, Rules rules) noexcept nogil:
        """Counts the rules that the least phrase pair around an occurrence can give."""
        cdef int start, end, position
        cdef int last_start = match.start, first_end = match.position
        cdef bint starts_open = match.nonterminals & 1
        cdef int first_start = max(first_end - MAX_WIDTH, 0) if starts_open else last_start
        cdef bint ends_open = match.nonterminals >> (first_end - last_start - 1)
        cdef uint32_t ends
        if match.words and not self._has_inner_holes(match):
            return
        for start in range(last_start, first_start - 1, -1):
            ends = self.widths[start] >> (first_end - start - 1)
            ends = ends if ends_open else ends & 1
            while ends:
                end, ends = first_end + lowest_bit(ends), ends & ends - 1
                if self._find_holes(match, start, end):
                    self.whole = self._phrase(start, end)[0]
                    self.occurrence += 1
                    for position in range(self.whole.least, self.whole.start + 1):
                        self._read(rules, 0, position)
                    return

    cdef inline bint _has_inner_holes(self, Match match) noexcept nogil:
        """Whether the gaps between its words can be holes, which no wider phrase would change."""
        cdef int first = lowest_bit(match.words), last = 31 - n_zeros_above(match.words)
        match.nonterminals &= (1U << last) - (1U << first)
        return self._find_holes(match, match.start + first, match.start + last + 1)

    cdef inline bint _find_holes(self, Match match, int start, int end) noexcept nogil:
        cdef int at
        cdef uint32_t before, words = match.words, waiting = match.nonterminals
        self.n_holes = 0
        while words and waiting:
            at = lowest_bit(words)
            before, words = waiting & (1U << at) - 1, words & words - 1
            if before and not self._fill(start, match.start + at, n_bits(before)):
                return False
            start, waiting = match.start + at + 1, waiting ^ before
        return waiting == 0 or self._fill(start, end, n_bits(waiting))

    cdef bint _fill(self, int start, int end, int n_holes) noexcept nogil:
        """Parts a gap into phrases, and adds them to the holes."""
        cdef int split
        for split in range(start + 1 if n_holes > 1 else end, end - n_holes + 2):
            if self.widths[start] >> (split - start - 1) & 1:
                self.holes[self.n_holes] = self._phrase(start, split)[0]
                self.n_holes += 1
                if n_holes == 1 or self._fill(split, end, n_holes - 1):
                    return True
                self.n_holes -= 1
        return False

    cdef void _read(self, Rules rules, int n_read, int position) noexcept nogil:
        """Reads on in the target, each way that its unaligned words can be shared out."""
        cdef int i, after
        cdef Rules fitting
        cdef bint is_word = position < self.whole.most
        cdef Tally* tally = &self.tallies[rules.first]
        if self.targets.size(rules.first) == n_read:
            if position >= self.whole.end and tally.occurrence != self.occurrence:
                tally[0] = Tally(tally.count + 1, self.occurrence)
            rules.first += 1
        for i in range(self.n_holes):
            if self.holes[i].least <= position <= self.holes[i].start:
                is_word &= position != self.holes[i].start
                fitting = self._narrow(rules, n_read, -1 - i)
                if fitting.first < fitting.last:
                    for after in range(self.holes[i].end, self.holes[i].most + 1):
                        self._read(fitting, n_read + 1, after)
        if is_word:
            fitting = self._narrow(rules, n_read, self.words[position])
            if fitting.first < fitting.last:
                self._read(fitting, n_read + 1, position + 1)

    cdef inline Rules _narrow(self, Rules rules, int place, int32_t symbol) noexcept nogil:
        """Those that have `symbol` at `place`."""
        rules.first = self._first_from(rules, place, symbol)
        if rules.first == rules.last or self.targets.row(rules.first)[place] != symbol:
            return Rules(0, 0)
        return Rules(rules.first, self._first_from(rules, place, symbol + 1))

    cdef inline int32_t _first_from(self, Rules rules, int place, int32_t symbol) noexcept nogil:
        cdef int32_t middle
        cdef bint is_before
        while rules.first < rules.last:
            middle = rules.first + (rules.last - rules.first) // 2
            is_before = self.targets.row(middle)[place] < symbol
            rules.first = middle + 1 if is_before else rules.first
            rules.last = rules.last if is_before else middle
        return rules.first


def recount(Sequences sources not None, Sequences targets not None, firsts, corpus):
    """For each rule, the occurrences of its source that can give it; and each source's total.

    Source i has the rows of `targets` from `firsts[i]` up to `firsts[i + 1]`, which are sorted.
    """
    cdef Sequences source = corpus.source, target = corpus.target, links = corpus.links
    cdef Occurrences occurrences = Occurrences(sources, source, MAX_MATCH)
    # By pattern: its rules, of which a mere prefix of sides has none, and its occurrences.
    table = np.zeros((occurrences.trie.edges.n_keys, 3), np.int32)
    table[occurrences.patterns, 0] = firsts[:sources.n_rows]
    table[occurrences.patterns, 1] = firsts[1:]
    cdef int32_t[:, ::1] patterns = table
    cdef _Counter counter = _Counter(targets)
    cdef Py_ssize_t sentence
    cdef Match match
    cdef Rules rules
    for sentence in range(source.n_rows):
        with nogil:
            occurrences.search(sentence)
            for match in occurrences.found:
                prefetch(&patterns[match.pattern, 0])
            counter.alignment.load(source.size(sentence), target.size(sentence),
                                   links.row(sentence), links.size(sentence))
            counter.words = target.row(sentence)
            for match in occurrences.found:
                prefetch(targets._offsets + patterns[match.pattern, 0])
                prefetch(counter.tallies.data() + patterns[match.pattern, 0])
            counter.list_phrases()
            for match in occurrences.found:
                prefetch(targets.row(patterns[match.pattern, 0]))
            for match in occurrences.found:
                rules = Rules(patterns[match.pattern, 0], patterns[match.pattern, 1])
                if rules.first < rules.last:
                    patterns[match.pattern, 2] += 1
                    counter.count(match, rules)
        PyErr_CheckSignals()
    tallies = copy_array(counter.tallies.data(), 2 * counter.tallies.size(), np.int32)
    return tallies[::2], table[occurrences.patterns, 2]
