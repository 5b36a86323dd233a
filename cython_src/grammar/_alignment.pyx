"""One sentence pair's links at a time, in the form that finding its phrase pairs needs."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t

from scfg_sampler.corpus._links cimport link_source, link_target


@cython.final
cdef class Alignment:
    cdef int load(self, int n_source, int n_target, const int32_t* links,
                  int n_links) except -1 nogil:
        cdef int i, source, target
        self.n_source, self.n_target = n_source, n_target
        self.source_links.clear()
        self.source_links.resize(n_source + 1)
        self.target_links.clear()
        self.target_links.resize(n_target + 1)
        self.reaches.clear()
        self.reaches.resize(n_source, Reach(INT32_MAX, 0))
        for i in range(n_links):
            source, target = link_source(links[i]), link_target(links[i])
            extend(&self.reaches[source], Reach(target, target + 1))
            self.source_links[source + 1] += 1
            self.target_links[target + 1] += 1
        for i in range(n_source):
            self.source_links[i + 1] += self.source_links[i]
        for i in range(n_target):
            self.target_links[i + 1] += self.target_links[i]
        return 0
