"""Ending a search early."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals


@cython.final
cdef class Watch:
    cdef int look(self) except -1:
        self.n_steps = 0
        PyErr_CheckSignals()  # does nothing outside the main thread, hence `poll`
        self.poll()
        return 0
