from libc.math cimport exp, sqrt
from libc.stdint cimport int64_t

# BLEU's sufficient statistics, in sacrebleu's order. A corpus has the sum of its sentences'.
cdef enum:
    ORDER = 4
    LENGTH = 0
    REFERENCE_LENGTH = 1
    MATCHES = 2
    NGRAMS = MATCHES + ORDER
    N_STATS = NGRAMS + ORDER


# From 0 to 1. As in sacrebleu, the k-th order without a match counts 2^-k matches.
cdef inline double bleu(const int64_t* totals) noexcept nogil:
    cdef double matches = 1, ngrams = 1, missing = 1, value
    cdef int n
    if totals[MATCHES] == 0 or totals[NGRAMS + ORDER - 1] == 0:
        return 0
    for n in range(ORDER):
        if totals[MATCHES + n]:
            matches *= totals[MATCHES + n]
        else:
            missing /= 2
            matches *= missing
        ngrams *= totals[NGRAMS + n]
    value = sqrt(sqrt(matches / ngrams))
    if totals[LENGTH] < totals[REFERENCE_LENGTH]:
        value *= exp(1 - <double>totals[REFERENCE_LENGTH] / totals[LENGTH])
    return value
