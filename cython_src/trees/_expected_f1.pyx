"""The tree of highest expected F1 against a sentence's sampled bracketings.

Each of those has the same number N of brackets, so a tree T expects 2·Σ p(b) / (|T| + N). That
ratio is greatest for a T that maximises Σ (p(b) − λ) at λ = half its own score (Dinkelbach 1967).
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

import numpy as np


cdef inline int _start(int64_t key) noexcept nogil:
    return key >> 16 & 0xFFFF


cdef inline int _end(int64_t key) noexcept nogil:
    return key & 0xFFFF


@cython.final
cdef class _Chooser:
    # The spans that F1 counts, by start and then by end.
    cdef vector[int64_t] keys
    cdef vector[double] probabilities
    cdef vector[double] worth  # of a span, with the best of what lies within it
    cdef vector[uint8_t] is_chosen
    # By position: the best sum of the spans from there on, and the one that starts there, or −1.
    cdef vector[double] best
    cdef vector[int] first

    cdef double solve(self, double level, int start, int end, int n_before) noexcept nogil:
        # Within start … end, among all spans but that whole one. `n_before` start before `end`.
        cdef int position, i = n_before - 1
        cdef double total
        self.best[end] = 0
        for position in range(end - 1, start - 1, -1):
            self.best[position], self.first[position] = self.best[position + 1], -1
            while i >= 0 and _start(self.keys[i]) == position:
                if _end(self.keys[i]) < end + (position > start) and self.probabilities[i] > level:
                    total = self.worth[i] + self.best[_end(self.keys[i])]
                    if total > self.best[position]:
                        self.best[position], self.first[position] = total, i
                i -= 1
        return self.best[start]

    cdef int n_before(self, int i) noexcept nogil:
        cdef int end = _end(self.keys[i])
        while i < <int>self.keys.size() and _start(self.keys[i]) < end:
            i += 1
        return i

    cdef int mark(self, double level, int start, int end, int n_before) except -1 nogil:
        cdef vector[int] found
        cdef int i
        self.solve(level, start, end, n_before)
        while start < end:
            i = self.first[start]
            start = start + 1 if i < 0 else _end(self.keys[i])
            if i >= 0:
                found.push_back(i)
        for i in found:
            self.is_chosen[i] = True
            self.mark(level, _start(self.keys[i]), _end(self.keys[i]), self.n_before(i))
        return 0

    cdef int choose(self, int length) except -1 nogil:
        cdef int i, j, first, last, n = self.keys.size()
        cdef double level = -1, better = 0, n_true = 0, matched, size
        self.worth.resize(n)
        self.best.resize(length + 1)
        self.first.resize(length + 1)
        for i in range(n):
            n_true += self.probabilities[i]
        while better > level + 1e-12:
            level, last = better, n
            # Later starts first and then shorter spans, so that what lies within one comes before.
            while last:
                first = last - 1
                while first and _start(self.keys[first - 1]) == _start(self.keys[first]):
                    first -= 1
                for j in range(first, last):
                    if self.probabilities[j] > level:
                        self.worth[j] = self.probabilities[j] - level + self.solve(
                            level, _start(self.keys[j]), _end(self.keys[j]), self.n_before(j))
                last = first
            self.is_chosen.assign(n, False)
            self.mark(level, 0, length, n)
            matched = size = 0
            for i in range(n):
                matched += self.is_chosen[i] * self.probabilities[i]
                size += self.is_chosen[i]
            better = matched / (size + n_true) if n else 0
        return 0


def choose_spans(const int64_t[::1] keys not None, const double[::1] probabilities not None,
                 const int64_t[::1] lengths not None):
    """Which spans are in the trees. A key is sentence << 32 | start << 16 | end, and they rise.

    Single words and whole sentences, which F1 does not count, are never chosen.
    """
    chosen = np.zeros(keys.shape[0], bool)
    cdef uint8_t[::1] is_chosen = chosen.view(np.uint8)
    cdef _Chooser chooser = _Chooser()
    cdef vector[Py_ssize_t] places
    cdef Py_ssize_t sentence, i = 0
    cdef size_t j
    with nogil:
        for sentence in range(lengths.shape[0]):
            places.clear()
            chooser.keys.clear()
            chooser.probabilities.clear()
            while i < keys.shape[0] and keys[i] >> 32 == sentence:
                if 1 < _end(keys[i]) - _start(keys[i]) < lengths[sentence]:
                    places.push_back(i)
                    chooser.keys.push_back(keys[i])
                    chooser.probabilities.push_back(probabilities[i])
                i += 1
            chooser.choose(lengths[sentence])
            for j in range(places.size()):
                is_chosen[places[j]] = chooser.is_chosen[j]
    return chosen
