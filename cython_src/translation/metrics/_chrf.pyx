"""chrF's sufficient statistics (Popović 2015)."""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.translation.metrics._ngrams cimport ReferenceNgrams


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


cdef vector[int32_t] _characters(str text) except *:
    cdef vector[int32_t] codes
    cdef Py_UCS4 character
    for character in text:
        if not character.isspace():
            codes.push_back(character)
    return codes
