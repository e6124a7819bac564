# Writers for what lies on a grid.

@cython.final
cdef class CellSetWriter(Writer):
    cdef int plane

    def __cinit__(self, int plane):
        self.plane = plane

    cdef int write(self, value, Buffer buffer) except -1:
        return buffer.paint(self.plane, value)


@cython.final
cdef class CellWriter(Writer):
    cdef dict planes
    cdef int left, top, width, height
    cdef str name

    def __cinit__(self, dict planes not None, grid, str name):
        self.planes, self.name = planes, name
        self.left, self.top = grid.origin
        self.width, self.height = grid.width, grid.height

    cdef int write(self, value, Buffer buffer) except -1:
        x, y, plane = value[0] - self.left, value[1] - self.top, self.planes.get(tuple(value[2:]))
        if plane is None or not (0 <= x < self.width and 0 <= y < self.height):
            raise RulesError(f"{self.name} is {quoted(value)}, which is not on its board")
        return buffer.mark(plane, x, y)


@cython.final
cdef class BoardFieldWriter(Writer):
    cdef object field
    cdef int plane, left, top

    def __cinit__(self, field, int plane, origin):
        self.field, self.plane = field, plane
        self.left, self.top = origin

    cdef int write(self, holder, Buffer buffer) except -1:
        x, y = self.field.value(holder)
        x, y = x - self.left, y - self.top
        if 0 <= x < buffer.width and 0 <= y < buffer.height:
            buffer.mark(self.plane, x, y)
        return 0


@cython.final
cdef class CellListWriter(Writer):
    cdef object marks, grid

    def __cinit__(self, marks, grid):
        self.marks, self.grid = marks, grid

    cdef int write(self, value, Buffer buffer) except -1:
        return 0 if buffer.loose is not None else mark_cells(buffer, self.grid, self.marks(value))


cdef int mark_cells(Buffer buffer, grid, marks) except -1:
    cdef dict slots = {}
    for cell, planes in marks:
        for plane in planes:
            if cell not in slots:
                slots[cell] = buffer.slot_of(plane, grid, cell)
            if (slot := slots[cell]) is not None:
                buffer.mark(plane, slot[0], slot[1])
    return 0


@cython.final
cdef class CellMapWriter(Writer):
    cdef int occupied
    cdef object planes_of

    def __cinit__(self, int occupied, planes_of):
        self.occupied, self.planes_of = occupied, planes_of

    cdef int write(self, value, Buffer buffer) except -1:
        if type(value.cells) is ENDLESS_SET:
            buffer.paint(self.occupied, value.cells)
            marks = zip(value.cells, map(self.planes_of, value.values))
            return 0 if buffer.loose is not None else mark_cells(buffer, value.grid, marks)
        cdef AnySet cells = <AnySet?>value.cells
        cdef const Extent* grid = &cells.grid.layout
        cdef int bit = -1
        buffer.paint(self.occupied, cells)
        for held in value.values:
            bit = next_bit(cells.bits, grid.words, bit + 1)
            for plane in self.planes_of(held):
                buffer.mark(plane, bit % grid.width, bit // grid.width)
        return 0
