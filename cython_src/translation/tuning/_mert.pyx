"""Och's (2003) exact search for the best BLEU along a line through weight space."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libcpp.algorithm cimport sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from scfg_sampler.translation.tuning._objective cimport N_COLUMNS, add_stats, objective
from scfg_sampler.translation.tuning._pool cimport Pool

# Features are float32, so smaller differences of slope and narrower intervals are rounding error.
cdef double TOLERANCE = 1e-5


# A candidate's score after a step x is height + slope · x.
cdef struct Line:
    double height
    double slope
    int64_t candidate

# A step, then the candidates that a sentence chooses just before it and just after it.
ctypedef pair[double, pair[int64_t, int64_t]] Crossing


cdef int _envelope(
    Line left, Line right, Line* lines, size_t n_lines, vector[Crossing]& crossings
) except -1 nogil:
    # Adds the corners of the upper envelope between two of its lines, by quickhull. Only a line
    # above their crossing can lie between them, and few are, so this beats sorting by slope.
    cdef double step = (left.height - right.height) / (right.slope - left.slope)
    cdef double floor = left.height + left.slope * step, most = floor, score
    cdef size_t i, n_kept = 0
    cdef Line line, top
    for i in range(n_lines):
        line = lines[i]
        score = line.height + line.slope * step
        if score > floor and left.slope + TOLERANCE < line.slope < right.slope - TOLERANCE:
            lines[i] = lines[n_kept]
            lines[n_kept] = line
            n_kept += 1
            if score > most or (score == most and line.candidate < top.candidate):
                top, most = line, score
    if n_kept:
        _envelope(left, top, lines, n_kept, crossings)
        _envelope(top, right, lines, n_kept, crossings)
    else:
        crossings.push_back(Crossing(step, pair[int64_t, int64_t](left.candidate, right.candidate)))
    return 0


cdef Line _extreme(const vector[Line]& lines, int sign) noexcept nogil:
    # The line that is on top as the step goes to sign · ∞.
    cdef Line best = lines[0]
    cdef double gap
    cdef size_t i
    for i in range(1, lines.size()):
        gap = sign * (lines[i].slope - best.slope)
        if gap > TOLERANCE or (gap >= -TOLERANCE and lines[i].height > best.height):
            best = lines[i]
    return best


def line_search(
    Pool pool not None,
    const double[::1] weights not None,
    const double[::1] direction not None,
    double reach,
):
    """The step within ±reach at which weights + step · direction has the best BLEU, and that BLEU.

    The step is the middle of the best interval, and in a tie of the nearest one.
    """
    if not weights.shape[0] == direction.shape[0] == pool.n_features:
        raise ValueError("each feature needs one weight")
    cdef vector[Line] lines
    cdef vector[Crossing] crossings
    cdef vector[int64_t] totals = vector[int64_t](<size_t>N_COLUMNS)
    cdef Line left, right
    cdef Py_ssize_t sentence
    cdef int64_t first
    cdef size_t i
    cdef double low = -reach, high, step, value, best_step = 0, best = -INFINITY
    with nogil:
        for sentence in range(pool.n_sentences):
            first = pool._offsets[sentence]
            lines.resize(pool._offsets[sentence + 1] - first)
            for i in range(lines.size()):
                lines[i].height = pool.score(first + i, &weights[0])
                lines[i].slope = pool.score(first + i, &direction[0])
                lines[i].candidate = first + i
            left, right = _extreme(lines, -1), _extreme(lines, 1)
            add_stats(totals.data(), pool.stats_of(left.candidate), 1)
            if right.slope - left.slope > TOLERANCE:
                _envelope(left, right, lines.data(), lines.size(), crossings)
        sort(crossings.begin(), crossings.end())

        for i in range(crossings.size() + 1):
            high = min(crossings[i].first, reach) if i < crossings.size() else reach
            if high - low > TOLERANCE:
                step, value = (low + high) / 2, objective(totals.data())
                if value > best or (value == best and abs(step) < abs(best_step)):
                    best_step, best = step, value
            low = max(low, high)
            if i < crossings.size():
                add_stats(totals.data(), pool.stats_of(crossings[i].second.first), -1)
                add_stats(totals.data(), pool.stats_of(crossings[i].second.second), 1)
    return best_step, 100 * best
