cimport cython

from ._placements cimport MAX_FORMS, Footprint, Offset


@cython.no_gc
cdef class AnyShape:
    cdef readonly str text
    cdef readonly tuple orientations
    cdef frozenset key
    cdef bint rotate, flip
    cdef int count
    cdef Footprint forms[MAX_FORMS]
    cdef Offset* offsets
