"""The type move (Liang, Jordan and Klein 2010): a Gibbs draw of all sites of one type at once.

In the terms of Peng and Gildea's poster, where a site's type is (r1, r2, r3):

    r1          `uncut.upper`, the rule in which the site lies when it is uncut
    r2          `cut.upper`, the rule above the site when it is cut
    r3          `cut.lower`, the rule below it
    g(m)        the joint probability of the rules when m of the n sites are cut: see `draw_m`
    root index  `Rule.roots`, kept by sampling/_root_index and searched by `SiteFinder`

When r2 ≠ r3, sites of one type never conflict, and flipping some neither makes nor destroys
another. So the block is the same before and after the move.
"""

from libc.math cimport exp, log

from scfg_sampler.base._random cimport below, uniform
from scfg_sampler.sampling._node cimport Node
from scfg_sampler.sampling._rule_table cimport Rule
from scfg_sampler.sampling._state cimport State
from scfg_sampler.sampling.models._model cimport Rules, log_of
from scfg_sampler.sampling.moves._sites cimport SiteFinder
from scfg_sampler.sampling.moves._token cimport TokenMove


cdef class TypeMove(TokenMove):
    """Makes the type move with probability min(1, c/k), and otherwise the token move.

    k = n_r1 + min(n_r2, n_r3) is the cost of finding the sites, so a sweep takes linear time.
    Neither move changes k, so the choice keeps the chain exact.
    """

    uses_root_index = True

    def __init__(self, State state not None, double budget=2):
        super().__init__(state)
        self.finder, self.budget = SiteFinder(state), budget

    cdef int resample(self, Node* site, Rules old, Rules new) except -1 nogil:
        cdef Rules uncut = new if site.cut else old
        cdef Rules cut = old if site.cut else new
        cdef Rule* r1 = uncut.upper
        cdef Rule* r2 = cut.upper
        cdef Rule* r3 = cut.lower
        cdef int k = r1.roots.size + min(r2.roots.size, r3.roots.size)
        # With k = 1 the site is alone. With r2 = r3, sites can chain.
        if k == 1 or r2 == r3 or uniform(self.state.rng) * k >= self.budget:
            return TokenMove.resample(self, site, old, new)
        self.finder.find(site, r1, cut)
        cdef size_t i, n = self.finder.sites.size()
        if n == 1:
            return TokenMove.resample(self, site, old, new)

        for i in range(n):
            site = self.finder.sites[i]
            self.state.model.remove_rules(cut if site.cut else uncut)
        self.flags.resize(n)
        self.draw_flags(uncut, cut)
        for i in range(n):
            site = self.finder.sites[i]
            if self.flags[i] != site.cut:
                self.state.install(site, cut if self.flags[i] else uncut)
        return 0

    cdef int draw_flags(self, Rules uncut, Rules cut) except -1 nogil:
        cdef size_t i, n = self.flags.size()
        self.weights.resize(n + 1)
        cdef size_t m = self.draw_m(n, uncut, cut)
        if 0 < m < n:
            self.finder.sort_sites()
        # Each site is cut with the share of the cuts that remain: a uniform choice of m among n.
        for i in range(n):
            self.flags[i] = m == n - i or (m > 0 and below(self.state.rng, n - i) < m)
            m -= self.flags[i]
            self.state.model.add_rules(cut if self.flags[i] else uncut)
        return 0

    cdef size_t draw_m(self, size_t n, Rules uncut, Rules cut) noexcept nogil:
        # Draws from C(n, m)·g(m), where g(m) is the joint of n − m uncut and m cut sites. By
        # exchangeability, g(m + 1) / g(m) is one site's odds given m cut and n − m − 1 uncut.
        cdef double* weights = self.weights.data()
        cdef double largest = 0, total = 0
        cdef size_t m, _
        for _ in range(n):
            self.state.model.add_rules(uncut)
        weights[0] = 0
        for m in range(n):
            self.state.model.remove_rules(uncut)
            weights[m + 1] = weights[m] + log_of(self.state.model.odds(cut, uncut))
            weights[m + 1] += log(<double>(n - m) / (m + 1))  # C(n, m + 1) / C(n, m)
            self.state.model.add_rules(cut)
            largest = max(largest, weights[m + 1])
        for _ in range(n):
            self.state.model.remove_rules(cut)

        for m in range(n + 1):
            total += exp(weights[m] - largest)
            weights[m] = total
        total *= uniform(self.state.rng)
        m = 0
        while m < n and weights[m] <= total:
            m += 1
        return m


cdef class SparingTypeMove(TypeMove):
    """Moves at a random third of the sites, which leaves time for cheaper moves.

    It moves at more of them, up to all, in a small corpus, which takes little time either way;
    and among many ranks, where each sees so few sites of a type that a move does less.
    """

    cdef public double share

    def __init__(self, State state not None):
        super().__init__(state)
        self.share = max(1.0 / 3, 5000.0 / state.derivations.n_nodes, state.n_ranks / 6.0)

    cdef int apply(self, Node* node) except -1 nogil:
        if node.is_site and uniform(self.state.rng) < self.share:
            TokenMove.apply(self, node)
        return 0
