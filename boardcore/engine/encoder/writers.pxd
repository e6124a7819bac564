cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from libc.stdint cimport uint32_t


@cython.final
cdef class Buffer:
    cdef float* numbers
    cdef char* planes
    cdef const int* where  # for each entry that was allotted, its place in `numbers`, or -1
    cdef const int* plane_where
    cdef int height, width
    cdef int cell_size  # the bytes of one cell of a plane: 1, or 4 for a float
    cdef const uint32_t* sight  # NULL for a view, whose zones are masked already
    cdef int viewer
    cdef object layout
    cdef set dropped
    cdef dict kept  # for each `CachedWriter`, the last value that it wrote and the entries of that
    cdef dict loose  # if set, it takes the entries that have no place
    cdef object state  # the one being written, if the game has an endless grid
    cdef dict viewports  # of that state, by grid

    # What the zones' writers count as they go, for the memory's writers to finish from.
    cdef bytearray tallies  # which holds the four below
    cdef int* unseen  # by zone: its size, if the viewer does not see it
    cdef int* filled  # by zone: how many of those items the viewer knows
    cdef int* placed  # by item of any pool: the copies in sight
    cdef int* noted  # by item of any pool: how many notes the viewer has of it

    cdef int make_tallies(self, int zones, int items) except -1
    cdef int stray(self, int at, double value) except -1
    cdef int mark(self, int plane, Py_ssize_t x, Py_ssize_t y) except -1
    cdef int look_at(self, state) except -1
    cdef object slot_of(self, int plane, grid, cell)
    cdef int paint(self, int plane, cells) except -1
    cdef int paint_on(self, char* out, int plane, cells) except -1
    cdef int refuse_cell(self, int plane, x, y) except -1

    cdef inline int add(self, int at, double value) except -1:
        if self.where[at] < 0:
            return 0 if self.loose is None else self.stray(at, value)
        self.numbers[self.where[at]] = <float>(self.numbers[self.where[at]] + value)
        return 0

    cdef inline int put(self, int at, double value) except -1:
        if self.where[at] < 0:
            return 0 if self.loose is None else self.stray(at, value)
        self.numbers[self.where[at]] = <float>value
        return 0

    cdef inline int room(self, int zone) noexcept:
        return self.unseen[zone] - self.filled[zone]

    cdef inline bint hides(self, int zone) noexcept:
        return self.sight != NULL and not self.sight[zone] >> self.viewer & 1


cdef class Writer:
    cdef int write(self, value, Buffer buffer) except -1


cdef bytes packed(numbers)


cdef inline const int* ints(bytes table) noexcept:
    return <const int*>PyBytes_AS_STRING(table)
