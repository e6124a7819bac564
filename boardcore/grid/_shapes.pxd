cimport cython

from ._placements cimport MAX_FORMS, Form, Offset


@cython.final
@cython.no_gc
cdef class Polyomino:
    cdef readonly str text
    cdef readonly tuple orientations
    cdef frozenset key
    cdef bint rotate, flip
    cdef int count
    cdef Form forms[MAX_FORMS]
    cdef Offset* offsets
    cdef int checked(self, orientation) except -1
