"""Rules under the weights and the language model, and the definition of every feature."""

cimport cython
from libc.math cimport M_LOG10E, isfinite
from libc.stdint cimport int32_t
from libcpp.algorithm cimport find, nth_element, sort
from libcpp.utility cimport pair

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.translation.lm._language_model cimport LmState, LanguageModel
from scfg_sampler.translation.decoder._rest_costs cimport RestCosts
from scfg_sampler.translation.decoder._rule_trie cimport RuleTrie

from scfg_sampler.translation.lm.ngram_model import UNKNOWN


cdef bint _is_better(const Production& a, const Production& b) noexcept nogil:
    # Ties go by the grammar's order, so that filtering a grammar changes no translation.
    return a.score > b.score or (a.score == b.score and a.rule < b.rule)


cdef bint _is_likelier(const Choice& a, const Choice& b) noexcept nogil:
    return a.score > b.score or (a.score == b.score and a.rule < b.rule)


cdef int _refuse(int32_t rule) except -1 nogil:
    # Sorting by such a score could leave the array.
    with gil:
        raise ValueError(f"a feature of rule {rule} is not a finite number")


@cython.final
cdef class Productions:
    """`lm_words` has the language model's id of each target word of the grammar."""

    def __init__(self, grammar, RuleTrie trie not None, LanguageModel lm not None,
                 const int32_t[::1] lm_words not None, weights, RestCosts rest_costs,
                 int32_t n_previewed, int32_t rule_limit):
        if not 0 < n_previewed <= rule_limit:
            raise ValueError("at least one rule is previewed, and no more than are used")
        self.rest_costs, self.n_previewed, self.rule_limit = rest_costs, n_previewed, rule_limit
        self.trie, self.lm, self.weights = trie, lm, weights
        self.targets, self.entries = grammar.targets, grammar.entries
        self.sources = grammar.sources
        self.heads, self.features = grammar.heads, grammar.features
        if self.weights.shape[0] != self.features.shape[0] + N_OWN_FEATURES:
            raise ValueError("there must be one weight for each feature")
        self.own_weights = &self.weights[self.features.shape[0]]
        self.n_target_words, self.unknown_word = lm_words.shape[0], UNKNOWN
        if self.n_target_words:
            self.lm_words.insert(
                self.lm_words.end(), &lm_words[0], &lm_words[0] + self.n_target_words)

        cdef int32_t[2] tails = [-1, -2]
        self.start = self._own_group(START_RULE, tails, 1, -1)
        # With <s> in place from the start, hypotheses that differ only on the left recombine.
        self.pieces[self.productions.back().first_piece].words = lm.beginning
        self.glue = self._own_group(GLUE_RULE, tails, 2, -1)
        self.goal = self._own_group(GOAL_RULE, tails, 1, -1)
        cdef double end = lm.append_word(&self.pieces.back().words, lm.end_word)
        self.productions.back().score += self.own_weights[LANGUAGE_MODEL] * end
        self.groups.back().estimate = self.productions.back().score
        # Nothing follows </s>, so all translations recombine into one hypothesis.
        self.pieces.back().words.left |= 1
        self.pieces.back().words.right = 0

    cdef int32_t _own_group(self, int32_t rule, const int32_t* symbols, int n,
                            int32_t head) except -1 nogil:
        cdef int32_t only = self._add(rule, symbols, n)
        self.groups.push_back(
            Group(self.productions[only].score, Range(only, only + 1), head, 0, False))
        return self.groups.size() - 1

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
        cdef double* own = &self._values[self.features.shape[0]]
        self.add_rule_features(rule, self._values.data())
        for i in range(n + 1):
            if i == n or symbols[i] < 0:
                piece.words = LmState(0, 0)
                piece.tail = -1 if i == n else ~symbols[i]
                self._add_words(&piece.words, symbols + start, i - start, own)
                self.pieces.push_back(piece)
                own[LANGUAGE_MODEL] += self.rest_cost(piece.words)
                start = i + 1
        for i in range(self.weights.shape[0]):
            production.score += self.weights[i] * self._values[i]
        if not isfinite(production.score):
            _refuse(rule)
        self.productions.push_back(production)
        return self.productions.size() - 1

    cdef const Range* groups_at(self, int32_t node) except NULL nogil:
        if self.groups_by_node.count(node):
            return &self.groups_by_node[node]
        cdef const int32_t* rules = self.trie.rules.row(node)
        cdef int32_t i, head, n_rules = self.trie.rules.size(node), first = self.groups.size()
        cdef size_t n_productions, n_pieces
        self._heads.clear()
        for i in range(n_rules):
            head = self.heads[rules[i]]
            if find(self._heads.begin(), self._heads.end(), head) == self._heads.end():
                self._heads.push_back(head)
        for head in self._heads:
            self.groups.push_back(Group(0, Range(0, 0), head, node, False))
            n_productions, n_pieces = self.productions.size(), self.pieces.size()
            self._add_best(&self.groups.back(), self.n_previewed)
            self.groups.back().estimate = self.productions[n_productions].score
            self.groups.back().reorders = self._reorders(self.productions[n_productions].rule)
            if n_rules > self.n_previewed:
                self.groups.back().productions = Range(0, 0)
                self.productions.resize(n_productions)
                self.pieces.resize(n_pieces)
        self.groups_by_node.insert(pair[int32_t, Range](node, Range(first, self.groups.size())))
        return &self.groups_by_node[node]

    cdef const Range* productions_of(self, int32_t group) except NULL nogil:
        if self.groups[group].productions.last == 0:
            self._add_best(&self.groups[group], self.rule_limit)
        return &self.groups[group].productions

    cdef bint _reorders(self, int32_t rule) noexcept nogil:
        # Whether two nonterminals change places, or one goes to the rule's other end.
        cdef const int32_t* source = self.sources.row(self.entries[rule, 0])
        cdef const int32_t* target = self.targets.row(self.entries[rule, 1])
        cdef int n_source = self.sources.size(self.entries[rule, 0])
        cdef int i, n_target = self.targets.size(self.entries[rule, 1]), n_tails = 0
        for i in range(n_target):
            if target[i] < 0:
                n_tails += 1
                if target[i] != -n_tails:
                    return True
        if n_tails != 1 or n_source == 1 or n_target == 1:
            return False
        return (source[0] < 0 and target[n_target - 1] < 0
                or source[n_source - 1] < 0 and target[0] < 0)

    cdef int _add_best(self, Group* group, int32_t most) except -1 nogil:
        # Makes productions of the group's rules, or of the `most` best by the grammar's features.
        cdef const int32_t* rules = self.trie.rules.row(group.node)
        cdef int32_t i, target, n = 0
        cdef Py_ssize_t feature
        cdef double weight
        self._choices.resize(self.trie.rules.size(group.node))
        cdef Choice* choices = self._choices.data()
        for i in range(self.trie.rules.size(group.node)):
            choices[n] = Choice(0, rules[i])
            n += self.heads[rules[i]] == group.head
        if n > most:
            for feature in range(self.features.shape[0]):
                weight = self.weights[feature]
                for i in range(n):
                    choices[i].score += weight * self.features[feature, choices[i].rule]
            for i in range(n):
                if not isfinite(choices[i].score):
                    _refuse(choices[i].rule)
            nth_element(choices, choices + most, choices + n, _is_likelier)
            n = most
        group.productions = Range(self.productions.size(), self.productions.size() + n)
        for i in range(n):
            prefetch(self.targets.row(self.entries[choices[i].rule, 1]))
        for i in range(n):
            target = self.entries[choices[i].rule, 1]
            self._add(choices[i].rule, self.targets.row(target), self.targets.size(target))
        cdef Production* productions = self.productions.data()
        sort(productions + group.productions.first, productions + group.productions.last,
             _is_better)
        return 0

    cdef int32_t copy(self, size_t place, int32_t word, int32_t head) except -1 nogil:
        if place == self.copies.size():
            self.copies.push_back(self._own_group(COPY_RULE, &word, 1, head))
            return self.copies.back()
        cdef Group* group = &self.groups[self.copies[place]]
        self._add(COPY_RULE, &word, 1)
        cdef Production* production = &self.productions[group.productions.first]
        group.estimate = production.score = self.productions.back().score
        self.pieces[production.first_piece] = self.pieces.back()
        self.productions.pop_back()
        self.pieces.pop_back()
        return self.copies[place]
