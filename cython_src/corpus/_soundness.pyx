"""The check of a corpus's links, which the core uses as indices."""

from libc.stdint cimport int32_t

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.corpus._links cimport link_source, link_target


def check_links(Sequences source not None, Sequences target not None, Sequences links not None):
    """Raises ValueError unless each pair has links, sorted, distinct and within its sentences."""
    cdef const int32_t* row
    cdef Py_ssize_t pair
    cdef int32_t before
    cdef int i
    if not source.n_rows == target.n_rows == links.n_rows:
        raise ValueError(
            f"the corpus has {source.n_rows:,} sources, {target.n_rows:,} targets and links for "
            f"{links.n_rows:,} pairs"
        )
    for pair in range(links.n_rows):
        row, before = links.row(pair), -1
        if links.size(pair) == 0:
            raise ValueError(f"pair {pair} has no link")
        for i in range(links.size(pair)):
            if row[i] <= before:
                raise ValueError(f"the links of pair {pair} are negative, repeated or not sorted")
            if link_source(row[i]) >= source.size(pair) or link_target(row[i]) >= target.size(pair):
                raise ValueError(f"a link of pair {pair} lies outside its sentences")
            before = row[i]
