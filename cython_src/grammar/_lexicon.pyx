"""Word translation probabilities, and the lexical weights of Koehn, Och and Marcu (2003)."""

cimport cython
from libc.math cimport log10
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT, Interner
from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.corpus._links cimport link_source, link_target

import numpy as np

from scfg_sampler.base.errors import InputError

_FOREIGN = (
    "the stored counts hold a rule that the corpus cannot give, so the checkpoint is damaged or "
    "another run's. Put back a good copy, or sample again."
)

cdef enum:
    AHEAD = 8  # how many rules early their sides are asked for


@cython.final
cdef class _Side:
    """One language's words, as predicted from the other language's."""

    # By word: its links, counting one for each time it has none; and those times alone.
    cdef vector[double] n_links, n_unaligned
    cdef double total_unaligned
    # By place in the row in hand: the sum of its links' probabilities, and their number.
    cdef vector[double] sums
    cdef vector[int] degrees

    def __init__(self, size_t n_words):
        self.n_links.resize(n_words)
        self.n_unaligned.resize(n_words)

    cdef int begin(self, int n_symbols) except -1 nogil:
        self.sums.clear()
        self.sums.resize(n_symbols)
        self.degrees.clear()
        self.degrees.resize(n_symbols)
        return 0

    cdef inline void link(self, int place, double probability) noexcept nogil:
        self.sums[place] += probability
        self.degrees[place] += 1

    cdef void count(self, const int32_t* words) noexcept nogil:
        cdef size_t i
        for i in range(self.degrees.size()):
            self.n_links[words[i]] += max(self.degrees[i], 1)
            if self.degrees[i] == 0:
                self.n_unaligned[words[i]] += 1
                self.total_unaligned += 1

    cdef double cost(self, const int32_t* symbols) noexcept nogil:
        cdef double product = 1, cost = 0
        cdef size_t i
        for i in range(self.degrees.size()):
            if self.degrees[i]:
                product *= self.sums[i] / self.degrees[i]
            elif symbols[i] >= 0:
                product *= self.n_unaligned[symbols[i]] / self.total_unaligned
            if product < 1e-200:
                cost, product = cost - log10(product), 1
        return cost - log10(product)


@cython.final
cdef class Lexicon:
    """Relative frequencies of the word links in a corpus. An unaligned word is linked to NULL."""

    cdef Interner pairs
    cdef vector[double] pair_counts
    cdef _Side source, target

    def __init__(self, corpus):
        cdef Sequences source = corpus.source, target = corpus.target, links = corpus.links
        cdef Py_ssize_t row
        cdef int32_t[2] pair
        cdef int32_t link
        cdef size_t found
        cdef int i
        self.pairs = Interner(sizeof(pair))
        self.source, self.target = _Side(len(corpus.source_words)), _Side(len(corpus.target_words))
        with nogil:
            for row in range(links.n_rows):
                self.source.begin(source.size(row))
                self.target.begin(target.size(row))
                for i in range(links.size(row)):
                    link = links.row(row)[i]
                    pair[0] = source.row(row)[link_source(link)]
                    pair[1] = target.row(row)[link_target(link)]
                    found = self.pairs.intern(pair, sizeof(pair))
                    if found == self.pair_counts.size():
                        self.pair_counts.push_back(0)
                    self.pair_counts[found] += 1
                    self.source.link(link_source(link), 0)
                    self.target.link(link_target(link), 0)
                self.source.count(source.row(row))
                self.target.count(target.row(row))

    def costs(self, Sequences sources not None, Sequences targets not None,
              Sequences links not None, const int32_t[:, ::1] entries not None):
        """−log10 lex(e | f) and −log10 lex(f | e) for rules taken from the lexicon's corpus."""
        if (sources.values.max(initial=-1) >= self.source.n_links.size()
                or targets.values.max(initial=-1) >= self.target.n_links.size()):
            raise InputError(_FOREIGN)
        result = np.empty((2, entries.shape[0]), np.float32)
        cdef float[:, ::1] out = result
        cdef const int32_t* source
        cdef const int32_t* target
        cdef int32_t[2] pair
        cdef int32_t link, found
        cdef Py_ssize_t row
        cdef double count
        cdef int i
        with nogil:
            for row in range(entries.shape[0]):
                if row + 2 * AHEAD < entries.shape[0]:
                    prefetch(sources._offsets + entries[row + 2 * AHEAD, 0])
                    prefetch(targets._offsets + entries[row + 2 * AHEAD, 1])
                    prefetch(sources.row(entries[row + AHEAD, 0]))
                    prefetch(targets.row(entries[row + AHEAD, 1]))
                source, target = sources.row(entries[row, 0]), targets.row(entries[row, 1])
                self.source.begin(sources.size(entries[row, 0]))
                self.target.begin(targets.size(entries[row, 1]))
                for i in range(links.size(entries[row, 2])):
                    link = links.row(entries[row, 2])[i]
                    pair[0], pair[1] = source[link_source(link)], target[link_target(link)]
                    found = self.pairs.find(pair, sizeof(pair))
                    if found == ABSENT:
                        with gil:
                            raise InputError(_FOREIGN)
                    count = self.pair_counts[found]
                    self.source.link(link_source(link), count / self.target.n_links[pair[1]])
                    self.target.link(link_target(link), count / self.source.n_links[pair[0]])
                out[0, row], out[1, row] = self.target.cost(target), self.source.cost(source)
        if not np.isfinite(result).all():
            raise InputError(_FOREIGN)
        return result
