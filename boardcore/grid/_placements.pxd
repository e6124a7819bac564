cimport cython

from ._bits cimport Extent, word
from ._cells cimport AnyGrid, AnySet

cdef enum:
    MAX_FORMS = 12

cdef struct Offset:
    unsigned char x
    unsigned char y

# One orientation of a shape. Its cells are in row-major order.
cdef struct Footprint:
    int width
    int height
    int size
    bint hex
    Offset* cells


@cython.final
@cython.no_gc
cdef class Placement:
    cdef readonly object shape  # owns form
    cdef readonly int x, y, orientation
    cdef readonly AnyGrid grid
    cdef const Footprint* form


@cython.final
@cython.no_gc
cdef class Placements:
    cdef readonly object shape  # owns forms
    cdef readonly AnyGrid grid
    cdef object free, touching  # for pickling
    cdef const Footprint* forms
    cdef int orientations
    cdef int total
    cdef int counts[MAX_FORMS]
    cdef word* anchors  # a board of top-left corners per orientation
    cdef Placement make(self, int orientation, int anchor)
    cdef int position(self, spot) except -2


cdef Placement new_placement(
    shape, const Footprint* forms, AnyGrid grid, int anchor, int orientation
)
cdef int refuse_board(const Footprint* form) except -1
cdef Placements find_all(shape, const Footprint* forms, int orientations, free, touching)
cdef bint find_any(const Footprint* forms, int orientations, free, touching) except -1
cdef AnySet cells_at(const Footprint* form, AnyGrid grid, int x, int y)


cdef inline bint in_bounds(
    const Footprint* form, const Extent* grid, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    return (
        grid.left <= x <= grid.left + grid.width - form.width
        and grid.top <= y <= grid.top + grid.height - form.height
    )


cdef inline int check_board(const Footprint* form, AnyGrid grid) except -1:
    return 0 if form.hex == grid.layout.hex else refuse_board(form)
