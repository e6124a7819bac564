# Straight lines and distances, on squares and hexes alike. Part of _cells.pyx.

cdef enum:
    MAX_DIRECTIONS = 256


cdef inline int apart(const Extent* grid, int a, int b, bint diagonal) noexcept:
    cdef int dx = a % grid.width - b % grid.width, dy = a // grid.width - b // grid.width
    cdef int across = max(dx, -dx), down = max(dy, -dy)
    if grid.hex:
        return max(across, down, dx + dy, -dx - dy)
    return max(across, down) if diagonal else across + down


cdef int hex_edge(const Extent* grid, const word* bits, word* out) except -1:
    cdef word moved[MAX_WORDS]
    cdef int dx, dy, i
    for dx, dy in HEX_SIDES:
        shift(grid, bits, dx, dy, moved)
        for i in range(grid.words):
            out[i] |= bits[i] & ~moved[i]
    return 0


cdef bint connects(AnySet cells, a, b, bint diagonal) except -1:
    cdef const Extent* grid = &cells.grid.layout
    cdef const word* start = bits_of(a, cells.grid, "a")
    cdef const word* goal = bits_of(b, cells.grid, "b")
    cdef word reached[MAX_WORDS]
    if not overlap(cells.bits, goal, grid.words):
        return False
    combine_words(start, c"&", cells.bits, grid.words, reached)
    flood(grid, reached, cells.bits, diagonal, PY_SSIZE_T_MAX)
    return overlap(reached, goal, grid.words)


cdef tuple read_directions(directions):
    steps = []
    for step in each(directions, "directions"):
        x, y = pair(step, "a direction")
        dx, dy = whole(x, "a direction"), whole(y, "a direction")
        if not (-MAX_SIDE < dx < MAX_SIDE and -MAX_SIDE < dy < MAX_SIDE and (dx or dy)):
            raise GridError(f"a direction moves 1 to {MAX_SIDE - 1} cells, not {brief(step)}")
        if len(steps) == MAX_DIRECTIONS:
            raise GridError(f"there are at most {MAX_DIRECTIONS} directions")
        steps.append((dx, dy))
    return tuple(steps)


cdef AnySet travel(AnySet start, way, onto, reach, bint diagonal, directions, bint jump):
    """Send a front along each direction. A slide may stop on its way, and a jump only past it."""
    cdef const Extent* grid = &start.grid.layout
    cdef const word* passable = bits_of(way, start.grid, "over" if jump else "through")
    cdef const word* landing = passable
    if jump or onto is not None:
        landing = bits_of(onto, start.grid, "onto")
    cdef Py_ssize_t most = MAX_SIDE if reach is None else natural(reach, "reach")
    cdef tuple steps = (
        rays(start.grid, diagonal) if directions is None else read_directions(directions)
    )
    cdef AnySet out = new_set(start.grid)
    cdef word front[MAX_WORDS]
    cdef word moved[MAX_WORDS]
    cdef word alive
    cdef int dx, dy, taken, i
    for dx, dy in steps:
        memcpy(front, start.bits, grid.words * sizeof(word))
        for taken in range(min(most, <Py_ssize_t>MAX_SIDE) + jump):
            shift(grid, front, dx, dy, moved)
            alive = 0
            for i in range(grid.words):
                front[i] = moved[i] & passable[i]
                alive |= front[i]
                if not jump:
                    out.bits[i] |= front[i]
                if taken or not jump:
                    out.bits[i] |= moved[i] & landing[i]
            if not alive:
                break
    return out


# As dx, dy: across, down, the diagonal that hexes also have, and the other diagonal.
cdef int[8] ROW_WAYS = [1, 0, 0, 1, -1, 1, 1, 1]


cdef inline word rows_in_a_word(
    const Extent* grid, word bits, int dx, int dy, Py_ssize_t length
) noexcept:
    """As one lap of `in_a_row`, for a board of up to 64 cells."""
    cdef int step = dy * grid.width + dx
    cdef word ends = bits, found = 0, movable = grid.room[grid.stride]
    if length == 1:
        return bits
    if step > 63 or (dx and grid.width == 1):
        return 0
    movable = movable if dx > 0 else movable << 1 if dx < 0 else bits
    for _ in range(length - 1):
        ends &= (ends & movable) << step
        if not ends:
            return 0
    for _ in range(length):
        found |= ends
        ends >>= step
    return found


cdef AnySet in_a_row(AnySet cells, n, bint diagonal):
    cdef Py_ssize_t length = whole(n, "n")
    if length < 1:
        raise GridError(f"a row has at least one cell, not {brief(n)}")
    cdef const Extent* grid = &cells.grid.layout
    cdef AnySet out = new_set(cells.grid)
    cdef word ends[MAX_WORDS]
    cdef word moved[MAX_WORDS]
    cdef word alive
    cdef int dx, dy, i, way
    for way in range(3 if grid.hex else 4 if diagonal else 2):
        dx, dy = ROW_WAYS[2 * way], ROW_WAYS[2 * way + 1]
        if grid.words == 1:
            out.bits[0] |= rows_in_a_word(grid, cells.bits[0], dx, dy, length)
            continue
        # Find the last cell of each row, and then walk back along it.
        memcpy(ends, cells.bits, grid.words * sizeof(word))
        alive = 1
        for _ in range(length - 1):
            shift(grid, ends, dx, dy, moved)
            alive = 0
            for i in range(grid.words):
                ends[i] &= moved[i]
                alive |= ends[i]
            if not alive:
                break
        for _ in range(length if alive else 0):
            shift(grid, ends, -dx, -dy, moved)
            for i in range(grid.words):
                out.bits[i] |= ends[i]
                ends[i] = moved[i]
    return out
