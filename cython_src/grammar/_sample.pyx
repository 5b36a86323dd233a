"""Reads the rules off a state of the chain."""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.forest._span cimport Span, scope, source_width, target_width
from scfg_sampler.grammar._rule_counts cimport FragmentReader
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport list_holes

cdef enum:
    # cdec reads no nonterminal past [X,99], and no sentence is likely to match a longer rule.
    MAX_SYMBOLS = 99


cdef inline bint _is_too_long(Span span, const Span* holes, int n_holes) noexcept nogil:
    cdef int i, n_source = source_width(span), n_target = target_width(span)
    for i in range(n_holes):
        n_source -= source_width(holes[i]) - 1
        n_target -= target_width(holes[i]) - 1
    return max(n_source, n_target) > MAX_SYMBOLS


def count_sample(Derivations derivations not None, FragmentReader reader not None, int max_scope):
    """Counts the rule of every cut node once, unless its scope is above `max_scope`."""
    cdef vector[Span] hole_spans = vector[Span](derivations.max_holes)
    cdef Span* holes = hole_spans.data()
    cdef int32_t sentence, node
    cdef int n_holes
    cdef Span span
    with nogil:
        for sentence in range(derivations.n_sentences):
            reader.load(sentence)
            for node in range(derivations.roots[sentence], derivations.roots[sentence + 1]):
                if derivations.nodes[node].cut:
                    span = derivations.nodes[node].span
                    n_holes = list_holes(&derivations.nodes[node], holes)
                    if not (scope(span, holes, n_holes) > max_scope
                            or _is_too_long(span, holes, n_holes)):
                        reader.count(span, holes, n_holes, 1)
        reader.flush()
