"""Rest costs (after Heafield, Koehn and Lavie 2012), which let phrases be ranked out of context."""

cimport cython

from scfg_sampler.translation.lm._language_model cimport LanguageModel, LmState, Ngram


@cython.final
cdef class RestCosts:
    def __init__(self, LanguageModel lm not None, const float[::1] by_first_word not None,
                 double by_open_word):
        if by_first_word.shape[0] != <Py_ssize_t>lm.first_slot - 1:
            raise ValueError("each word of the language model needs a rest cost")
        self.lm, self.by_first_word, self.by_open_word = lm, by_first_word, by_open_word

    cdef double of(self, LmState phrase) noexcept nogil:
        cdef const Ngram* first = self.lm.ngrams + (phrase.left >> 1)
        cdef int n_open = first.length
        if not n_open:
            return 0
        while first.length > 1:
            first = self.lm.ngrams + first.context
        return self.by_first_word[first.word] + self.by_open_word * (n_open - 1)
