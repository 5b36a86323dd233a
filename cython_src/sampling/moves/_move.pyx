"""Moves, and the sweep that makes them at every node."""

from cpython.ref cimport PyObject
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._random cimport unwrap
from scfg_sampler.forest._decomposition cimport NONE
from scfg_sampler.sampling._state cimport State


cdef class Move:
    """A transition of `state`, made at one node."""

    uses_root_index = False

    def __init__(self, State state not None):
        self.state = state

    cdef int apply(self, int32_t node) except -1 nogil:
        return 0


def sweep(State state not None, tuple moves not None, bit_generator, int32_t first, int32_t last):
    """In each sentence from `first` up to `last`, makes each move in turn at all nodes."""
    cdef vector[PyObject*] pointers
    cdef Move move
    for move in moves:
        pointers.push_back(<PyObject*>move)
    cdef int32_t sentence, node
    cdef size_t i
    state.rng = unwrap(bit_generator)
    with nogil:
        for sentence in range(max(first, 0), min(last, state.derivations.n_sentences)):
            state.enter(sentence)
            for i in range(pointers.size()):
                node = state.derivations.roots[sentence]
                while node != NONE:
                    (<Move>pointers[i]).apply(node)
                    node = state.derivations.next_node(node)
