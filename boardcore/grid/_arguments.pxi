# Checks of arguments, and the shared (x, y) tuples. Part of _cells.pyx.

cdef list POINTS = [None] * (MAX_SIDE * MAX_SIDE)


cdef object point(int x, int y):
    cell = POINTS[y * MAX_SIDE + x]
    if cell is None:
        cell = POINTS[y * MAX_SIDE + x] = (x, y)
    return cell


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


cdef int refuse_set(cells, Grid grid, str what) except -1:
    if type(cells) is not CellSet:
        raise GridError(f"{what} must be a CellSet, not {brief(cells)}")
    other = cells.grid
    if (other.width, other.height) == (grid.width, grid.height):
        raise GridError(f"{what} is on a different grid: the same size, but another outline")
    raise GridError(
        f"{what} is on a different grid: "
        f"{other.width} x {other.height}, not {grid.width} x {grid.height}"
    )
