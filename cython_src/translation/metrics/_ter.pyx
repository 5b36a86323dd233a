"""TER's edits (Snover et al. 2006): greedy shifts of phrases, and then the edit distance.

The result depends on the search's limits and ties, so those are sacrebleu's.
"""

cimport cython
from libc.math cimport ceil
from libc.stdint cimport int32_t
from libcpp.algorithm cimport rotate
from libcpp.vector cimport vector

cdef enum:
    MAX_PHRASE = 10
    MAX_DISTANCE = 50  # between where a phrase starts in the text and in the reference
    MAX_TRIALS = 1000  # in all rounds; the round that reaches it makes no shift
    BAND = 25  # the table reaches this far on each side of its diagonal
    UNREACHED = 1 << 30


# The cell for the first i words of the text and j of the reference is at rows[i].origin + j.
cdef struct Row:
    int first
    int last
    Py_ssize_t origin


cdef struct Shift:
    int gain
    int length
    int start
    int target  # the phrase goes before this word


def count_edits(str text not None, str reference not None):
    """The fewest insertions, deletions, substitutions and shifts that the search finds."""
    ids = {}
    words, wanted = [
        [ids.setdefault(word, len(ids)) for word in each.split()] for each in (text, reference)
    ]
    return _Editor(words, wanted).edit() if words and wanted else len(words) + len(wanted)


cdef inline bint _is_better(Shift a, Shift b) noexcept nogil:
    if a.gain != b.gain:
        return a.gain > b.gain
    if a.length != b.length:
        return a.length > b.length
    return a.start < b.start if a.start != b.start else a.target < b.target


cdef void _apply(Shift shift, vector[int32_t]& words) noexcept nogil:
    cdef int32_t* at = words.data()
    cdef int end = shift.start + shift.length
    if shift.target < shift.start:
        rotate(at + shift.target, at + shift.start, at + end)
    elif shift.target > end:
        rotate(at + shift.start, at + end, at + shift.target)
    else:  # a target within the phrase is counted among the words that remain without it
        rotate(at + shift.start, at + end, at + min(shift.target + shift.length, <int>words.size()))


@cython.final
cdef class _Editor:
    cdef vector[int32_t] words, reference, shifted, costs
    cdef vector[Row] rows
    cdef int n_words, n_wanted, n_trials
    # Along the cheapest path: which words it edits, and how many of the text's it has passed on
    # taking the first j of the reference's.
    cdef vector[char] is_wrong, is_missed
    cdef vector[int32_t] passed

    def __init__(self, list words, list reference):
        self.words, self.reference = words, reference
        self.n_words, self.n_wanted = len(words), len(reference)
        self.is_wrong.resize(self.n_words)
        self.is_missed.resize(self.n_wanted)
        self.passed.resize(self.n_wanted + 1)
        cdef double slope = <double>self.n_wanted / self.n_words
        # On a steep diagonal, rows of the usual width would not overlap.
        cdef int i, band = BAND + (<int>ceil(slope / 2) if slope > 2 * BAND else 0)
        cdef Row row = Row(0, self.n_wanted + 1, 0)
        self.rows.push_back(row)
        self.costs = range(row.last)
        for i in range(1, self.n_words + 1):
            row.first = max(<int>(i * slope) - band, 0)
            row.last = min(<int>(i * slope) + band, self.n_wanted + 1)
            row.origin = self.costs.size() - row.first
            self.rows.push_back(row)
            self.costs.resize(row.origin + row.last)

    cdef int edit(self) except -1:
        cdef int distance, n_shifts = 0
        cdef Shift best
        while True:
            distance = self._distance(self.words)
            self._trace()
            best = self._best_shift(distance)
            if best.gain <= 0 or self.n_trials >= MAX_TRIALS:
                return n_shifts + distance
            _apply(best, self.words)
            n_shifts += 1

    cdef inline int _cost(self, int i, int j) noexcept nogil:
        cdef const Row* row = &self.rows[i]
        return self.costs[row.origin + j] if row.first <= j < row.last else <int>UNREACHED

    cdef int _distance(self, const vector[int32_t]& words) noexcept nogil:
        cdef int i, j, cost
        for i in range(1, self.n_words + 1):
            cost = UNREACHED
            for j in range(self.rows[i].first, self.rows[i].last):
                cost = min(cost + 1, self._cost(i - 1, j) + 1, <int>UNREACHED)
                if j:
                    cost = min(
                        cost, self._cost(i - 1, j - 1) + (words[i - 1] != self.reference[j - 1])
                    )
                self.costs[self.rows[i].origin + j] = cost
        return self._cost(self.n_words, self.n_wanted)

    cdef void _trace(self) noexcept nogil:
        # Of equal paths, one that pairs two words comes first, then one that drops the text's.
        cdef int i = self.n_words, j = self.n_wanted
        cdef bint differ
        while i or j:
            differ = i == 0 or j == 0 or self.words[i - 1] != self.reference[j - 1]
            if i and j and self._cost(i, j) == self._cost(i - 1, j - 1) + differ:
                self.passed[j] = i
                i, j = i - 1, j - 1
                self.is_wrong[i] = self.is_missed[j] = differ
            elif i and self._cost(i, j) == self._cost(i - 1, j) + 1:
                i -= 1
                self.is_wrong[i] = True
            else:
                self.passed[j] = i
                j -= 1
                self.is_missed[j] = True

    cdef Shift _best_shift(self, int distance) except *:
        # A phrase may move to where the reference has it, if the path edits it in both places.
        cdef Shift shift, best = Shift(0, 0, 0, 0)
        cdef int i, j, k, n
        cdef bint is_wrong, is_missed
        for i in range(self.n_words):
            for j in range(max(i - MAX_DISTANCE, 0), min(i + MAX_DISTANCE + 1, self.n_wanted)):
                is_wrong = is_missed = False
                for n in range(min(<int>MAX_PHRASE, self.n_words - i, self.n_wanted - j)):
                    if self.words[i + n] != self.reference[j + n]:
                        break
                    is_wrong |= self.is_wrong[i + n]
                    is_missed |= self.is_missed[j + n]
                    if not (is_wrong and is_missed) or i < self.passed[j + 1] <= i + n + 1:
                        continue
                    shift = Shift(0, n + 1, i, -1)
                    for k in range(j, j + n + 2):
                        if self.passed[k] != shift.target:
                            shift.target = self.passed[k]
                            shift.gain = distance - self._distance_after(shift)
                            if _is_better(shift, best):
                                best = shift
                    if self.n_trials >= MAX_TRIALS:
                        return best
        return best

    cdef int _distance_after(self, Shift shift) except -1:
        self.n_trials += 1
        self.shifted.assign(self.words.begin(), self.words.end())
        _apply(shift, self.shifted)
        return self._distance(self.shifted)
