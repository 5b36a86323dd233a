"""Memory for large tables."""

from libcpp.vector cimport vector
from posix.mman cimport (
    MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, madvise, mmap, munmap,
)

cdef extern from *:
    """
    #include <sys/mman.h>
    #ifndef MADV_HUGEPAGE
    #define MADV_HUGEPAGE MADV_NORMAL
    #endif
    """
    const int MADV_HUGEPAGE


cdef void* allocate(size_t n_bytes) except NULL nogil:
    cdef void* memory = mmap(NULL, n_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
    if memory == MAP_FAILED:
        with gil:
            raise MemoryError(f"cannot allocate {n_bytes:,} bytes")
    madvise(memory, n_bytes, MADV_HUGEPAGE)
    return memory


cdef void release(void* memory, size_t n_bytes) noexcept nogil:
    if memory != NULL:
        munmap(memory, n_bytes)


def prepare_thread():
    """Lets this thread raise MemoryError from the core, where it would otherwise abort.

    C++ allocates a thread's record of exceptions at its first throw, so that must come early.
    """
    cdef vector[char] empty
    try:
        empty.at(0)
    except IndexError:
        pass
