from libc.stdint cimport int32_t, int64_t

from scfg_sampler.translation.metrics._bleu cimport N_STATS, bleu

# A candidate's statistics are BLEU's, and then chrF's, summed over the orders. Those are 0 for
# text that is judged on its tokens.
cdef enum:
    CHARACTERS = N_STATS
    REFERENCE_CHARACTERS
    CHARACTER_MATCHES
    N_COLUMNS


cdef inline void add_stats(int64_t* totals, const int32_t* stats, int sign) noexcept nogil:
    cdef int i
    for i in range(N_COLUMNS):
        totals[i] += sign * stats[i]


# The lower of precision and recall. It equals chrF at the right length, but where chrF goes on
# rising with the length, this falls.
cdef inline double overlap(double matches, double n_found, double n_wanted) noexcept nogil:
    return matches / max(n_found, n_wanted, 1)


# What tuning raises, from 0 to 1: BLEU, or its mean with the overlap of characters.
cdef inline double objective(const int64_t* totals) noexcept nogil:
    if totals[REFERENCE_CHARACTERS] == 0:
        return bleu(totals)
    return (bleu(totals) + overlap(
        totals[CHARACTER_MATCHES], totals[CHARACTERS], totals[REFERENCE_CHARACTERS])) / 2
