cimport cython

from ._bits cimport Layout, word
from ._cells cimport CellSet, Grid

cdef enum:
    MAX_FORMS = 8

cdef struct Offset:
    unsigned char x
    unsigned char y

# One orientation of a shape. Its cells are in row-major order.
cdef struct Form:
    int width
    int height
    int size
    Offset* cells


@cython.final
@cython.no_gc
cdef class Placement:
    cdef readonly object shape  # owns form
    cdef readonly int x, y, orientation
    cdef Grid grid
    cdef const Form* form


@cython.final
@cython.no_gc
cdef class Placements:
    cdef readonly object shape  # owns forms
    cdef Grid grid
    cdef object free, touching  # for pickling
    cdef const Form* forms
    cdef int orientations
    cdef int total
    cdef int counts[MAX_FORMS]
    cdef word* anchors  # a board of top-left corners per orientation
    cdef Placement make(self, int orientation, int anchor)
    cdef int position(self, spot) except -2


cdef Placement new_placement(shape, const Form* forms, Grid grid, int x, int y, int orientation)
cdef Placements find_all(shape, const Form* forms, int orientations, free, touching)
cdef bint find_any(const Form* forms, int orientations, free, touching) except -1
cdef CellSet cells_at(const Form* form, Grid grid, int x, int y)


cdef inline bint in_bounds(
    const Form* form, const Layout* grid, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    return 0 <= x <= grid.width - form.width and 0 <= y <= grid.height - form.height
