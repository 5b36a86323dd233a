"""Where the search pays: a sentence's pops go to the items that its best derivations use."""

cimport cython
from libc.math cimport INFINITY, ceil, exp
from libc.stdint cimport int32_t

from scfg_sampler.translation.decoder._chart cimport Chart, Item, Match
from scfg_sampler.translation.decoder._cube cimport Limits

# The language model chooses among word orders, and the chart cannot tell how. So the effort grows
# with the share of the likely rules that reorder, and is at its most from this share on.
cdef double MUCH_REORDERING = 0.2
# With more likely items than this for each word, the model hardly prefers one derivation to
# another, and a better search gains score but no BLEU. The effort falls as their square.
cdef double MANY_TIES = 2.2
# In temperatures: a match with more regret is not among the likely ones.
cdef double LIKELY = 3
# Where many rules tie, scoring their corners would otherwise take most of the time.
cdef double CORNERS_PER_POP = 3
cdef double MOST_POPS = 1e6


cdef inline double _between(double low, double high, double share) noexcept nogil:
    return low + share * (high - low)


@cython.final
cdef class Budget:
    """Takes the fields of `Effort` for a sentence with no reordering, and for one with much."""

    def __init__(self, Effort least, Effort most):
        self.least, self.most = least, most

    cdef int share_out(self, Chart chart) except -1 nogil:
        cdef double share = min(self._find_regrets(chart) / MUCH_REORDERING, 1) ** 2
        cdef double ties = self._n_likely(self.least.temperature, self.least.threshold)
        cdef double worth = min(MANY_TIES * chart.n_words / ties, 1) ** 2
        share *= worth
        cdef double temperature = _between(self.least.temperature, self.most.temperature, share)
        cdef double threshold = _between(self.least.threshold, self.most.threshold, share)
        cdef double margin = _between(self.least.margin, self.most.margin, share)
        cdef double pops = _between(self.least.pops_per_word, self.most.pops_per_word, share)
        cdef double regret
        pops *= worth * chart.n_words / self._n_likely(temperature, threshold)
        self.limits.clear()
        for regret in self.regrets:
            share = min(pops * exp(-regret / temperature), MOST_POPS) if regret <= threshold else 0
            self.limits.push_back(Limits(
                <int>ceil(share), <int>ceil(share * CORNERS_PER_POP), threshold - regret, margin))
        return 0

    cdef double _n_likely(self, double temperature, double threshold) noexcept nogil:
        # The items, of which one with no regret counts as 1.
        cdef double regret, total = 0
        for regret in self.regrets:
            if regret <= threshold:
                total += exp(-regret / temperature)
        return total

    cdef double _find_regrets(self, Chart chart) except -1 nogil:
        # The outside pass. It returns the share of the likely rules with a tail that reorder.
        cdef const Item* item
        cdef const Match* match
        cdef int32_t at, i, j
        cdef double regret, weight, reordering = 0, total = 0
        self.regrets.assign(chart.items.size(), INFINITY)
        self.regrets[chart.items.size() - 1] = 0
        for at in range(chart.items.size() - 1, -1, -1):
            if self.regrets[at] > self.most.threshold:
                continue
            item = &chart.items[at]
            for i in range(item.matches.first, item.matches.last):
                match = &chart.matches[i]
                regret = self.regrets[at] + (item.inside - match.inside)
                for j in range(match.first_tail, match.first_tail + match.n_tails):
                    self.regrets[chart.tails[j]] = min(self.regrets[chart.tails[j]], regret)
                if match.n_tails and regret <= LIKELY * self.least.temperature:
                    weight = exp(-regret / self.least.temperature)
                    total += weight
                    reordering += weight * chart.rules.groups[match.group].reorders
        return reordering / total
