# Grid. Part of _cells.pyx, since grids and cell sets each make the other.

cdef enum:
    MAX_PARSED = 64

# Parsed grids by outline, so that the sets of a loaded save share one.
cdef dict PARSED = {}


@cython.final
@cython.no_gc
cdef class Grid:
    """A board of up to 64 x 64 square cells, perhaps with an irregular outline."""

    # A grid holds no CellSet: they point to it, and neither is garbage collected.

    def __cinit__(self, width, height, outline=None):
        cdef Py_ssize_t w = whole(width, "width"), h = whole(height, "height")
        if not (1 <= w <= MAX_SIDE and 1 <= h <= MAX_SIDE):
            raise GridError(
                f"a grid is from 1 x 1 to {MAX_SIDE} x {MAX_SIDE} cells, "
                f"not {brief(width)} x {brief(height)}"
            )
        cdef Layout* grid = &self.layout
        grid.width, grid.height = w, h
        grid.words = (w * h + 63) // 64
        grid.stride = (grid.words + BLOCK - 1) // BLOCK * BLOCK
        grid.room = <word*>PyMem_Calloc((w + 2) * grid.stride, sizeof(word))
        if not grid.room:
            raise MemoryError
        cdef int x, y
        cdef word* room
        for x in range(w):
            room = grid.room + (w - 1 - x) * grid.stride
            memcpy(room, room + grid.stride, grid.stride * sizeof(word))
            for y in range(h):
                put(room, y * w + x)
        grid.inside = grid.room
        cdef word* chosen = grid.room + (w + 1) * grid.stride
        if outline is not None:
            self.add(chosen, outline)
            grid.inside = chosen

    def __dealloc__(self):
        PyMem_Free(self.layout.room)

    @staticmethod
    def parse(rows):
        """The grid that a picture shows: "~" is outside, and anything else is a cell."""
        return _parse_grid(rows)

    cdef int locate(self, x, y) except -1:
        cdef Py_ssize_t column = whole(x, "x"), row = whole(y, "y")
        if not (0 <= column < self.layout.width and 0 <= row < self.layout.height):
            raise GridError(
                f"({brief(x)}, {brief(y)}) is outside the {self.width} x {self.height} grid"
            )
        cdef int i = row * self.layout.width + column
        if not has(self.layout.inside, i):
            raise GridError(f"({column}, {row}) is outside the grid's outline")
        return i

    cdef int add(self, word* bits, cells) except -1:
        for cell in cells if type(cells) in (list, tuple) else each(cells, "cells"):
            try:
                x, y = cell
            except (TypeError, ValueError):
                raise GridError(f"a cell is a pair (x, y), not {brief(cell)}") from None
            put(bits, self.locate(x, y))
        return 0

    @property
    def width(self):
        """The number of columns."""
        return self.layout.width

    @property
    def height(self):
        """The number of rows."""
        return self.layout.height

    @property
    def all(self):
        """Every cell within the outline."""
        return copy_set(self, self.layout.inside)

    @property
    def empty(self):
        """The set of no cells."""
        return new_set(self)

    @property
    def edge(self):
        """The cells with a side on the outside or the border."""
        return self.all.edge()

    def cells(self, cells, /):
        """The set of these cells, which must all be within the outline."""
        cdef CellSet out = new_set(self)
        self.add(out.bits, cells)
        return out

    def cell(self, x, y):
        """The set of one cell, which must be within the outline."""
        cdef CellSet out = new_set(self)
        put(out.bits, self.locate(x, y))
        return out

    def row(self, y):
        """The cells of one row."""
        cdef Py_ssize_t i = whole(y, "y")
        if not 0 <= i < self.layout.height:
            raise GridError(f"row {brief(y)} is outside the {self.width} x {self.height} grid")
        return stripe(self, i * self.layout.width, 1, self.layout.width)

    def column(self, x):
        """The cells of one column."""
        cdef Py_ssize_t i = whole(x, "x")
        if not 0 <= i < self.layout.width:
            raise GridError(f"column {brief(x)} is outside the {self.width} x {self.height} grid")
        return stripe(self, i, self.layout.width, self.layout.height)

    def where(self, rows, chars):
        """The cells whose character in a picture of this grid is one of `chars`."""
        rows = read_rows(rows, "a picture")
        if (len(rows[0]), len(rows)) != (self.width, self.height):
            raise GridError(
                f"the picture is {len(rows[0])} x {len(rows)}, "
                f"but the grid is {self.width} x {self.height}"
            )
        wanted = tuple(each(chars, "chars"))
        cdef str text = "".join(rows)
        cdef CellSet out = new_set(self)
        cdef int i
        for i in range(self.layout.width * self.layout.height):
            if has(self.layout.inside, i) and text[i] in wanted:
                put(out.bits, i)
        return out

    def __eq__(self, other):
        return same_grid(self, <Grid>other) if type(other) is Grid else NotImplemented

    def __hash__(self):
        return hash(self.all)

    def __repr__(self):
        if len(self.all) == self.width * self.height:
            return f"Grid({self.width}, {self.height})"
        return f"Grid.parse({'/'.join(self.empty.rows)!r})"

    def __str__(self):
        return str(self.empty)

    def __reduce__(self):
        return _parse_grid, (self.empty.rows,)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


cdef CellSet stripe(Grid grid, int start, int step, int length):
    cdef CellSet out = new_set(grid)
    cdef int i
    for i in range(length):
        if has(grid.layout.inside, start + i * step):
            put(out.bits, start + i * step)
    return out


def _parse_grid(picture):
    return grid_from(read_rows(picture, "a grid"))


cdef Grid grid_from(tuple rows):
    cdef str text = "".join(rows)
    cdef Py_ssize_t i, width = len(rows[0])
    key = (width, bytes([mark != "~" for mark in text]))
    grid = PARSED.get(key)
    if grid is None:
        outline = [(i % width, i // width) for i in range(len(text)) if text[i] != "~"]
        grid = Grid(width, len(rows), outline)
        if len(PARSED) >= MAX_PARSED:
            PARSED.clear()
        PARSED[key] = grid
    return grid
