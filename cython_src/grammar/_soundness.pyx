"""The check that each rule's source, target and links fit together."""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._machine cimport prefetch
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.corpus._links cimport link_source, link_target

cdef enum:
    AHEAD = 16  # how many rules early their sides are asked for
    MAX_SYMBOLS = 0x7FFF  # the most that a link can reach


def check_rules(Sequences sources not None, Sequences targets not None, Sequences links not None,
                const int32_t[:, ::1] entries not None):
    """Raises ValueError at the first rule that is not sound. `entries` has three columns."""
    # By nonterminal: the last rule whose target held it.
    cdef vector[Py_ssize_t] seen_in = vector[Py_ssize_t](MAX_SYMBOLS, -1)
    cdef const int32_t* source = NULL
    cdef const int32_t* target
    cdef const int32_t* row
    cdef Py_ssize_t rule, n_rules = entries.shape[0]
    cdef int i, j, k, n_source = 0, n_target, n_holes = 0, n_paired
    for rule in range(n_rules):
        if not (0 <= entries[rule, 0] < sources.n_rows and 0 <= entries[rule, 1] < targets.n_rows
                and 0 <= entries[rule, 2] < links.n_rows):
            raise ValueError(f"rule {rule} names a side or links that are not there")
    for rule in range(n_rules):
        if rule + 2 * AHEAD < n_rules:
            prefetch(sources._offsets + entries[rule + 2 * AHEAD, 0])
            prefetch(targets._offsets + entries[rule + 2 * AHEAD, 1])
            prefetch(sources.row(entries[rule + AHEAD, 0]))
            prefetch(targets.row(entries[rule + AHEAD, 1]))
        if rule == 0 or entries[rule, 0] != entries[rule - 1, 0]:
            source, n_source = sources.row(entries[rule, 0]), sources.size(entries[rule, 0])
            n_holes = 0
            for i in range(n_source):
                n_holes += source[i] < 0
        target, n_target = targets.row(entries[rule, 1]), targets.size(entries[rule, 1])
        if n_source == 0 or max(n_source, n_target) > MAX_SYMBOLS:
            raise ValueError(f"rule {rule} has no source, or over {MAX_SYMBOLS} symbols on a side")
        n_paired = 0
        for j in range(n_target):
            if target[j] < 0:
                if ~target[j] >= n_holes or seen_in[~target[j]] == rule:
                    n_paired = -1
                    break
                seen_in[~target[j]] = rule
                n_paired += 1
        if n_paired != n_holes:
            raise ValueError(f"the nonterminals of rule {rule}'s two sides do not pair up")
        row = links.row(entries[rule, 2])
        for k in range(links.size(entries[rule, 2])):
            i, j = link_source(row[k]), link_target(row[k])
            if not (0 <= i < n_source and j < n_target and source[i] | target[j] >= 0):
                raise ValueError(f"a link of rule {rule} does not join two of its words")
