"""Fisher's exact test of whether two sides share more sentence pairs than chance would give."""

from libc.math cimport exp, lgamma, log, log1p
from libc.stdint cimport int32_t
from libcpp.algorithm cimport binary_search
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.base._sequences cimport Sequences

import numpy as np

cdef enum:
    SEARCH_COST = 32  # of one binary search, in steps of a scan
    AHEAD = 16  # how many rules early a target's sentences are asked for


# The 2 × 2 table: sentence pairs with both sides, with one alone, and with neither.
cdef struct Table:
    int both
    int source
    int target
    int neither


cdef double _log_tail(Table table, const double* log_factorials) noexcept nogil:
    """ln P(`both` or more) given the margins. The terms must fall from the first on."""
    cdef double a = table.both, b = table.source, c = table.target, d = table.neither
    cdef double term = 1, total = 1
    while term > 1e-17:
        a, d = a + 1, d + 1
        term *= b * c / (a * d)
        b, c = b - 1, c - 1
        total += term
    # Sums are paired so that swapping the sides gives the very same number, and ties stay ties.
    return log(total) + (
        (log_factorials[table.both + table.source] + log_factorials[table.both + table.target])
        + (log_factorials[table.neither + table.source]
           + log_factorials[table.neither + table.target])
        - (log_factorials[table.source] + log_factorials[table.target])
        - (log_factorials[table.both] + log_factorials[table.neither])
        - log_factorials[table.both + table.source + table.target + table.neither])


cdef double _significance(Table table, const double* log_factorials) noexcept nogil:
    if table.both == 0 or table.neither == 0:
        return 0
    if <double>table.both * table.neither > <double>table.source * table.target:
        return -min(_log_tail(table, log_factorials), 0)
    # Fewer than expected: the other tail is the one whose terms fall.
    table = Table(table.source + 1, table.both - 1, table.neither - 1, table.target + 1)
    return -log1p(-exp(_log_tail(table, log_factorials)))


def fisher_test(Sequences source_sentences not None, const int32_t[::1] sources not None,
                Sequences target_sentences not None, const int32_t[::1] targets not None,
                int n_sentences):
    """−ln p for each source and its target: rows of sentence numbers, each row in order."""
    result = np.empty(sources.shape[0])
    cdef double[::1] out = result
    cdef vector[double] log_factorials = vector[double](n_sentences + 1)
    # By sentence: the last source to be marked among those that it holds.
    cdef vector[int32_t] marks = vector[int32_t](n_sentences, -1)
    cdef const int32_t* with_source
    cdef const int32_t* with_target
    cdef int i, n_source, n_target, both
    cdef Py_ssize_t rule
    with nogil:
        for i in range(n_sentences + 1):
            log_factorials[i] = lgamma(i + 1)
        for rule in range(sources.shape[0]):
            if rule + 2 * AHEAD < sources.shape[0]:
                prefetch(target_sentences._offsets + targets[rule + 2 * AHEAD])
                prefetch(target_sentences.row(targets[rule + AHEAD]))
            with_source = source_sentences.row(sources[rule])
            with_target = target_sentences.row(targets[rule])
            n_source = source_sentences.size(sources[rule])
            n_target = target_sentences.size(targets[rule])
            if rule == 0 or sources[rule] != sources[rule - 1]:
                for i in range(n_source):
                    marks[with_source[i]] = sources[rule]
            both = 0
            if n_target // SEARCH_COST > n_source:
                for i in range(n_source):
                    both += binary_search(with_target, with_target + n_target, with_source[i])
            else:
                for i in range(n_target):
                    both += marks[with_target[i]] == sources[rule]
            out[rule] = _significance(
                Table(both, n_source - both, n_target - both,
                      n_sentences - n_source - n_target + both),
                log_factorials.data())
    return result
