"""Rules under the weights and the language model, and the definition of every feature."""

cimport cython
from libc.math cimport M_LOG10E, isfinite
from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from scfg_sampler.translation.lm._language_model cimport LmState, LanguageModel
from scfg_sampler.translation.decoder._rule_trie cimport RuleTrie

from scfg_sampler.translation.lm.ngram_model import UNKNOWN


cdef bint _is_better(const Production& a, const Production& b) noexcept nogil:
    # Ties go by the grammar's order, so that filtering a grammar changes no translation.
    return a.score > b.score or (a.score == b.score and a.rule < b.rule)


@cython.final
cdef class Productions:
    """`lm_words` has the language model's id of each target word of the grammar."""

    def __init__(self, grammar, RuleTrie trie not None, LanguageModel lm not None,
                 const int32_t[::1] lm_words not None, weights):
        self.trie, self.lm, self.weights = trie, lm, weights
        self.targets, self.entries = grammar.targets, grammar.entries
        self.heads, self.features = grammar.heads, grammar.features
        if self.weights.shape[0] != self.features.shape[0] + N_OWN_FEATURES:
            raise ValueError("there must be one weight for each feature")
        self.own_weights = &self.weights[self.features.shape[0]]
        self.n_target_words, self.unknown_word = lm_words.shape[0], UNKNOWN
        if self.n_target_words:
            self.lm_words.insert(
                self.lm_words.end(), &lm_words[0], &lm_words[0] + self.n_target_words)

        self.start = self._own_group(START_RULE, [-1])
        # With <s> in place from the start, hypotheses that differ only on the left recombine.
        self.pieces[self.productions.back().first_piece].words = lm.beginning
        self.glue = self._own_group(GLUE_RULE, [-1, -2])
        self.goal = self._own_group(GOAL_RULE, [-1])
        cdef double end = lm.append_word(&self.pieces.back().words, lm.end_word)
        self.productions.back().score += self.own_weights[LANGUAGE_MODEL] * end
        # Nothing follows </s>, so all translations recombine into one hypothesis.
        self.pieces.back().words.left |= 1
        self.pieces.back().words.right = 0

    cdef Group _own_group(self, int32_t rule, list symbols):
        cdef vector[int32_t] target = symbols
        cdef int32_t production = self._add(rule, target.data(), target.size())
        return Group(-1, production, production + 1)

    cdef void add_rule_features(self, int32_t rule, double* values) noexcept nogil:
        cdef Py_ssize_t i, n_grammar = self.features.shape[0]
        if rule >= 0:
            for i in range(n_grammar):
                values[i] += self.features[i, rule]
        values[n_grammar + GLUE] += rule == GLUE_RULE
        values[n_grammar + PASS_THROUGH] += rule == COPY_RULE

    cdef void add_word_features(self, const int32_t* words, int n, double* values) noexcept nogil:
        cdef LmState sentence = self.lm.beginning
        cdef double* own = values + self.features.shape[0]
        self._add_words(&sentence, words, n, own)
        own[LANGUAGE_MODEL] += self.lm.append_word(&sentence, self.lm.end_word)

    cdef void _add_words(self, LmState* phrase, const int32_t* words, int n,
                         double* own) noexcept nogil:
        cdef int i
        for i in range(n):
            own[LANGUAGE_MODEL] += self.lm.append_word(phrase, self.lm_words[words[i]])
            own[LANGUAGE_MODEL_OOV] += self.lm_words[words[i]] == self.unknown_word
        own[WORD_PENALTY] -= M_LOG10E * n

    cdef int32_t _add(self, int32_t rule, const int32_t* symbols, int n) except -1 nogil:
        cdef Production production = Production(0, rule, self.pieces.size())
        cdef int i, start = 0
        cdef Piece piece
        self._values.clear()
        self._values.resize(self.weights.shape[0])
        self.add_rule_features(rule, self._values.data())
        for i in range(n + 1):
            if i == n or symbols[i] < 0:
                piece.words = LmState(0, 0)
                piece.tail = -1 if i == n else ~symbols[i]
                self._add_words(
                    &piece.words, symbols + start, i - start, &self._values[self.features.shape[0]])
                self.pieces.push_back(piece)
                start = i + 1
        for i in range(self.weights.shape[0]):
            production.score += self.weights[i] * self._values[i]
        if not isfinite(production.score):  # sorting by it could leave the array
            with gil:
                raise ValueError(f"a feature of rule {rule} is not a finite number")
        self.productions.push_back(production)
        return self.productions.size() - 1

    cdef const Range* groups_at(self, int32_t node) except NULL nogil:
        if self.groups_by_node.count(node):
            return &self.groups_by_node[node]
        cdef vector[pair[int32_t, int32_t]] by_head
        cdef int32_t i, rule, target, first_group = self.groups.size()
        for i in range(self.trie.rules.size(node)):
            rule = self.trie.rules.row(node)[i]
            by_head.push_back(pair[int32_t, int32_t](self.heads[rule], rule))
        sort(by_head.begin(), by_head.end())
        for i in range(<int32_t>by_head.size()):
            if i == 0 or by_head[i].first != by_head[i - 1].first:
                self.groups.push_back(Group(by_head[i].first, self.productions.size(), 0))
            rule = by_head[i].second
            target = self.entries[rule, 1]
            self._add(rule, self.targets.row(target), self.targets.size(target))
            self.groups.back().last = self.productions.size()
        cdef Production* productions = self.productions.data()
        for i in range(first_group, <int32_t>self.groups.size()):
            sort(productions + self.groups[i].first, productions + self.groups[i].last, _is_better)
        self.groups_by_node.insert(
            pair[int32_t, Range](node, Range(first_group, self.groups.size())))
        return &self.groups_by_node[node]

    cdef int32_t copy(self, size_t place, int32_t word) except -1 nogil:
        self._add(COPY_RULE, &word, 1)
        if place == self.copies.size():
            self.copies.push_back(self.productions.size() - 1)
        else:
            self.productions[self.copies[place]].score = self.productions.back().score
            self.pieces[self.productions[self.copies[place]].first_piece] = self.pieces.back()
            self.productions.pop_back()
            self.pieces.pop_back()
        return self.copies[place]
