"""Chart parsing with the source sides of the rules.

Starts go from right to left (Sennrich 2014). All cells to the right are then finished, so rules
are matched depth-first and no dotted rule is stored.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.translation.decoder._productions cimport Group, Productions, Range
from scfg_sampler.translation.decoder._rule_trie cimport TRIE_ROOT
from scfg_sampler.translation.decoder._watch cimport Watch

cdef enum:
    TRANSITION_BITS = 12


@cython.final
cdef class Chart:
    def __init__(self, Productions rules not None, int span_limit, double threshold, label_ranks,
                 int32_t copy_label):
        self.rules, self.trie, self.watch = rules, rules.trie, Watch()
        self.span_limit, self.threshold = span_limit, threshold
        self.label_ranks, self.copy_label = label_ranks, copy_label
        self.transitions.resize(1 << TRANSITION_BITS)

    cdef int start_sentence(self, const int32_t* words, const int32_t* copies,
                            int n_words) except -1 nogil:
        self.words, self.copies, self.n_words = words, copies, n_words
        self.max_width = min(self.span_limit, n_words)
        self.items.clear()
        self.matches.clear()
        self.tails.clear()
        self.cells.resize(n_words * self.max_width)
        self.pending.resize(self.max_width)
        return 0

    cdef int parse_from(self, int start) except -1 nogil:
        cdef Transition step
        cdef int end
        self._offer(
            self.rules.copy(self.n_words - 1 - start, self.copies[start], self.copy_label), NULL, 0)
        if self.words[start] >= 0 and self._follow(TRIE_ROOT, self.words[start], &step):
            self._advance(&step, start, start + 1, 0)
        for end in range(start + 1, min(start + self.max_width, self.n_words) + 1):
            self._fill_cell(start, end)
        return 0

    cdef inline int _follow(self, int32_t node, int32_t symbol, Transition* out) except -1 nogil:
        # Whether a rule goes on so. A sentence takes the same few edges from every start.
        cdef uint64_t key = <uint64_t>(node + 1) << 32 | <uint32_t>symbol
        cdef Transition* known = &self.transitions[
            key * 0x9E3779B97F4A7C15ULL >> (64 - TRANSITION_BITS)]
        if known.key != key:
            known.key, known.node, known.groups = key, self.trie.child(node, symbol), Range(0, 0)
            if known.node and self.trie.rules.size(known.node):
                known.groups = self.rules.groups_at(known.node)[0]
        out[0] = known[0]
        return known.node != 0

    cdef int _advance(self, const Transition* step, int start, int end,
                      double inside) except -1 nogil:
        # Records the rules whose symbols cover [start, end), and every longer match with those
        # first symbols. `inside` is that of the tails in `path`.
        cdef int next_end, last = min(start + self.max_width, self.n_words)
        cdef int32_t i, label = -1
        cdef Transition after
        cdef const Group* group
        self.watch.tick()
        for i in range(step.groups.first, step.groups.last):
            group = &self.rules.groups[i]
            self.pending[end - start - 1].push_back(Match(
                inside + group.estimate, i, group.head, self.tails.size(), self.path.size()))
        if step.groups.first < step.groups.last:
            for i in self.path:
                self.tails.push_back(i)
        if end == last:
            return 0
        if self.words[end] >= 0 and self._follow(step.node, self.words[end], &after):
            self._advance(&after, start, end + 1, inside)
        for next_end in range(end + 1, last + 1):
            for i in range(self._cell(end, next_end).first, self._cell(end, next_end).last):
                if self.items[i].label != label:
                    label = self.items[i].label
                    self._follow(step.node, ~label, &after)
                    if not after.node and self.label_ranks.shape[0] == 1:
                        return 0
                if after.node:
                    self.path.push_back(i)
                    self._advance(&after, start, next_end, inside + self.items[i].inside)
                    self.path.pop_back()
        return 0

    cdef int _fill_cell(self, int start, int end) except -1 nogil:
        # One item for each label, in order of rank, so that unary rules find their tails done.
        cdef vector[Match]* matches = &self.pending[end - start - 1]
        cdef int32_t rank, label = 0, done = -1
        cdef Transition step
        cdef size_t i
        self._cell(start, end).first = self.items.size()
        while True:
            rank = INT32_MAX
            for i in range(matches.size()):
                if done < self.label_ranks[matches[0][i].head] < rank:
                    label = matches[0][i].head
                    rank = self.label_ranks[label]
            if rank == INT32_MAX:
                break
            self._add_item(matches[0], label, start, end)
            done = rank
            if self._follow(TRIE_ROOT, ~label, &step):
                self.path.push_back(self.items.size() - 1)
                self._advance(&step, start, end, self.items.back().inside)
                self.path.pop_back()
        matches.clear()
        self._cell(start, end).last = self.items.size()
        return 0

    cdef int glue(self) except -1 nogil:
        # The item first + j − 1 covers the first j words. Copy rules make sure that each exists.
        cdef int32_t i, first = self.items.size()
        cdef int32_t[2] tails
        cdef int start, end
        for end in range(1, self.n_words + 1):
            for start in range(max(end - self.max_width, 0), end):
                for i in range(self._cell(start, end).first, self._cell(start, end).last):
                    tails[0], tails[1] = first + start - 1, i
                    if start:
                        self._offer(self.rules.glue, tails, 2)
                    else:
                        self._offer(self.rules.start, tails + 1, 1)
            self._add_item(self.pending[0], -1, 0, end)
            self.pending[0].clear()
        tails[0] = self.items.size() - 1
        self._offer(self.rules.goal, tails, 1)
        self._add_item(self.pending[0], -1, 0, self.n_words)
        self.pending[0].clear()
        return 0

    cdef int _offer(self, int32_t group, const int32_t* tails, int n_tails) except -1 nogil:
        # A match of one of the decoder's own rules.
        cdef const Group* own = &self.rules.groups[group]
        cdef Match match = Match(own.estimate, group, own.head, self.tails.size(), n_tails)
        cdef int i
        for i in range(n_tails):
            match.inside += self.items[tails[i]].inside
            self.tails.push_back(tails[i])
        self.pending[0].push_back(match)
        return 0

    cdef int _add_item(self, const vector[Match]& matches, int32_t label, int start,
                       int end) except -1 nogil:
        cdef Item item = Item(-INFINITY, Range(self.matches.size(), 0), label, start, end)
        cdef size_t i
        for i in range(matches.size()):
            if matches[i].head == label:
                item.inside = max(item.inside, matches[i].inside)
        for i in range(matches.size()):
            if matches[i].head == label and matches[i].inside >= item.inside - self.threshold:
                self.matches.push_back(matches[i])
        item.matches.last = self.matches.size()
        self.items.push_back(item)
        return 0
