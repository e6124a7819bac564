# All that a grid does. Part of _cells.pyx, since grids and cell sets each make the other.

cdef tuple SQUARE_SIDES = geometry.SQUARE_SIDES, SQUARE_RAYS = geometry.SQUARE_RAYS
cdef tuple HEX_SIDES = geometry.HEX_SIDES


@cython.no_gc
cdef class AnyGrid:
    """Squares or hexes within a box whose lowest cell is `(left, top)`."""

    # A grid holds no set: sets point to it, and are not garbage collected.

    def __cinit__(self, str kind not None, int left, int top, width, height, outline):
        self.set_class = SET_CLASSES.get(type(self))
        if self.set_class is None:
            raise GridError("a grid is a Grid, a CentredGrid or a HexGrid")
        self.kind_name, self.layout.hex = intern(kind), kind != "square"
        self.layout.left, self.layout.top = left, top
        lay_out(self, width, height, outline)

    def __dealloc__(self):
        PyMem_Free(self.layout.room)

    @property
    def width(self):
        """The number of columns."""
        return self.layout.width

    @property
    def height(self):
        """The number of rows."""
        return self.layout.height

    @property
    def origin(self):
        """The lowest column and the lowest row."""
        return point(self.layout.left, self.layout.top)

    @property
    def kind(self):
        """The shape of a cell: "square", or a hexagon with a "pointy" or a "flat" top."""
        return self.kind_name

    @property
    def sides(self):
        """The numbers of a cell's sides, clockwise from the one towards `(1, 0)`."""
        return range(len(rays(self, False)))

    @property
    def directions(self):
        """The step across each side."""
        return rays(self, False)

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
        cdef AnySet out = new_set(self)
        add(self, out.bits, cells)
        return out

    def cell(self, x, y):
        """The set of one cell, which must be within the outline."""
        cdef AnySet out = new_set(self)
        put(out.bits, locate(self, x, y))
        return out

    def row(self, y):
        """The cells of one row."""
        cdef Py_ssize_t i = whole(y, "y")
        if bit_at(&self.layout, self.layout.left, i) < 0:
            raise GridError(f"row {brief(y)} is outside {described(self)}")
        return stripe(self, (i - self.layout.top) * self.layout.width, 1, self.layout.width)

    def column(self, x):
        """The cells of one column."""
        cdef Py_ssize_t i = whole(x, "x")
        if bit_at(&self.layout, i, self.layout.top) < 0:
            raise GridError(f"column {brief(x)} is outside {described(self)}")
        return stripe(self, i - self.layout.left, self.layout.width, self.layout.height)

    def where(self, rows, chars):
        """The cells whose character in a picture of this grid is one of `chars`."""
        if self.layout.hex:
            rows = hex_rows(rows, self.kind == "flat", "a picture")
        rows = read_rows(rows, "a picture")
        if (len(rows[0]), len(rows)) != (self.width, self.height):
            raise GridError(
                f"the picture is {len(rows[0])} x {len(rows)}, "
                f"but the grid is {self.width} x {self.height}"
            )
        wanted = tuple(each(chars, "chars"))
        cdef str text = "".join(rows)
        cdef AnySet out = new_set(self)
        cdef int i
        for i in range(self.layout.width * self.layout.height):
            if has(self.layout.inside, i) and text[i] in wanted:
                put(out.bits, i)
        return out

    def beside(self, cell, side):
        """The cell across that side, or None if it is off the grid."""
        cdef int bit = locate_cell(self, cell), dx, dy
        cdef const Extent* grid = &self.layout
        dx, dy = rays(self, False)[read_side(self, side)]
        bit = bit_at(grid, grid.left + bit % grid.width + dx, grid.top + bit // grid.width + dy)
        return cell_at(grid, bit) if bit >= 0 and has(grid.inside, bit) else None

    def opposite(self, side):
        """The side of the next cell that touches this side."""
        return self.turned(side, len(rays(self, False)) // 2)

    def turned(self, side, turns):
        """Where a side lies after that many clockwise turns, which may be negative."""
        whole(turns, "turns")
        return (read_side(self, side) + operator.index(turns)) % len(rays(self, False))

    def border(self, side):
        """The cells that have no cell across that side."""
        cdef AnySet out = new_set(self)
        cdef int dx, dy
        dx, dy = rays(self, False)[read_side(self, side)]
        shift(&self.layout, self.layout.inside, -dx, -dy, out.bits)
        combine_words(self.layout.inside, c"-", out.bits, self.layout.words, out.bits)
        return out

    def distance(self, a, b, *, bint diagonal=False):
        """The fewest steps from one cell to another, were there no gaps in the grid."""
        return apart(&self.layout, locate_cell(self, a), locate_cell(self, b), diagonal)

    def ring(self, centre, radius, *, bint diagonal=False):
        """The cells at exactly that distance from a cell."""
        cdef int i, middle = locate_cell(self, centre)
        cdef Py_ssize_t wanted = natural(radius, "radius")
        cdef AnySet out = new_set(self)
        for i in range(self.layout.width * self.layout.height):
            if has(self.layout.inside, i) and apart(&self.layout, middle, i, diagonal) == wanted:
                put(out.bits, i)
        return out

    def line(self, a, b):
        """The cells from one to another, both included, which must be in a straight line."""
        cdef int start = locate_cell(self, a), end = locate_cell(self, b), width = self.layout.width
        cdef int steps = apart(&self.layout, start, end, True), dx, dy
        for dx, dy in rays(self, True):
            if end % width - start % width == dx * steps and (
                end // width - start // width == dy * steps
            ):
                return stripe(self, start, dy * width + dx, steps + 1)
        raise GridError(f"{brief(a)} and {brief(b)} are not in a straight line")

    def sight(self, a, b):
        """The cells that a line between two centres crosses, in order, with both ends."""
        cdef const Extent* grid = &self.layout
        start, end = cell_at(grid, locate_cell(self, a)), cell_at(grid, locate_cell(self, b))
        inside = self.all
        return [cell for cell in geometry.sight(start, end, grid.hex) if cell in inside]

    def sees(self, a, b, blocked):
        """Whether the line between two centres is clear of the blocked cells between them."""
        cdef const Extent* grid = &self.layout
        start, end = cell_at(grid, locate_cell(self, a)), cell_at(grid, locate_cell(self, b))
        check_set(blocked, self, "blocked")
        return geometry.sees(start, end, blocked, grid.hex)

    def __eq__(self, other):
        return same_grid(self, <AnyGrid>other) if isinstance(other, AnyGrid) else NotImplemented

    def __hash__(self):
        return hash(self.all)

    def __str__(self):
        return str(self.empty)

    def _repr_svg_(self):
        return self.empty._repr_svg_()

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


cdef int lay_out(AnyGrid board, width, height, outline) except -1:
    cdef Py_ssize_t w = whole(width, "width"), h = whole(height, "height")
    if not (1 <= w <= MAX_SIDE and 1 <= h <= MAX_SIDE):
        raise GridError(
            f"a grid is from 1 x 1 to {MAX_SIDE} x {MAX_SIDE} cells, "
            f"not {brief(width)} x {brief(height)}"
        )
    cdef Extent* grid = &board.layout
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
        add(board, chosen, outline)
        grid.inside = chosen
    return 0


cdef str described(AnyGrid grid):
    size = f"the {grid.layout.width} x {grid.layout.height} grid"
    if type(grid) is Grid:
        return size
    return f"{size} of {grid.kind} {'hexes' if grid.layout.hex else 'cells'} from {grid.origin}"


cdef int locate(AnyGrid grid, x, y) except -1:
    cdef Py_ssize_t column = whole(x, "x"), row = whole(y, "y")
    cdef int i = bit_at(&grid.layout, column, row)
    if i < 0:
        raise GridError(f"({brief(x)}, {brief(y)}) is outside {described(grid)}")
    if not has(grid.layout.inside, i):
        raise GridError(f"({column}, {row}) is outside the grid's outline")
    return i


cdef inline int locate_cell(AnyGrid grid, cell) except -1:
    try:
        x, y = cell
    except (TypeError, ValueError):
        raise GridError(f"a cell is a pair (x, y), not {brief(cell)}") from None
    return locate(grid, x, y)


cdef int add(AnyGrid grid, word* bits, cells) except -1:
    for cell in cells if type(cells) in (list, tuple) else each(cells, "cells"):
        put(bits, locate_cell(grid, cell))
    return 0


cdef inline tuple rays(AnyGrid grid, bint diagonal):
    return HEX_SIDES if grid.layout.hex else SQUARE_RAYS if diagonal else SQUARE_SIDES


cdef int read_side(AnyGrid grid, side) except -1:
    cdef Py_ssize_t i = whole(side, "a side"), sides = len(rays(grid, False))
    if not 0 <= i < sides:
        raise GridError(f"a cell has sides 0 to {sides - 1}, not {brief(side)}")
    return i


cdef AnySet stripe(AnyGrid grid, int start, int step, int length):
    cdef AnySet out = new_set(grid)
    cdef int i
    for i in range(length):
        if has(grid.layout.inside, start + i * step):
            put(out.bits, start + i * step)
    return out
