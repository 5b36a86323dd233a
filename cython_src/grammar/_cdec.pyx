"""Lines of a cdec grammar."""

from libc.stdint cimport int32_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport Sequences
from scfg_sampler.corpus._links cimport link_source, link_target
from scfg_sampler.grammar._text cimport Spelling, append_decimal, append_integer


def format_rules(grammar, Spelling source not None, Spelling target not None, rules):
    """The lines of the slice `rules` of `grammar`."""
    cdef Sequences sources = grammar.sources, targets = grammar.targets, links = grammar.links
    cdef const int32_t[:, ::1] entries = grammar.entries[rules]
    cdef const float[:, :] values = grammar.features[:, rules]
    cdef vector[string] names = [f" {name}=".encode() for name in grammar.feature_names]
    cdef string out
    cdef Py_ssize_t row, i
    cdef int32_t link
    with nogil:
        for row in range(entries.shape[0]):
            out.append(b"[X] ||| ")
            source.append(&out, sources.row(entries[row, 0]), sources.size(entries[row, 0]))
            out.append(b"||| ")
            target.append(&out, targets.row(entries[row, 1]), targets.size(entries[row, 1]))
            out.append(b"|||")
            for i in range(values.shape[0]):
                out.append(names[i])
                append_decimal(&out, values[i, row])
            out.append(b" |||")
            for i in range(links.size(entries[row, 2])):
                link = links.row(entries[row, 2])[i]
                out.push_back(c" ")
                append_integer(&out, link_source(link))
                out.push_back(c"-")
                append_integer(&out, link_target(link))
            out.push_back(c"\n")
    return <bytes>out
