"""Chart parsing with the source sides of the rules.

Starts go from right to left (Sennrich 2014). All cells to the right are then finished, so rules
are matched depth-first and no dotted rule is stored.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._cube cimport CubePruner
from scfg_sampler.translation.decoder._hypergraph cimport Beam, Hypergraph
from scfg_sampler.translation.decoder._productions cimport Group, Productions, Range
from scfg_sampler.translation.decoder._rule_trie cimport TRIE_ROOT
from scfg_sampler.translation.decoder._watch cimport Watch


@cython.final
cdef class Chart:
    def __init__(self, Productions rules not None, options, label_ranks, int32_t copy_label):
        self.graph, self.rules, self.trie = Hypergraph(), rules, rules.trie
        self.watch = Watch()
        self.pruner = CubePruner(self.graph, rules, self.watch, options.pop_limit)
        self.span_limit = options.span_limit
        self.label_ranks, self.copy_label = label_ranks, copy_label

    cdef int32_t parse(self, const int32_t* words, const int32_t* copies, int n_words,
                       bint keeps_losers) except -1 nogil:
        cdef int start, end
        cdef int32_t node, copy
        self.words, self.n_words, self.max_width = words, n_words, min(self.span_limit, n_words)
        self.graph.clear()
        self.pruner.start_sentence(keeps_losers)
        self.cells.clear()
        self.cells.resize(n_words * self.max_width)
        self.matches.resize(self.max_width)
        for start in range(n_words - 1, -1, -1):
            self.tails.clear()
            copy = self.rules.copy(n_words - 1 - start, copies[start])
            self.matches[0].push_back(Match(Group(self.copy_label, copy, copy + 1), 0, 0))
            node = self.trie.child(TRIE_ROOT, words[start]) if words[start] >= 0 else 0
            if node:
                self._record(node, 1)
                self._extend(node, start, start + 1)
            for end in range(start + 1, min(start + self.max_width, n_words) + 1):
                self._fill_cell(start, end)
        return self._glue()

    cdef int _record(self, int32_t node, int width) except -1 nogil:
        if not self.trie.rules.size(node):
            return 0
        cdef const Range* groups = self.rules.groups_at(node)
        cdef int32_t i
        for i in range(groups.first, groups.last):
            self.matches[width - 1].push_back(
                Match(self.rules.groups[i], self.tails.size(), self.path.size()))
        self.tails.insert(self.tails.end(), self.path.begin(), self.path.end())
        return 0

    cdef int _extend(self, int32_t node, int start, int end) except -1 nogil:
        # Records every longer match of the rules whose first symbols cover [start, end).
        cdef int next_end, last = min(start + self.max_width, self.n_words)
        cdef int32_t child, label = -1
        cdef Beam beam
        self.watch.tick()
        if end == last:
            return 0
        child = self.trie.child(node, self.words[end]) if self.words[end] >= 0 else 0
        if child:
            self._record(child, end + 1 - start)
            self._extend(child, start, end + 1)
        for next_end in range(end + 1, last + 1):
            for beam in self._cell(end, next_end)[0]:
                if beam.label != label:
                    label, child = beam.label, self.trie.child(node, ~beam.label)
                if child:
                    self.path.push_back(beam)
                    self._record(child, next_end - start)
                    self._extend(child, start, next_end)
                    self.path.pop_back()
        return 0

    cdef int _fill_cell(self, int start, int end) except -1 nogil:
        # One beam for each label, in order of rank, so that unary rules find their tails done.
        cdef vector[Match]* matches = &self.matches[end - start - 1]
        cdef int32_t node, rank, label = 0, done = -1
        cdef Match match
        while True:
            rank = INT32_MAX
            for match in matches[0]:
                if done < self.label_ranks[match.group.head] < rank:
                    label, rank = match.group.head, self.label_ranks[match.group.head]
            if rank == INT32_MAX:
                matches.clear()
                return 0
            for match in matches[0]:
                if match.group.head == label:
                    self.pruner.add(
                        match.group, self.tails.data() + match.first_tail, match.n_tails)
            self.pruner.prune(label, start, end, self._cell(start, end))
            done = rank
            node = self.trie.child(TRIE_ROOT, ~label)
            if node:
                self.path.push_back(self._cell(start, end).back())
                self._record(node, end - start)
                self._extend(node, start, end)
                self.path.pop_back()

    cdef int32_t _glue(self) except -1 nogil:
        # prefixes[j] covers the first j words. Copy rules make sure that each one exists.
        cdef vector[Beam] prefixes = vector[Beam](1)
        cdef Beam[2] tails
        cdef Beam beam
        cdef int start, end
        for end in range(1, self.n_words + 1):
            for start in range(max(end - self.max_width, 0), end):
                for beam in self._cell(start, end)[0]:
                    tails[0], tails[1] = prefixes[start], beam
                    if start:
                        self.pruner.add(self.rules.glue, tails, 2)
                    else:
                        self.pruner.add(self.rules.start, &beam, 1)
            self.pruner.prune(-1, 0, end, &prefixes)
        self.pruner.add(self.rules.goal, &prefixes.back(), 1)
        self.pruner.prune(-1, 0, self.n_words, &prefixes)
        return prefixes.back().first
