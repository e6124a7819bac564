# Checks of arguments, and the shared (x, y) tuples. Part of _cells.pyx.

# Coordinates run from -MAX_SIDE to MAX_SIDE - 1.
cdef list POINTS = [None] * (4 * MAX_SIDE * MAX_SIDE)


cdef object point(int x, int y):
    cdef int i = (y + MAX_SIDE) * 2 * MAX_SIDE + x + MAX_SIDE
    cell = POINTS[i]
    if cell is None:
        cell = POINTS[i] = (x, y)
    return cell


cdef tuple pair(cell, str what):
    try:
        x, y = cell
    except (TypeError, ValueError):
        raise GridError(f"{what} is a pair (x, y), not {brief(cell)}") from None
    return x, y


cdef tuple read_point(cell, str what):
    q, r = pair(cell, what)
    cdef Py_ssize_t x = whole(q, "a coordinate"), y = whole(r, "a coordinate")
    if not (-MAX_SIDE <= x < MAX_SIDE and -MAX_SIDE <= y < MAX_SIDE):
        raise GridError(f"coordinates are from {-MAX_SIDE} to {MAX_SIDE - 1}, not {brief(cell)}")
    return point(x, y)


cdef Py_ssize_t natural(number, str what) except -1:
    cdef Py_ssize_t n = whole(number, what)
    if n < 0:
        raise GridError(f"{what} cannot be negative, but is {brief(number)}")
    return n


cdef Py_ssize_t whole(number, str what) except? -1:
    """An int argument. A huge one is clamped, and so fails the caller's own range check."""
    if not is_whole(number):
        raise GridError(f"{what} must be a whole number, not {brief(number)}")
    return clamped(number, NULL)


cdef Py_ssize_t sequence_index(index, Py_ssize_t length) except -1:
    cdef Py_ssize_t i = whole(index, "an index")
    if not -length <= i < length:
        raise OutOfRange(f"index {brief(index)} is out of range for {length} items")
    return i + length if i < 0 else i


cdef int check_set(cells, AnyGrid grid, str what) except -1:
    if not is_set(cells) or not same_grid((<AnySet>cells).grid, grid):
        refuse_set(cells, grid, what)
    return 0


cdef int refuse_set(cells, AnyGrid grid, str what) except -1:
    if not is_set(cells):
        wanted = "CellSet or HexSet" if grid is None else grid.set_class.__name__
        raise GridError(f"{what} must be a {wanted}, not {brief(cells)}")
    cdef AnyGrid other = cells.grid
    if (type(other), other.kind, other.origin) != (type(grid), grid.kind, grid.origin):
        raise GridError(f"{what} is on a different grid: {described(other)}, not {described(grid)}")
    if (other.width, other.height) == (grid.width, grid.height):
        raise GridError(f"{what} is on a different grid: the same size, but another outline")
    raise GridError(
        f"{what} is on a different grid: "
        f"{other.width} x {other.height}, not {grid.width} x {grid.height}"
    )
