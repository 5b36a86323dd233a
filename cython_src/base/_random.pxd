# Draws from a NumPy bit generator, without the GIL.

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint64_t

from scfg_sampler.base._machine cimport uint128_t


cdef extern from "numpy/random/bitgen.h":
    ctypedef struct bitgen_t:
        void* state
        uint64_t (*next_uint64)(void* state) noexcept nogil
        double (*next_double)(void* state) noexcept nogil


# The caller keeps bit_generator alive and does not share it between threads.
cdef inline bitgen_t* unwrap(object bit_generator) except NULL:
    return <bitgen_t*>PyCapsule_GetPointer(bit_generator.capsule, "BitGenerator")


cdef inline uint64_t random_bits(bitgen_t* rng) noexcept nogil:
    return rng.next_uint64(rng.state)


# Uniform on [0, 1).
cdef inline double uniform(bitgen_t* rng) noexcept nogil:
    return rng.next_double(rng.state)


# Uniform on 0 … n − 1, to within n / 2^64.
cdef inline uint64_t below(bitgen_t* rng, uint64_t n) noexcept nogil:
    return <uint64_t>((<uint128_t>random_bits(rng) * n) >> 64)
