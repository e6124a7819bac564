# The connected parts of a board, in one pass down its rows.
#
# A row fits in a word, so an addition finds each run of cells in it. A run joins the runs that it
# touches in the row above, in a forest whose roots are the first runs of their parts. The work is
# in proportion to the runs, however many parts there are and however they wind.

from ._bits cimport MAX_SIDE, Extent, popcount, word

cdef enum:
    MAX_RUNS = MAX_SIDE * MAX_SIDE // 2

cdef struct CellRun:
    word cells  # within its row
    int row  # the bit at which that row starts
    int part  # until the pass ends: an earlier run of the same part, or itself

cdef struct Partition:
    int parts  # numbered in the order of their first cells
    int run_count
    CellRun runs[MAX_RUNS]


cdef inline word row_at(const Extent* grid, const word* bits, int start) noexcept nogil:
    """The row that starts at a bit. If it lies in one word, the second read is masked off."""
    cdef word first = bits[start >> 6], last = bits[(start + grid.width - 1) >> 6]
    cdef word row = first >> (start & 63) | last << 1 << (63 - (start & 63))
    return row & ~(<word>0) >> (64 - grid.width)


cdef inline int root_of(CellRun* runs, int run) noexcept nogil:
    while runs[run].part != run:
        runs[run].part = runs[runs[run].part].part
        run = runs[run].part
    return run


cdef inline void find_parts(
    const Extent* grid, const word* bits, bint diagonal, Partition* found
) noexcept nogil:
    cdef CellRun* runs = found.runs
    cdef int rightward = diagonal or grid.hex, leftward = diagonal and not grid.hex
    cdef int y, root, other, above, count = 0, row_begins = 0, parts = 0
    cdef word row, rest, cells, touched, previous = 0
    for y in range(grid.height):
        row = rest = row_at(grid, bits, y * grid.width)
        above, row_begins = row_begins, count
        while rest:
            cells = rest & ~(rest + (rest & (0 - rest)))
            rest ^= cells
            root = count
            touched = (cells | cells << rightward | cells >> leftward) & previous
            if touched:
                while not runs[above].cells & touched:
                    above += 1
                root = root_of(runs, above)
                touched &= ~runs[above].cells
                while touched:
                    above += 1
                    touched &= ~runs[above].cells
                    other = root_of(runs, above)
                    runs[max(root, other)].part = min(root, other)
                    root = min(root, other)
            runs[count] = CellRun(cells, y * grid.width, root)
            count += 1
        previous = row
    for other in range(count):
        if runs[other].part == other:
            runs[other].part = parts
            parts += 1
        else:
            runs[other].part = runs[runs[other].part].part
    found.parts, found.run_count = parts, count


cdef inline void put_run(const Extent* grid, const CellRun* run, word* bits) noexcept nogil:
    bits[run.row >> 6] |= run.cells << (run.row & 63)
    bits[(run.row + grid.width - 1) >> 6] |= run.cells >> 1 >> (63 - (run.row & 63))


cdef inline int find_pockets(
    const Extent* grid, const word* bits, Py_ssize_t size, word* out
) noexcept nogil:
    """Add to `out` the parts that have fewer cells than `size`, and count them."""
    cdef Partition found
    cdef short sizes[MAX_RUNS]
    cdef int i, count = 0
    find_parts(grid, bits, False, &found)
    for i in range(found.parts):
        sizes[i] = 0
    for i in range(found.run_count):
        sizes[found.runs[i].part] += popcount(found.runs[i].cells)
    for i in range(found.run_count):
        if sizes[found.runs[i].part] < size:
            put_run(grid, &found.runs[i], out)
    for i in range(found.parts):
        count += sizes[i] < size
    return count
