# Where one observation is being written.

cdef bytes packed(numbers):
    return array("i", numbers).tobytes()


@cython.final
cdef class Buffer:
    cdef int make_tallies(self, int zones, int items) except -1:
        self.tallies = bytearray(2 * (zones + items) * sizeof(int))
        self.unseen = <int*><char*>self.tallies
        self.filled = self.unseen + zones
        self.placed = self.filled + zones
        self.noted = self.placed + items
        return 0

    cdef int stray(self, int at, double value) except -1:
        self.loose[at] = self.loose.get(at, 0) + value
        return 0

    cdef int refuse_cell(self, int plane, x, y) except -1:
        raise RulesError(
            f"{self.layout.game.name}: {self.layout.allotted_planes[plane]} has the cell {x},{y}, "
            f"but the grids at set-up fit {self.width} x {self.height}: "
            "mark a set of cells with On(the largest grid), or give planes() one of that size"
        )

    cdef int mark(self, int plane, Py_ssize_t x, Py_ssize_t y) except -1:
        """Set one cell, counted from the plane's corner."""
        if self.plane_where[plane] < 0:
            return 0
        if not (0 <= x < self.width and 0 <= y < self.height):
            self.refuse_cell(plane, x, y)
        cdef Py_ssize_t at = (<Py_ssize_t>self.plane_where[plane] * self.height + y) * self.width
        if self.cell_size == 1:
            self.planes[at + x] = 1
        else:
            (<float*>self.planes)[at + x] = 1
        return 0

    cdef int look_at(self, state) except -1:
        self.state, self.viewports = state, {}
        return 0

    cdef object slot_of(self, int plane, grid, cell):
        """Where on a plane a cell lies, or None if it has no place there."""
        if type(grid) is not ENDLESS_GRID:
            left, top = grid.origin
            return cell[0] - left, cell[1] - top
        if self.state is None:
            raise RulesError(
                f"{self.layout.game.name}: {self.layout.allotted_planes[plane]} lies on an "
                "EndlessGrid that nothing names at set-up: mark its field with On(that grid)"
            )
        viewport = self.viewports.get(grid)
        if viewport is None:
            viewport = self.layout.game._engine.schema.viewports.of(self.state, grid)
            self.viewports[grid] = viewport
        slot = viewport.slot(cell)
        if slot is None:
            self.dropped.add(f"far({self.layout.allotted_planes[plane]})")
        return slot

    cdef int paint(self, int plane, cells) except -1:
        cdef Py_ssize_t size = self.height * self.width * self.cell_size
        if self.plane_where[plane] < 0:
            return 0
        return self.paint_on(self.planes + self.plane_where[plane] * size, plane, cells)

    cdef int paint_on(self, char* out, int plane, cells) except -1:
        cdef int i, at, x, y
        if type(cells) is ENDLESS_SET:
            for slot in filter(None, [self.slot_of(plane, cells.grid, cell) for cell in cells]):
                x, y = slot
                if x >= self.width or y >= self.height:
                    self.refuse_cell(plane, x, y)
                if self.cell_size == 1:
                    out[y * self.width + x] = 1
                else:
                    (<float*>out)[y * self.width + x] = 1
            return 0
        if not is_set(cells) or (<AnySet>cells).grid is None:
            if not cells:
                return 0
            name = self.layout.allotted_planes[plane]
            raise RulesError(f"{name} must be a set of cells, not {quoted(cells)}")
        cdef const Extent* grid = &(<AnySet>cells).grid.layout
        cdef bint alike = grid.width == self.width and grid.height <= self.height
        cdef word rest
        for i in range(grid.words):
            rest = (<AnySet>cells).bits[i]
            while rest:
                at = 64 * i + lowest(rest)
                rest &= rest - 1
                if not alike:
                    x, y = at % grid.width, at // grid.width
                    if x >= self.width or y >= self.height:
                        self.refuse_cell(plane, x + grid.left, y + grid.top)
                    at = y * self.width + x
                if self.cell_size == 1:
                    out[at] = 1
                else:
                    (<float*>out)[at] = 1
        return 0
