cimport cython

cdef enum:
    # A step is a microsecond at most, so the search looks up several times a second.
    STEPS_PER_LOOK = 1 << 17


# Lets Ctrl-C, or another thread, end a search that runs without the GIL.
@cython.final
cdef class Watch:
    cdef object poll  # a callable that raises if the search is to end
    cdef int n_steps

    cdef int look(self) except -1

    # Every loop of the search whose length the input can stretch calls this.
    cdef inline int tick(self) except -1 nogil:
        self.n_steps += 1
        if self.n_steps == STEPS_PER_LOOK:
            with gil:
                self.look()
        return 0
