cimport cython
from cpython.mem cimport PyMem_Malloc
from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from libc.string cimport memcmp, memset

from ._bits cimport BLOCK, Extent, word

cdef extern from "Python.h":
    Py_ssize_t clamped "PyNumber_AsSsize_t"(object number, void* no_error) except? -1
    void Py_SET_TYPE(PyObject* instance, PyTypeObject* cls)


@cython.no_gc
cdef class AnyGrid:
    cdef Extent layout
    cdef str kind_name  # interned
    cdef type set_class


@cython.no_gc
cdef class AnySet:
    cdef readonly AnyGrid grid
    cdef word* bits
    cdef word small[BLOCK]
    cdef tuple drawn  # its rows, once they have been asked for
    cdef bint awaits_rows  # while msgspec decodes it


cdef object point(int x, int y)
cdef Py_ssize_t whole(number, str what) except? -1
cdef Py_ssize_t natural(number, str what) except -1
cdef Py_ssize_t sequence_index(index, Py_ssize_t length) except -1
cdef int refuse_set(cells, AnyGrid grid, str what) except -1
cdef int check_set(cells, AnyGrid grid, str what) except -1


cdef inline bint is_set(cells) noexcept:
    return (<PyObject*>cells).ob_type.tp_base == <PyTypeObject*>AnySet


cdef inline object cell_at(const Extent* grid, unsigned int bit):
    cdef unsigned int width = grid.width
    return point(<int>(bit % width) + grid.left, <int>(bit // width) + grid.top)


cdef inline int bit_at(const Extent* grid, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """The bit of a cell within the bounding box, or -1."""
    if grid.left <= x < grid.left + grid.width and grid.top <= y < grid.top + grid.height:
        return (y - grid.top) * grid.width + x - grid.left
    return -1


cdef inline bint same_grid(AnyGrid a, AnyGrid b) noexcept:
    return a is b or (
        a.set_class is b.set_class
        and a.kind_name is b.kind_name
        and a.layout.left == b.layout.left
        and a.layout.top == b.layout.top
        and a.layout.width == b.layout.width
        and a.layout.height == b.layout.height
        and memcmp(a.layout.inside, b.layout.inside, a.layout.words * sizeof(word)) == 0
    )


cdef inline AnySet bare_set(type cls):
    """The public classes add nothing to an AnySet, so one from its list of spares will do."""
    cdef AnySet cells = AnySet.__new__(AnySet)
    Py_INCREF(cls)
    Py_SET_TYPE(<PyObject*>cells, <PyTypeObject*>cls)
    return cells


cdef inline int put_on_grid(AnySet cells, AnyGrid grid) except -1:
    """Give a bare set its grid and its words, which are padded to whole blocks."""
    cdef word* bits
    if grid.layout.words > BLOCK:
        bits = <word*>PyMem_Malloc(grid.layout.stride * sizeof(word))
        if not bits:
            raise MemoryError
        cells.bits = <word*>memset(bits, 0, grid.layout.stride * sizeof(word))
    cells.grid = grid
    return 0


cdef inline AnySet new_set(AnyGrid grid):
    """An empty set, to be filled before anyone sees it."""
    cdef AnySet cells = bare_set(grid.set_class)
    put_on_grid(cells, grid)
    return cells


cdef inline word* bits_of(cells, AnyGrid grid, str what) except NULL:
    """The words of an argument that must be a set on this grid."""
    if not is_set(cells) or (<AnySet>cells).grid is not grid:
        check_set(cells, grid, what)
    return (<AnySet>cells).bits


cdef inline AnyGrid grid_of(cells, str what):
    if not is_set(cells):
        refuse_set(cells, None, what)
    return (<AnySet>cells).grid


cdef inline bint is_whole(number) noexcept:
    return type(number) is int or PyIndex_Check(number)
