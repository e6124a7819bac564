# The three public grids. They differ only in how they are made and written. Part of _cells.pyx.

cdef enum:
    MAX_RADIUS = MAX_SIDE // 2 - 1
    MAX_PARSED = 64

# Parsed grids by outline, so that the sets of a loaded save share one.
cdef dict PARSED = {}


@own_methods
@cython.binding(True)
class Grid(AnyGrid):
    """A board of up to 64 x 64 square cells, perhaps with an irregular outline."""

    __slots__ = ()

    def __new__(cls, width, height, outline=None):
        return AnyGrid.__new__(cls, "square", 0, 0, width, height, outline)

    @staticmethod
    def parse(rows):
        """The grid that a picture shows: "~" is outside, and anything else is a cell."""
        return _parse_grid(rows)

    def __repr__(self):
        if len(self.all) == self.width * self.height:
            return f"Grid({self.width}, {self.height})"
        return f"Grid.parse({'/'.join(self.empty.rows)!r})"

    def __reduce__(self):
        return _parse_grid, (self.empty.rows,)


@own_methods
@cython.binding(True)
class CentredGrid(AnyGrid):
    """Square cells that reach `radius` from `(0, 0)` each way."""

    __slots__ = ()

    def __new__(cls, radius):
        if whole(radius, "a radius") > MAX_RADIUS:
            # A radius of n is for n tiles, which with their frontier take up to 3n + 6 cells.
            return EndlessGrid(window=min(max(isqrt(3 * radius + 5) + 1, 21), MAX_SIDE))
        cdef int n = read_radius(radius)
        return AnyGrid.__new__(cls, "square", -n, -n, 2 * n + 1, 2 * n + 1, None)

    def __repr__(self):
        return f"CentredGrid({self.width // 2})"

    def __reduce__(self):
        return CentredGrid, (self.width // 2,)


@own_methods
@cython.binding(True)
class HexGrid(AnyGrid):
    """A board of hexagons in axial coordinates `(q, r)`, up to 64 of each."""

    __slots__ = ()

    def __new__(cls, cells, *, flat=False):
        outline = []
        for cell in each(cells, "cells"):
            if len(outline) == MAX_SIDE * MAX_SIDE:
                raise GridError(f"a grid has at most {MAX_SIDE * MAX_SIDE} cells")
            outline.append(read_point(cell, "a cell"))
        if not outline:
            raise GridError("a HexGrid needs at least one cell")
        qs, rs = zip(*outline)
        box = min(qs), min(rs), max(qs) - min(qs) + 1, max(rs) - min(rs) + 1
        return AnyGrid.__new__(cls, hex_kind(flat), *box, outline)

    @staticmethod
    def hexagon(radius, *, flat=False):
        """The cells within `radius` steps of `(0, 0)`."""
        n = int(read_radius(radius))
        span = range(-n, n + 1)
        return HexGrid([(q, r) for r in span for q in span if abs(q + r) <= n], flat=flat)

    @staticmethod
    def rhombus(width, height, *, flat=False):
        """The cells with `q` in `range(width)` and `r` in `range(height)`."""
        return HexGrid(Grid(width, height).all, flat=flat)

    @staticmethod
    def rectangle(width, height, *, flat=False):
        """Staggered rows, with the odd ones pushed right; or flat, with odd columns pushed down."""
        cells = [(x, y - x // 2) if flat else (x - y // 2, y) for x, y in Grid(width, height).all]
        return HexGrid(cells, flat=flat)

    @staticmethod
    def parse(picture, *, flat=False, origin=(0, 0)):
        """The grid that a picture of hexes shows: any mark but a space or "~" is a cell."""
        return grid_from(hex_rows(picture, flat, "a grid"), hex_kind(flat), origin)

    @staticmethod
    def from_offset(cell, layout):
        """The `(q, r)` of a `(column, row)` in staggered rows or columns."""
        return geometry.from_offset(cell, layout)

    @staticmethod
    def to_offset(cell, layout):
        """The `(column, row)` of a `(q, r)`: the inverse of `from_offset`."""
        return geometry.to_offset(cell, layout)

    def __repr__(self):
        flat = ", flat=True" if self.kind == "flat" else ""
        if self.origin == (0, 0) and len(self.all) == self.width * self.height:
            return f"HexGrid.rhombus({self.width}, {self.height}{flat})"
        if self == HexGrid.hexagon((self.width - 1) // 2, flat=flat):
            return f"HexGrid.hexagon({self.width // 2}{flat})"
        return f"HexGrid.parse({parse_arguments(self.empty)})"

    def __reduce__(self):
        return getattr, (self.empty, "grid")


cdef int read_radius(radius) except -1:
    cdef Py_ssize_t n = whole(radius, "a radius")
    if not 0 <= n <= MAX_RADIUS:
        raise GridError(f"a radius is from 0 to {MAX_RADIUS}, not {brief(radius)}")
    return n


cdef str hex_kind(bint flat):
    return "flat" if flat else "pointy"


cdef str parse_arguments(AnySet cells):
    picture = repr(str(cells).replace("\n", "/"))
    flat = ", flat=True" if cells.kind == "flat" else ""
    return picture + flat + ("" if cells.origin == (0, 0) else f", origin={cells.origin}")


def _parse_grid(picture):
    """Pickles name this function."""
    return grid_from(read_rows(picture, "a grid"), "square", (0, 0))


cdef AnyGrid grid_from(tuple rows, kind, origin):
    """The Grid or HexGrid that has a cell for each character but "~"."""
    cdef str text = "".join(rows)
    cdef int i, left, top, width = len(rows[0])
    left, top = read_point(origin, "an origin")
    key = (kind, left, top, width, bytes([mark != "~" for mark in text]))
    grid = PARSED.get(key)
    if grid is None:
        outline = [(left + i % width, top + i // width) for i in range(len(text)) if text[i] != "~"]
        if kind == "square":
            grid = Grid(width, len(rows), outline)
        else:
            grid = HexGrid(outline, flat=kind == "flat")
        if len(PARSED) >= MAX_PARSED:
            PARSED.clear()
        PARSED[key] = grid
    return grid
