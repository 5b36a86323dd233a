"""chrF's sufficient statistics (Popović 2015)."""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._interner cimport Interner
from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.translation.metrics._ngrams cimport ReferenceNgrams

import numpy as np

cdef enum:
    ORDER = 6


def character_stats(str text not None, str reference not None, int order):
    """For each order: the text's n-grams, the reference's, and those that match.

    White space is left out. As in sacrebleu, the text has none of an order that the other lacks.
    """
    cdef vector[int32_t] found = _characters(text), wanted = _characters(reference)
    cdef vector[int32_t] matches = vector[int32_t](order)
    cdef ReferenceNgrams ngrams = ReferenceNgrams(order)
    cdef size_t n
    ngrams.add(wanted)
    ngrams.match(found, matches.data())
    stats = [0] * (3 * order)
    for n in range(min(<size_t>order, wanted.size())):
        stats[3 * n:3 * n + 3] = max(found.size(), n) - n, wanted.size() - n, matches[n]
    return stats


def summed_stats(Sequences texts not None, str reference not None):
    """For each row of code points: those three figures, summed over chrF's orders."""
    cdef vector[int32_t] found, wanted = _characters(reference)
    cdef vector[int32_t] matches
    cdef ReferenceNgrams ngrams = ReferenceNgrams(ORDER)
    result = np.zeros((texts.n_rows, 3), np.int32)
    cdef int32_t[:, ::1] stats = result
    cdef Py_ssize_t row
    cdef size_t n
    with nogil:
        ngrams.add(wanted)
        for row in range(texts.n_rows):
            found.assign(texts.row(row), texts.row(row) + texts.size(row))
            matches.assign(<size_t>ORDER, 0)
            ngrams.match(found, matches.data())
            for n in range(<size_t>ORDER):
                stats[row, 0] += max(found.size(), n) - n
                stats[row, 1] += max(wanted.size(), n) - n
                stats[row, 2] += matches[n]
    return result


def expected_matches(Sequences texts not None, const double[::1] shares not None, size_t order):
    """For each text and each n up to `order`, how many of its n-grams another text has too, if
    that is drawn by `shares`. The time is linear in the texts (DeNero, Chiang and Knight 2009)."""
    if shares.shape[0] != texts.n_rows:
        raise ValueError("each text needs one share")
    # An n-gram's first use in a text is a key of the trie, and each later use follows the last.
    cdef Interner uses = Interner(2 * sizeof(int32_t))
    cdef vector[int32_t] found, lengths, ends, last_row, last_use
    cdef vector[double] chances
    result = np.zeros((texts.n_rows, order))
    cdef double[:, ::1] matches = result
    cdef int32_t[2] key, again = [0, -1]
    cdef int32_t row, start, n, use, i = 0
    with nogil:
        for row in range(texts.n_rows):
            for start in range(texts.size(row)):
                key[0] = -1
                for n in range(min(<int32_t>order, texts.size(row) - start)):
                    key[1] = texts.row(row)[start + n]
                    use = key[0] = uses.intern(key, sizeof(key))
                    if <size_t>use < last_row.size() and last_row[use] == row:
                        again[0] = last_use[use]
                        use = uses.intern(again, sizeof(again))
                    if <size_t>use == chances.size():
                        chances.push_back(0)
                        lengths.push_back(n)
                        last_row.push_back(-1)
                        last_use.push_back(0)
                    last_row[key[0]], last_use[key[0]] = row, use
                    chances[use] += shares[row]
                    found.push_back(use)
            ends.push_back(found.size())
        for row in range(texts.n_rows):
            while i < ends[row]:
                matches[row, lengths[found[i]]] += chances[found[i]]
                i += 1
    return result


cdef vector[int32_t] _characters(str text) except *:
    cdef vector[int32_t] codes
    cdef Py_UCS4 character
    for character in text:
        if not character.isspace():
            codes.push_back(character)
    return codes
