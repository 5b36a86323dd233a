cimport cython

from scfg_sampler.translation.lm._language_model cimport LanguageModel, LmState


# What the language model is expected to add to a phrase's log probability once words precede it.
# A join takes back the estimate of the phrase on its right, so they cancel in a whole sentence.
@cython.final
cdef class RestCosts:
    cdef LanguageModel lm
    cdef const float[::1] by_first_word
    cdef double by_open_word  # for each later word whose probability may still change

    cdef double of(self, LmState phrase) noexcept nogil
