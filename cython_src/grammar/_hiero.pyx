"""Chiang's (2007) heuristic: every phrase pair, less any of the phrase pairs within it."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT32_MAX, int32_t, uint32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.forest._span cimport Span, order_by_target, scope, source_width, target_width
from scfg_sampler.grammar._alignment cimport Alignment, Reach, extend
from scfg_sampler.grammar._rule_counts cimport FragmentReader


# The fields of HieroSettings that have these names.
cdef struct Limits:
    int max_span
    int max_source_symbols
    int max_target_symbols
    int max_nonterminals
    int max_scope
    int min_hole
    bint tight
    bint adjacent_nonterminals
    bint aligned_terminal
    bint fractional


# What the holes so far have left of a phrase pair.
cdef struct Rest:
    int source_words
    int target_words
    int links


@cython.final
cdef class _Phrases:
    """The initial phrase pairs of one sentence pair at a time."""

    cdef Alignment alignment
    cdef vector[Span] spans  # in order of source start
    cdef vector[int] first_span  # by source position, and one past the end
    cdef int max_span
    cdef bint tight

    def __init__(self, Alignment alignment, int max_span, bint tight):
        self.alignment, self.max_span, self.tight = alignment, max_span, tight

    cdef int find(self) except -1 nogil:
        """Those of the sentence that the alignment now holds."""
        cdef int start, end, n_source = self.alignment.n_source
        cdef Reach reach
        cdef const Reach* reaches = self.alignment.reaches.data()
        self.spans.clear()
        self.first_span.clear()
        self.first_span.resize(1)
        for start in range(n_source):
            reach = Reach(INT32_MAX, 0)
            for end in range(start + 1, min(start + self.max_span, n_source) + 1):
                extend(&reach, reaches[end - 1])
                if self.tight and not (reaches[start].end and reaches[end - 1].end):
                    continue
                if (self.alignment.is_phrase(start, end, reach)
                        and reach.end - reach.start <= self.max_span):
                    self._add(Span(start, end, reach.start, reach.end))
            self.first_span.push_back(self.spans.size())
        return 0

    cdef int _add(self, Span span) except -1 nogil:
        """Adds the span, and each widening over unaligned target words."""
        cdef const int* links = self.alignment.target_links.data()
        cdef int start, end, least = span.target_start, most = span.target_end
        if not self.tight:
            while least > 0 and links[least - 1] == links[least]:
                least -= 1
            while most < self.alignment.n_target and links[most + 1] == links[most]:
                most += 1
        for start in range(least, span.target_start + 1):
            for end in range(span.target_end, min(most, start + self.max_span) + 1):
                self.spans.push_back(Span(span.source_start, span.source_end, start, end))
        return 0

    cdef inline int n_links(self, Span span) noexcept nogil:
        cdef const int* links = self.alignment.source_links.data()
        return links[span.source_end] - links[span.source_start]


cdef inline uint32_t _run(int start, int end) noexcept nogil:
    return <uint32_t>start << 16 | end if start < end else 0


@cython.final
cdef class _Extractor:
    cdef FragmentReader reader
    cdef Limits limits
    cdef _Phrases phrases
    # The phrase pair in hand, its holes in source order, and the places of its rules.
    cdef Span span
    cdef vector[Span] holes
    cdef vector[int32_t] found
    # A place is a rule together with the positions of its words. Fragments that differ only in
    # how far their outer nonterminals reach share one. By place: its weight, and the start in
    # `fragments` of its first fragment, which is a span and then its holes.
    cdef Interner places
    cdef vector[double] weights
    cdef vector[size_t] starts
    cdef vector[Span] fragments
    cdef vector[uint32_t] key, order

    def __init__(self, FragmentReader reader, Limits limits):
        self.reader, self.limits = reader, limits
        self.phrases = _Phrases(reader.alignment, limits.max_span, limits.tight)
        self.places = Interner()
        self.holes.resize(limits.max_nonterminals)
        self.order.resize(limits.max_nonterminals)
        self.key.resize(3 * limits.max_nonterminals + 2)

    cdef int count(self, Py_ssize_t sentence) except -1 nogil:
        cdef size_t i
        cdef int32_t place
        cdef Span span
        cdef const Span* fragment
        self.reader.load(sentence)
        self.phrases.find()
        self.places.clear()
        self.weights.clear()
        self.fragments.clear()
        self.starts.clear()
        self.starts.resize(1)
        for span in self.phrases.spans:
            self.span = span
            self.found.clear()
            self._search(
                0, Rest(source_width(span), target_width(span), self.phrases.n_links(span)))
            for place in self.found:
                self.weights[place] += 1.0 / self.found.size()
        for i in range(self.weights.size()):
            fragment = &self.fragments[self.starts[i]]
            self.reader.count(fragment[0], fragment + 1, self.starts[i + 1] - self.starts[i] - 1,
                              self.weights[i] if self.limits.fractional else 1)
        return 0

    cdef int _search(self, int n_holes, Rest rest) except -1 nogil:
        """Finds the rule with the first `n_holes` holes, and those with more to their right."""
        cdef const Limits* limits = &self.limits
        cdef int i, n_before, start, position = self.span.source_start
        cdef Span hole
        cdef Rest left
        if (rest.source_words + n_holes <= limits.max_source_symbols
                and rest.target_words + n_holes <= limits.max_target_symbols
                and scope(self.span, self.holes.data(), n_holes) <= limits.max_scope):
            self.found.push_back(self._place(n_holes))
        if n_holes == limits.max_nonterminals:
            return 0
        if n_holes:
            position = self.holes[n_holes - 1].source_end + (not limits.adjacent_nonterminals)
        for start in range(position, self.span.source_end):
            # No later hole takes away a symbol that stands before this one.
            n_before = rest.source_words + n_holes - (self.span.source_end - start)
            if n_before >= limits.max_source_symbols:
                break
            for i in range(self.phrases.first_span[start], self.phrases.first_span[start + 1]):
                hole = self.phrases.spans[i]
                if hole.source_end > self.span.source_end:
                    break
                left = Rest(rest.source_words - source_width(hole),
                            rest.target_words - target_width(hole),
                            rest.links - self.phrases.n_links(hole))
                if (left.source_words > 0 and (left.links or not limits.aligned_terminal)
                        and self._fits(hole, n_holes)):
                    self.holes[n_holes] = hole
                    self._search(n_holes + 1, left)
        return 0

    cdef inline bint _fits(self, Span hole, int n_holes) noexcept nogil:
        cdef int i
        for i in range(n_holes):
            if (hole.target_start < self.holes[i].target_end
                    and self.holes[i].target_start < hole.target_end):
                return False
        return (source_width(hole) >= self.limits.min_hole
                and self.span.target_start <= hole.target_start
                and hole.target_end <= self.span.target_end)

    cdef int32_t _place(self, int n_holes) except -1 nogil:
        # The key is the run of words before each hole on each side, and the holes' order.
        cdef const Span* holes = self.holes.data()
        cdef uint32_t* key = self.key.data()
        cdef int i, source = self.span.source_start, target = self.span.target_start
        cdef int32_t place
        order_by_target(holes, n_holes, self.order.data())
        for i in range(n_holes):
            key[0] = _run(source, holes[i].source_start)
            key[1] = _run(target, holes[self.order[i]].target_start)
            key[2] = self.order[i]
            source, target = holes[i].source_end, holes[self.order[i]].target_end
            key += 3
        key[0], key[1] = _run(source, self.span.source_end), _run(target, self.span.target_end)
        place = self.places.intern(self.key.data(), (3 * n_holes + 2) * sizeof(uint32_t))
        if <size_t>place == self.weights.size():
            self.weights.push_back(0)
            self.fragments.push_back(self.span)
            self.fragments.insert(self.fragments.end(), holes, holes + n_holes)
            self.starts.push_back(self.fragments.size())
        return place


def count_hiero(FragmentReader reader not None, Limits limits, size_t max_rules):
    """Counts the rules of the reader's corpus, and returns how many sentences it has read.

    That is not all of them, if the rules pass `max_rules`. `limits` has the fields of `Limits`.
    """
    cdef _Extractor extractor = _Extractor(reader, limits)
    cdef Py_ssize_t sentence
    for sentence in range(reader.source.n_rows):
        if reader.counts.counts.size() > max_rules:
            return sentence
        with nogil:
            extractor.count(sentence)
        PyErr_CheckSignals()
    reader.flush()
    return reader.source.n_rows
