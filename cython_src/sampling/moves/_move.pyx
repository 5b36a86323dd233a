"""Moves, and the sweep that makes them at every node."""

from cpython.ref cimport PyObject
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from scfg_sampler.base._random cimport unwrap
from scfg_sampler.sampling._node cimport Node, next_node
from scfg_sampler.sampling._state cimport State

from scfg_sampler.sampling.subclasses import require_compiled


cdef class Move:
    """A transition of `state`, made at one node."""

    uses_root_index = False

    def __cinit__(self):
        require_compiled(type(self), "moves")

    def __init__(self, State state not None):
        self.state = state

    cdef int begin_sweep(self) except -1 nogil:
        return 0

    cdef int apply(self, Node* node) except -1 nogil:
        return 0


def sweep(State state not None, tuple moves not None, bit_generator, int32_t first, int32_t last):
    """Makes the moves at each node, top-down, of the sentences from `first` up to `last`."""
    cdef vector[PyObject*] pointers
    cdef Move move
    for move in moves:
        if move is None or move.state is not state:
            raise ValueError("a sweep needs moves that were made for its own state")
        pointers.push_back(<PyObject*>move)
    cdef int32_t sentence
    cdef Node* node
    cdef size_t i
    state.rng = unwrap(bit_generator)
    with nogil:
        if first <= 0:
            for i in range(pointers.size()):
                (<Move>pointers[i]).begin_sweep()
        for sentence in range(max(first, 0), min(last, state.derivations.n_sentences)):
            state.enter(sentence)
            node = &state.nodes[state.derivations.roots[sentence]]
            while node != NULL:
                for i in range(pointers.size()):
                    (<Move>pointers[i]).apply(node)
                node = next_node(node)
