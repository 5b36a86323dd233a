"""Which rule each cut node of a state uses."""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._sequences cimport copy_array
from scfg_sampler.forest._span cimport Span
from scfg_sampler.grammar._rule_counts cimport FragmentReader, RuleCounts
from scfg_sampler.sampling._derivations cimport Derivations
from scfg_sampler.sampling._node cimport Node, list_holes

import numpy as np


cdef int _note_batch(FragmentReader reader, size_t n_uses, vector[int32_t]& uses) except -1 nogil:
    # Just after a flush, `new_entries` has the sides of the uses that were waiting for it.
    cdef size_t i, first = uses.size() // 3 - n_uses
    for i in range(n_uses):
        uses[3 * (first + i) + 1] = reader.new_entries[i].source
        uses[3 * (first + i) + 2] = reader.new_entries[i].target
    return 0


def list_uses(Derivations derivations not None, corpus):
    """A table of the rules in use; and for each use, its sentence and its two sides there."""
    cdef RuleCounts counts = RuleCounts()
    cdef FragmentReader reader = FragmentReader(corpus, counts)
    derivations.check_fit(reader.source, reader.target)
    cdef vector[Span] holes = vector[Span](derivations.max_holes)
    cdef vector[int32_t] uses
    cdef size_t n_waiting = 0
    cdef int32_t sentence, i
    cdef Node* node
    with nogil:
        for sentence in range(derivations.n_sentences):
            reader.load(sentence)
            for i in range(derivations.roots[sentence], derivations.roots[sentence + 1]):
                node = &derivations.nodes[i]
                if node.cut:
                    uses.resize(uses.size() + 3, sentence)
                    reader.count(node.span, holes.data(), list_holes(node, holes.data()), 1)
                    n_waiting += 1
                    if reader.new_weights.empty():
                        _note_batch(reader, n_waiting, uses)
                        n_waiting = 0
        reader.flush()
        _note_batch(reader, n_waiting, uses)
    return counts.drain(), copy_array(uses.data(), uses.size(), np.int32).reshape(-1, 3)
