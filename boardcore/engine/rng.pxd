cimport cython
from libc.stdint cimport uint64_t


@cython.final
@cython.no_gc
cdef class Rng:
    cdef uint64_t words[4]
    cdef bint used  # whether a rule has drawn from it since its table last looked
    cdef bint watched  # whether it has a table
    cdef list stirred  # if so, the lists that it has shuffled since then
    cdef public object _script  # if set, it answers every draw of the rules; a copy has none

    cdef uint64_t next(self) noexcept
    cdef uint64_t below(self, uint64_t bound) noexcept
    cdef Rng copy(self)
    cpdef shuffle(self, list items)
