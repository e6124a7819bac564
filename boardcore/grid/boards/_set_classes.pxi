# The three public sets. They differ only in how they are read and written. Part of _cells.pyx.
#
# Each is a dataclass, whose fields are its JSON, so that msgspec needs no hook for it.


@set_class
@cython.binding(True)
class CellSet:
    """An immutable set of `(x, y)` cells on one grid, in row-major order."""

    __slots__ = ()
    rows: tuple[str, ...]

    @staticmethod
    def parse(rows):
        """The inverse of `rows`: the set that a picture shows, on the grid that it shows."""
        return _parse_cells(rows)

    def __repr__(self):
        return f"CellSet.parse({'/'.join(self.rows)!r})"

    def __reduce__(self):
        return _parse_cells, (self.rows,)


@set_class
@cython.binding(True)
class CentredSet:
    """An immutable set of `(x, y)` cells on one CentredGrid, in row-major order."""

    __slots__ = ()
    kind: str
    origin: tuple[int, int]
    rows: tuple[str, ...]

    def __repr__(self):
        return f"{self.grid!r}.cells({list(self)})"

    def __reduce__(self):
        return _read_sibling, (self.kind, self.origin, self.rows)


@set_class
@cython.binding(True)
class HexSet:
    """An immutable set of `(q, r)` cells on one HexGrid, in order of `r` and then `q`."""

    __slots__ = ()
    kind: str
    origin: tuple[int, int]
    rows: tuple[str, ...]

    @staticmethod
    def parse(picture, *, flat=False, origin=(0, 0)):
        """The inverse of `str`: the set that a picture shows, on the grid that it shows."""
        return _read_sibling(hex_kind(flat), origin, hex_rows(picture, flat, "a cell set"))

    def __repr__(self):
        return f"HexSet.parse({parse_arguments(self)})"

    def __reduce__(self):
        return _read_sibling, (self.kind, self.origin, self.rows)


def _parse_cells(picture):
    """A CellSet from its fields. Pickles name this function."""
    cdef tuple rows = read_rows(picture, "a cell set")
    return marked(grid_from(rows, "square", (0, 0)), rows)


def _read_sibling(kind, origin, picture):
    """A CentredSet or a HexSet from its fields. Pickles name this function."""
    cdef tuple rows = read_rows(picture, "a cell set")
    cdef AnyGrid grid
    if kind == "square":
        grid = CentredGrid((len(rows) - 1) // 2)
    elif kind == "pointy" or kind == "flat":
        grid = grid_from(rows, kind, origin)
    else:
        raise GridError(f"a kind of cell is 'square', 'pointy' or 'flat', not {brief(kind)}")
    outline = tuple([row.replace("#", ".") for row in rows])
    if grid.origin != read_point(origin, "an origin") or grid.empty.rows != outline:
        raise GridError(f"these rows from {brief(origin)} do not draw {described(grid)} in # . ~")
    return marked(grid, rows)


cdef AnySet marked(AnyGrid grid, tuple rows):
    """The set that rows show. They must be the grid's own size and outline."""
    cdef str text = "".join(rows)
    cdef AnySet out = new_set(grid)
    cdef int i = 0
    for mark in text:
        if mark == "#":
            put(out.bits, i)
        elif mark not in ".~":
            raise GridError(f"a cell set is drawn with '#', '.' and '~', not {mark!r}")
        i += 1
    return out
