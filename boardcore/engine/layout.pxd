cimport cython
from libc.stdint cimport uint32_t, uint64_t


@cython.final
cdef class Pool:
    cdef readonly str name
    cdef readonly tuple items  # sorted and distinct; an item's place here is its bit
    cdef readonly dict labels
    cdef dict bits
    cdef list hidden
    cdef list zones
    cdef int words
    cdef int* copies
    cdef int rows[64]  # of the hidden zones

    cdef int bit(self, item) except -1


@cython.final
cdef class Zone:
    cdef readonly str name
    cdef readonly Pool pool
    cdef readonly tuple path
    cdef readonly tuple among
    cdef readonly bint single
    cdef readonly object owner
    cdef readonly uint32_t seen  # who sees it, as declared
    cdef int number
    cdef int row  # where its possible items lie in a viewer's words; -1 if it has none
    cdef bint choosy
    cdef uint64_t* allowed

    cdef object value(self, state)
    cdef list read(self, state)
    cdef int write(self, state, value) except -1
    cdef int store(self, state, list items) except -1


@cython.final
cdef class Layout:
    cdef readonly tuple zones
    cdef readonly dict pools
    cdef readonly int players
    cdef dict by_field
    cdef list holders
    cdef uint32_t everyone
    cdef Py_ssize_t viewer_words
    cdef Py_ssize_t sight_words

    cpdef check_shape(self, state)
    cpdef Zone named(self, str field, seat)
