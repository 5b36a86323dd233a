# What the core needs of the compiler (GCC or Clang) and the system beyond standard C++.

cdef extern from * nogil:
    ctypedef unsigned long long uint128_t "__uint128_t"
    void prefetch "__builtin_prefetch"(const void* address)


# Zeroed, page-aligned memory that takes up room only once it is touched. It asks for huge pages,
# because the large tables are read at random and would miss the TLB on every access.
cdef void* allocate(size_t n_bytes) except NULL nogil
cdef void release(void* memory, size_t n_bytes) noexcept nogil
