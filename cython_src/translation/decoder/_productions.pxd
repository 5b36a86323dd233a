cimport cython
from libc.stdint cimport int32_t
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.translation.lm._language_model cimport LmState, LanguageModel
from scfg_sampler.translation.decoder._rest_costs cimport RestCosts
from scfg_sampler.translation.decoder._rule_trie cimport RuleTrie

# The decoder's own features, which follow the grammar's, in the order of OWN_FEATURES.
cdef enum:
    LANGUAGE_MODEL
    LANGUAGE_MODEL_OOV
    WORD_PENALTY
    GLUE
    PASS_THROUGH
    N_OWN_FEATURES

# The decoder's own rules, in place of an index into the grammar.
cdef enum:
    START_RULE = -1  # S → <s> X
    GLUE_RULE = -2  # S → S X
    GOAL_RULE = -3  # S </s>
    COPY_RULE = -4  # X → w / w


# A stretch of target words, and the nonterminal after it.
cdef struct Piece:
    LmState words
    int32_t tail  # counted from 0 in source order; -1 in a production's last piece


# A rule as the search needs it.
cdef struct Production:
    double score  # with the language model's score, and any rest cost, of each piece by itself
    int32_t rule
    int32_t first_piece


cdef struct Range:
    int32_t first
    int32_t last


# The rules that share a source side and a head.
cdef struct Group:
    double estimate  # of the best score among them
    Range productions  # best first; empty until `productions_of` is asked
    int32_t head
    int32_t node  # of the trie
    bint reorders  # the rule that gave the estimate does


cdef struct Choice:
    double score  # by the grammar's features alone
    int32_t rule


# Scores rules when the search first needs them. No score depends on what was asked before.
# Each thread has its own.
@cython.final
cdef class Productions:
    cdef RuleTrie trie
    cdef LanguageModel lm
    cdef Sequences targets, sources
    cdef const int32_t[:, ::1] entries
    cdef const int32_t[::1] heads
    cdef const float[:, :] features
    cdef const double[::1] weights
    cdef const double* own_weights
    cdef RestCosts rest_costs  # or None
    # How many of a group's rules, the best by the grammar's features, make its estimate, and how
    # many become productions.
    cdef int32_t n_previewed, rule_limit
    # By target word. Words of the input that the grammar's target lacks come last.
    cdef vector[int32_t] lm_words
    cdef size_t n_target_words
    cdef int32_t unknown_word

    cdef vector[Production] productions
    cdef vector[Piece] pieces
    cdef vector[Group] groups
    cdef unordered_map[int32_t, Range] groups_by_node
    cdef int32_t start, glue, goal  # groups
    # Copy rules are remade for each sentence, in places kept from earlier ones.
    cdef vector[int32_t] copies
    cdef vector[double] _values
    cdef vector[Choice] _choices
    cdef vector[int32_t] _heads

    # The range in `groups` of the rules at a trie node.
    cdef const Range* groups_at(self, int32_t node) except NULL nogil
    cdef const Range* productions_of(self, int32_t group) except NULL nogil
    # The group that copies the target id `word`. A sentence's calls take `place` from 0 up.
    cdef int32_t copy(self, size_t place, int32_t word, int32_t head) except -1 nogil
    # Adds a rule's features, but for those that follow from the target words, to `values`.
    cdef void add_rule_features(self, int32_t rule, double* values) noexcept nogil
    # Adds the features that follow from the words of a whole translation.
    cdef void add_word_features(self, const int32_t* words, int n, double* values) noexcept nogil
    cdef void _add_words(self, LmState* phrase, const int32_t* words, int n,
                         double* own) noexcept nogil
    cdef int32_t _add(self, int32_t rule, const int32_t* symbols, int n) except -1 nogil
    cdef int32_t _own_group(self, int32_t rule, const int32_t* symbols, int n,
                            int32_t head) except -1 nogil
    cdef bint _reorders(self, int32_t rule) noexcept nogil
    cdef int _add_best(self, Group* group, int32_t most) except -1 nogil

    cdef inline double rest_cost(self, LmState phrase) noexcept nogil:
        return 0 if self.rest_costs is None else self.rest_costs.of(phrase)
