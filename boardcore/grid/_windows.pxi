# Seeing a placement through a window of 8 x 8 cells, which is one word. Part of _placements.pyx.
#
# A shape of up to 6 x 6 fits in a window along with its neighbours. Each set is first cut into
# upright strips 8 cells wide, one from each column, with a byte for each row. Any window on the set
# is then 8 bytes in a row, and the shape is the same word in all of them, on a board of any size.

cdef enum:
    WINDOW = 8
    MARGIN = 3  # the most that a window reaches above or to the left of its shape
    UNSURE = -1

cdef extern from *:
    """
    #define BC_LEFT_COLUMN UINT64_C(0x0101010101010101)
    #define BC_RIGHT_COLUMN UINT64_C(0x8080808080808080)
    #define BC_RIM UINT64_C(0xff818181818181ff)
    """
    const word LEFT_COLUMN "BC_LEFT_COLUMN"
    const word RIGHT_COLUMN "BC_RIGHT_COLUMN"
    const word RIM "BC_RIM"

# One orientation of a shape, in the middle of a window.
cdef struct Framed:
    word cells
    word around
    int corner  # where the window starts in the strips, if the shape is at the board's top left


cdef inline bint fits_window(const Footprint* form) noexcept:
    return form.width <= WINDOW - 2 and form.height <= WINDOW - 2


cdef inline int strip_length(const Extent* grid) noexcept:
    return grid.height + MARGIN + WINDOW


cdef inline int strips_size(const Extent* grid) noexcept:
    return (grid.width + MARGIN) * strip_length(grid)


cdef void cut_strips(const Extent* grid, const word* bits, unsigned char* strips) noexcept:
    """The strips must be zeros to begin with."""
    cdef int x, y, width = grid.width, length = strip_length(grid)
    cdef unsigned char* at
    cdef word row
    for y in range(grid.height):
        row, at = row_at(grid, bits, y * width), strips + MARGIN + y
        for x in range(MARGIN):
            at[x * length] = <unsigned char>(row << (MARGIN - x))
        at += MARGIN * length
        while row:
            at[0] = <unsigned char>row
            at += length
            row >>= 1


cdef inline word window_at(const unsigned char* rows) noexcept:
    """Compilers make this one load, where the byte order allows."""
    return (
        <word>rows[0] | <word>rows[1] << 8 | <word>rows[2] << 16 | <word>rows[3] << 24
        | <word>rows[4] << 32 | <word>rows[5] << 40 | <word>rows[6] << 48 | <word>rows[7] << 56
    )


cdef inline word widened(word cells, bint hexes) noexcept:
    """Some cells of a window, with their neighbours."""
    cdef word rising = cells | cells << 1 & ~LEFT_COLUMN
    cdef word falling = cells | cells >> 1 & ~RIGHT_COLUMN
    if hexes:
        return rising | falling | rising >> WINDOW | falling << WINDOW
    return rising | falling | cells >> WINDOW | cells << WINDOW


cdef Framed framed(const Extent* grid, const Footprint* form) noexcept:
    cdef int i, left = (WINDOW - form.width) // 2, top = (WINDOW - form.height) // 2
    cdef word cells = 0
    for i in range(form.size):
        put(&cells, (top + form.cells[i].y) * WINDOW + left + form.cells[i].x)
    return Framed(
        cells, widened(cells, grid.hex) ^ cells, (MARGIN - left) * strip_length(grid) + MARGIN - top
    )


cdef inline word roomy(word area, int size, bint hexes) noexcept:
    """Most of the cells of an area that are in no pocket, found with no branch to mispredict."""
    if size > 6:
        return 0
    # A part that holds a block of 2 x 3 cells is large enough.
    cdef word pairs = area & area >> 1 & ~RIGHT_COLUMN
    cdef word squares = pairs & pairs >> WINDOW
    cdef word known = squares & (squares >> 1 | squares >> WINDOW)
    known |= known << 1
    known |= known << WINDOW
    known = widened(known, hexes) & area
    known = widened(known, hexes) & area
    return widened(known, hexes) & area


cdef inline int pockets_in_window(word area, word seeds, word known, int size, bint hexes) noexcept:
    """How many parts have a seed, no known cell and under `size` cells.

    It is UNSURE if one of them reaches the rim, as it may go on outside.
    """
    cdef word part, grown
    cdef int count = 0
    seeds &= area & ~known
    while seeds:
        part = seeds & (0 - seeds)
        while not part & known and popcount(part) < size:
            grown = widened(part, hexes) & area
            if grown == part:
                if part & RIM:
                    return UNSURE
                count += 1
                break
            part = grown
        known |= part
        seeds &= ~part
    return count
