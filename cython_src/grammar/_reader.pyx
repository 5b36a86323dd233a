"""Parses the lines of a cdec, Moses or Joshua grammar."""

cimport cython
from libc.math cimport INFINITY, fabs, log, log10
from libc.stdint cimport int32_t
from libc.string cimport memchr, memcmp
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport ABSENT, Interner
from scfg_sampler.base._sequences cimport copy_array
from scfg_sampler.corpus._links cimport link_source, link_target, make_link
from scfg_sampler.grammar._scanner cimport (
    Token,
    find,
    is_bracketed,
    is_white,
    next_token,
    parse_index,
    parse_real,
    same,
    skip_decimal,
    skip_name,
    skip_spaces,
    spelt,
)

import numpy as np

from scfg_sampler.base.errors import LineError

cdef enum:
    MAX_FEATURES = 1000  # every rule has a value for each
    MAX_SYMBOLS = 0x7FFF  # the most that a link can reach
    UNPAIRED = -MAX_SYMBOLS - 1  # a Moses target nonterminal, until a link names it

# Moses's first four scores, which become −log10 costs.
MOSES_PROBABILITIES = ("FgivenE", "LexFgivenE", "EgivenF", "LexEgivenF")
cdef double MOSES_FLOOR = 3.720075976020836e-44  # exp(−100), which Moses takes for 0


cdef inline int32_t _intern(Interner names, Token token) except -1:
    cdef int32_t n_known = names.n_keys
    cdef int32_t i = names.intern(token.start, token.end - token.start)
    if i == n_known:
        try:
            token.start[:token.end - token.start].decode()
        except UnicodeDecodeError:
            raise LineError("the text is not UTF-8. Save it as UTF-8.") from None
    return i


cdef inline int32_t _intern_row(Interner rows, vector[int32_t]& row) except -1:
    return rows.intern(row.data(), row.size() * sizeof(int32_t))


cdef inline bint _is_label(Token name) noexcept:
    cdef const char* at = name.start
    while at != name.end and at[0] != c"[" and at[0] != c"]" and at[0] != c",":
        at += 1
    return at == name.end and at != name.start


cdef inline Token _inside(Token token) noexcept:
    return Token(token.start + 1, token.end - 1)


cdef inline int _split_nonterminal(Token token, Token* label) noexcept:
    # The k of [label,k], 0 for [label], and −1 for a word.
    if not is_bracketed(token):
        return -1
    cdef const char* comma = find(_inside(token), c",")
    label[0] = Token(token.start + 1, comma)
    if not _is_label(label[0]):
        return -1
    if comma == token.end - 1:
        return 0
    return parse_index(Token(comma + 1, token.end - 1)) or -1


@cython.final
cdef class RuleReader:
    """Gathers rules from blocks of whole lines. Words are kept as the file spells them."""

    cdef readonly Py_ssize_t line_number
    cdef readonly bint saw_short_form  # of a nonterminal, which only cdec reads
    cdef readonly list unnamed_features  # the ids of the names that were made for bare values
    cdef readonly Interner source_words, target_words, labels, names, sources, targets, links
    cdef bint is_moses, is_joshua
    cdef vector[int32_t] entries, heads
    cdef vector[double] counts
    cdef vector[vector[float]] columns  # by name; zeros at the end may be missing
    cdef vector[int32_t] unnamed  # by place on the line: the name of a value that has none
    cdef vector[int32_t] expected  # by place on the line: the name that was last seen there

    # The current rule. `at` never passes the LF that ends its line.
    cdef const char* at
    cdef vector[int32_t] source, target, rule_links, holes
    cdef vector[double] scores
    cdef int32_t source_row
    cdef Token source_text  # of the rule before, within this block

    def __init__(self, str format):
        self.is_moses, self.is_joshua = format == "moses", format == "joshua"
        self.source_words, self.target_words = Interner(), Interner()
        self.labels, self.names = Interner(), Interner()
        self.sources, self.targets, self.links = Interner(), Interner(), Interner()
        self.labels.intern(b"X", 1)
        self.unnamed_features = []

    def read(self, bytes block not None):
        if not block.endswith(b"\n"):
            raise ValueError("a block must end with LF")
        cdef const char* end = <const char*>block + len(block)
        self.at = block
        self.source_text = Token(NULL, NULL)
        while self.at != end:
            self.line_number += 1
            self.at = skip_spaces(self.at)
            if self.at[0] != c"\n":
                self._read_rule(end)
            self.at = <const char*>memchr(self.at, c"\n", end - self.at) + 1

    def arrays(self):
        """The entries, heads, counts and features. The reader is then spent."""
        cdef size_t i, n_rules = self.heads.size()
        features = np.empty((self.columns.size(), n_rules), np.float32)
        for i in range(self.columns.size()):
            self.columns[i].resize(n_rules)
            features[i] = copy_array(self.columns[i].data(), n_rules, np.float32)
            vector[float]().swap(self.columns[i])
        self.counts.resize(n_rules)
        return (
            copy_array(self.entries.data(), 3 * n_rules, np.int32).reshape(n_rules, 3),
            copy_array(self.heads.data(), n_rules, np.int32),
            copy_array(self.counts.data(), n_rules, np.float64),
            features,
        )

    cdef int _read_rule(self, const char* end) except -1:
        cdef int32_t head
        if self.is_moses:
            self._read_source(end)
            head = self._read_moses_side(self.target, self.target_words)
            self._read_moses_scores()
            self._read_links()
            self._pair_nonterminals()
            self._read_moses_extras()
        else:
            head = self._read_head()
            self._read_source(end)
            self._read_target()
            self._read_features()
            self._read_links()
        self.entries.push_back(self.source_row)
        self.entries.push_back(_intern_row(self.targets, self.target))
        self.entries.push_back(self._intern_word_links())
        self.heads.push_back(head)
        return 0

    cdef int32_t _read_head(self) except -1:
        cdef Token token, label
        if (not next_token(&self.at, &token) or _split_nonterminal(token, &label) != 0
                or next_token(&self.at, &token)):
            raise LineError("a rule must start with a label and a bar, as in '[X] ||| '.")
        return _intern(self.labels, label)

    cdef int _read_source(self, const char* end) except -1:
        cdef const char* start = self.at
        cdef Py_ssize_t n_bytes = self.source_text.end - self.source_text.start
        cdef Token token, label
        cdef int32_t symbol, number
        # Tables come grouped by source side. The byte after the bar must agree too.
        if 0 < n_bytes < end - start and memcmp(start, self.source_text.start, n_bytes + 1) == 0:
            self.at += n_bytes
            return 0
        self.holes.clear()
        if self.is_moses:
            self._read_moses_side(self.source, self.source_words)
            for symbol in self.source:
                if symbol < 0:
                    self.holes.push_back(~symbol)
        else:
            self.source.clear()
            while next_token(&self.at, &token):
                number = _split_nonterminal(token, &label)
                if number < 0:
                    self.source.push_back(_intern(self.source_words, token))
                    continue
                self.holes.push_back(_intern(self.labels, label))
                self.source.push_back(~self.holes.back())
                if number and number != <int32_t>self.holes.size():
                    raise LineError(
                        f"{spelt(token)} is out of turn. Number the source's nonterminals from 1, "
                        "left to right."
                    )
        if self.at[0] == c"\n":
            raise LineError("the rule has no target side. Part its fields with ' ||| '.")
        if not 0 < self.source.size() <= MAX_SYMBOLS:
            raise LineError(f"a source side needs 1 to {MAX_SYMBOLS} symbols. Remove the rule.")
        self.source_row = _intern_row(self.sources, self.source)
        self.source_text = Token(start, self.at)
        return 0

    cdef int _read_target(self) except -1:
        cdef Token token, label
        cdef int number
        self.target.clear()
        while next_token(&self.at, &token):
            number = _split_nonterminal(token, &label)
            if number == 0:
                number = parse_index(label)  # cdec's short form, [1]
                self.saw_short_form |= number > 0
            elif (0 < number <= <int>self.holes.size()
                    and not same(label, self.labels, self.holes[number - 1])):
                raise LineError(f"{spelt(token)} has another label in the source. Give it one.")
            self.target.push_back(-number if number > 0 else _intern(self.target_words, token))
        return self._check_target()

    cdef int _check_target(self) except -1:
        cdef size_t i, j, n_holes = 0
        cdef bint is_sound = True
        if self.target.size() > MAX_SYMBOLS:
            raise LineError(f"a side has at most {MAX_SYMBOLS} symbols. Remove the rule.")
        for i in range(self.target.size()):
            if self.target[i] < 0:
                n_holes += 1
                is_sound &= -self.target[i] <= <int32_t>self.holes.size()
                for j in range(i):
                    is_sound &= self.target[j] != self.target[i]
        if not is_sound or n_holes != self.holes.size():
            raise LineError(
                "the two sides' nonterminals do not pair up. "
                + ("Link each to one other." if self.is_moses else "Use each once on each side.")
            )
        return 0

    cdef int _read_features(self) except -1:
        cdef Token token, item
        cdef const char* mark
        cdef size_t place = self._read_expected(c"="), n_unnamed = 0
        while next_token(&self.at, &token):
            while token.start < token.end:
                item = Token(token.start, find(token, c";"))  # cdec parts features with this too
                token.start = item.end + 1
                if item.start == item.end:
                    continue
                mark = find(item, c"=")
                if item.start < mark < item.end:
                    self._add(
                        self._named(Token(item.start, mark), place),
                        self._real(Token(mark + 1, item.end)),
                    )
                elif self.is_joshua:
                    self._add(self._unnamed(n_unnamed), -self._real(item))
                    n_unnamed += 1
                else:
                    self._add(self._unnamed(place), self._real(item))
                place += 1
        return 0

    cdef int _read_links(self) except -1:
        cdef Token token
        cdef const char* dash
        cdef int i = -1, j = -1
        self.rule_links.clear()
        while next_token(&self.at, &token):
            dash = find(token, c"-")
            if dash != token.end:
                i = parse_index(Token(token.start, dash))
                j = parse_index(Token(dash + 1, token.end))
            if dash == token.end or i < 0 or j < 0:
                raise LineError(f"{spelt(token)!r} is not a link. Write links as i-j, from 0.")
            if i < <int>self.source.size() and j < <int>self.target.size():
                self.rule_links.push_back(make_link(i, j))
            elif self.is_moses:  # the other two decode without their links
                raise LineError(f"link {i}-{j} lies outside the rule. Count symbols from 0.")
        return 0

    cdef int32_t _intern_word_links(self) except -1:
        cdef size_t n_kept = 0
        cdef int32_t link
        for link in self.rule_links:
            if self.source[link_source(link)] >= 0 and self.target[link_target(link)] >= 0:
                self.rule_links[n_kept] = link
                n_kept += 1
        self.rule_links.resize(n_kept)
        sort(self.rule_links.begin(), self.rule_links.end())
        return _intern_row(self.links, self.rule_links)

    cdef int32_t _read_moses_side(self, vector[int32_t]& symbols, Interner words) except -1:
        # Returns the head, which a phrase table lacks. Of [source][target] the second is kept.
        cdef Token token
        cdef const char* second
        cdef int32_t head = -1
        symbols.clear()
        while next_token(&self.at, &token):
            if head >= 0:
                raise LineError("a lone [label] must end its side. Write nonterminals as [X][X].")
            if not is_bracketed(token):
                symbols.push_back(_intern(words, token))
                continue
            second = find(_inside(token), c"[")
            if second != token.end - 1:
                symbols.push_back(~_intern(self.labels, _inside(Token(second, token.end))))
            else:
                head = _intern(self.labels, _inside(token)) if words is self.target_words else 0
        return max(head, 0)

    cdef int _read_moses_scores(self) except -1:
        cdef Token token
        cdef size_t i, n_before = self.scores.size()
        cdef double score
        self.scores.clear()
        while next_token(&self.at, &token):
            score = parse_real(token)
            if not 0 <= score < INFINITY:
                raise LineError(
                    "links stand where the scores belong, so this is an unfinished table, from "
                    "Moses's extract or score step. Give the rule table that consolidate writes."
                    if token.start < find(token, c"-") < token.end else
                    f"{spelt(token)!r} is not a probability. Moses's scores are 0 or more."
                )
            self.scores.push_back(score if score else MOSES_FLOOR)
        if self.scores.empty():
            raise LineError("the rule has no scores. Write 'source ||| target ||| scores'.")
        if self.heads.empty() and self.scores.size() >= 4:
            for name in MOSES_PROBABILITIES:
                self.unnamed.push_back(self._column(name.encode()))
        elif n_before and n_before != self.scores.size():
            raise LineError(
                f"the rule has {self.scores.size()} scores, and those before it have {n_before}. "
                "Give each the same number."
            )
        for i in range(self.scores.size()):
            score = self.scores[i]
            score = -log10(score) if i < 4 <= self.scores.size() else log(score)
            self._add(self._unnamed(i), score)
        return 0

    cdef int _pair_nonterminals(self) except -1:
        cdef int32_t link, number
        cdef size_t i
        for i in range(self.target.size()):
            if self.target[i] < 0:
                self.target[i] = UNPAIRED
        for link in self.rule_links:
            if self.source[link_source(link)] < 0 and self.target[link_target(link)] < 0:
                number = 0
                for i in range(<size_t>link_source(link) + 1):
                    number += self.source[i] < 0
                self.target[link_target(link)] = -number
        return self._check_target()

    cdef int _read_moses_extras(self) except -1:
        # The counts are the target's, the source's and the rule's. Then come named features.
        cdef Token token, value
        cdef size_t place = 0
        while next_token(&self.at, &token):
            place += 1
            if place == 3:
                self.counts.resize(self.heads.size())
                self.counts.push_back(self._real(token))
        place = self._read_expected(c" ")
        while next_token(&self.at, &token):
            if not next_token(&self.at, &value):
                raise LineError(f"feature {spelt(token)} has no value. Write 'name value'.")
            self._add(self._named(token, place), self._real(value))
            place += 1
        return 0

    cdef Py_ssize_t _read_expected(self, char mark) except -1:
        # Most lines name the features of the line before, and those are read in one pass.
        cdef const char* at
        cdef double value = 0
        cdef size_t place
        for place in range(self.expected.size()):
            at = skip_name(skip_spaces(self.at), self.names, self.expected[place])
            if not at or at[0] != mark:
                return place
            at = skip_decimal(at + 1, &value)
            if not at or not is_white(at[0]):
                return place
            self._add(self.expected[place], value)
            self.at = at
        return self.expected.size()

    cdef inline double _real(self, Token token) except? -1:
        cdef double value = parse_real(token)
        if not fabs(value) < 3e38:
            raise LineError(f"{spelt(token)!r} is not a finite number. Write one, such as 0.5.")
        return value

    cdef inline int32_t _named(self, Token name, size_t place) except -1:
        cdef int32_t i = self.names.find(name.start, name.end - name.start)
        if i == ABSENT:
            i = self._column(name.start[:name.end - name.start])
        if place >= self.expected.size():
            self.expected.resize(place + 1, i)
        self.expected[place] = i
        return i

    cdef inline int32_t _unnamed(self, size_t place) except -1:
        if place >= self.unnamed.size():
            self.unnamed.resize(place + 1, -1)
        if self.unnamed[place] < 0:
            self.unnamed[place] = self._column(f"PhraseModel_{place}".encode())
            self.unnamed_features.append(self.unnamed[place])
        return self.unnamed[place]

    cdef int32_t _column(self, bytes name) except -1:
        cdef int32_t i = _intern(self.names, Token(name, <const char*>name + len(name)))
        if i == MAX_FEATURES:
            raise LineError(f"a grammar has at most {MAX_FEATURES} features. Drop the sparse ones.")
        self.columns.resize(self.names.n_keys)
        return i

    cdef inline int _add(self, int32_t name, double value) except -1:
        cdef vector[float]* column = &self.columns[name]
        if column.size() != self.heads.size():
            column.resize(self.heads.size())  # a name that a line repeats keeps its last value
        column.push_back(value + 0.0)  # which turns −0 to 0
        return 0
