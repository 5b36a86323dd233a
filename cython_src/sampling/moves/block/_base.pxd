cimport cython

from scfg_sampler.base._random cimport bitgen_t
from scfg_sampler.sampling.models._model cimport Model
from scfg_sampler.sampling.moves.block._forest cimport MAX_PHRASES, Choice, BlockForest, Phrase

cdef enum:
    N_LINES = 3
    N_POWERS = 32


# The stand-in scale · ratio^ℓ for the weight of a new rule.
cdef struct Line:
    double scale
    double ratio
    double[N_POWERS] powers


# Sums of ratio^ℓ over pieces of fragments, times the inside weights of their holes. The indices say
# whether the source symbol before the piece, and its own last, are open: a nonterminal or an edge.
# Scope counts the open pairs, so the matrix of two pieces in a row is the product of theirs.
cdef struct Transfer:
    double[2][2] at


@cython.final
cdef class BaseChart:
    cdef BlockForest forest
    cdef Line[N_LINES] lines
    cdef double word_weight  # a new rule's log weight for each unit of log_unigram, at β = 1
    # Of a phrase as a piece of a fragment above it, cut or not, for each line.
    cdef Transfer[MAX_PHRASES][N_LINES] pieces
    cdef double[MAX_PHRASES] inside
    # The line of the fragments rooted at a phrase, and their sums by whether they end open.
    cdef int[MAX_PHRASES] line_of
    cdef double[MAX_PHRASES][2] ends

    # Fits the lines to the model as it stands.
    cdef void fit(self, Model model) noexcept nogil
    # The weight of all fragments at a phrase, as new rules. Its tails must be closed.
    cdef double open(self, int phrase) noexcept nogil
    cdef void close(self, int phrase, double inside) noexcept nogil
    # Draws a fragment at `phrase` by its share of what `open` returned.
    cdef void draw(self, int phrase, Choice* choices, bitgen_t* rng) noexcept nogil

    cdef double _forward(self, const Phrase* phrase, int edge, int line, int before, int last,
                         double* sums) noexcept nogil
    cdef void _draw_piece(self, int phrase, int line, int before, int last, double total,
                          Choice* choices, bitgen_t* rng) noexcept nogil


cdef inline double power(const Line* line, int length) noexcept nogil:
    return line.powers[length] if length < N_POWERS else line.ratio ** length


# Of a new rule, less its words.
cdef inline double weight_on(const Line* line, int length) noexcept nogil:
    return line.scale * power(line, length)
