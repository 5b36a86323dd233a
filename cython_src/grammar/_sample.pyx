"""Reads the rules off a state of the chain."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from scfg_sampler.forest._span cimport (
    Span, order_by_target, scope, source_width, target_width,
)
from scfg_sampler.grammar._alignment cimport Alignment, slack_after, slack_before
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


cdef inline uint64_t _mix(uint64_t bits) noexcept nogil:
    # SplitMix64 (Steele, Lea and Flood 2014).
    bits += 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


@cython.final
cdef class _Loosener:
    """Widens a fragment, and its holes, over the unaligned words beside them."""

    cdef Alignment alignment
    cdef vector[uint32_t] order
    # Draws are hashes of the sentence and the span, so they do not depend on the ranks' shares.
    cdef uint64_t bits
    cdef bint has_moved

    def __init__(self, Alignment alignment, int max_holes):
        self.alignment = alignment
        self.order.resize(max_holes)

    cdef inline int _draw(self, int slack) noexcept nogil:
        # An edge that can move stays by a fair coin, or else moves by any amount alike.
        if slack == 0:
            return 0
        self.bits = _mix(self.bits)
        if self.bits >> 63:
            return 0
        self.has_moved = True
        return 1 + <uint32_t>self.bits % slack

    cdef bint loosen(self, uint64_t key, Span* span, Span* holes, int n_holes) noexcept nogil:
        """Returns whether any edge has moved."""
        cdef const vector[int]* links = &self.alignment.source_links
        cdef int i, limit = span.source_start
        cdef Span* hole
        self.bits, self.has_moved = key ^ (<uint64_t>span.source_start << 16 | span.source_end), 0
        for i in range(n_holes):
            hole = &holes[i]
            hole.source_start -= self._draw(slack_before(links[0], hole.source_start, limit))
            hole.source_end += self._draw(slack_after(links[0], hole.source_end, span.source_end))
            limit = hole.source_end
        span.source_start -= self._draw(slack_before(links[0], span.source_start, 0))
        span.source_end += self._draw(
            slack_after(links[0], span.source_end, self.alignment.n_source))

        links, limit = &self.alignment.target_links, span.target_start
        order_by_target(holes, n_holes, self.order.data())
        for i in range(n_holes):
            hole = &holes[self.order[i]]
            hole.target_start -= self._draw(slack_before(links[0], hole.target_start, limit))
            hole.target_end += self._draw(slack_after(links[0], hole.target_end, span.target_end))
            limit = hole.target_end
        span.target_start -= self._draw(slack_before(links[0], span.target_start, 0))
        span.target_end += self._draw(
            slack_after(links[0], span.target_end, self.alignment.n_target))
        return self.has_moved


def count_sample(Derivations derivations not None, FragmentReader reader not None,
                 int max_scope, loose_seed):
    """Counts the rule of every cut node once, unless its scope is above `max_scope`.

    Given a `loose_seed`, it draws a loose form of each, which takes half of the count.
    """
    derivations.check_fit(reader.source, reader.target)
    cdef vector[Span] hole_spans = vector[Span](2 * derivations.max_holes)
    cdef Span* holes = hole_spans.data()
    cdef Span* loose_holes = holes + derivations.max_holes
    cdef _Loosener loosener = _Loosener(reader.alignment, derivations.max_holes)
    cdef bint loosens = loose_seed is not None
    cdef uint64_t key, sample_key = _mix(loose_seed or 0)
    cdef int32_t sentence, node
    cdef int i, n_holes
    cdef double weight
    cdef Span span, loose
    with nogil:
        for sentence in range(derivations.n_sentences):
            reader.load(sentence)
            key = sample_key
            for i in range(reader.source.size(sentence)):
                key = _mix(key + reader.source.row(sentence)[i])
            for node in range(derivations.roots[sentence], derivations.roots[sentence + 1]):
                if not derivations.nodes[node].cut:
                    continue
                loose = span = derivations.nodes[node].span
                n_holes, weight = list_holes(&derivations.nodes[node], holes), 1
                for i in range(n_holes):
                    loose_holes[i] = holes[i]
                if loosens and loosener.loosen(key, &loose, loose_holes, n_holes):
                    weight = 0.5
                    _count(reader, loose, loose_holes, n_holes, weight, max_scope)
                _count(reader, span, holes, n_holes, weight, max_scope)
        reader.flush()


cdef inline int _count(FragmentReader reader, Span span, const Span* holes, int n_holes,
                       double weight, int max_scope) except -1 nogil:
    if scope(span, holes, n_holes) > max_scope or _is_too_long(span, holes, n_holes):
        return 0
    return reader.count(span, holes, n_holes, weight)
