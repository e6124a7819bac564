# Slots in order along a row or column, for every line of the board at once. Part of _matching.pyx.
#
# A sweep lays the slots one at a time, rightwards or downwards, first to last or last to first.
# Its table holds, for each allowance of unmet slots and of waivers, the cells where the latest
# slot can lie. Hexes have a third axis, which slants down and to the left.

cdef enum:
    VERTICAL = 1
    BACKWARDS = 2
    SLANT = 4
    SWEEPS = 4
    HEX_SWEEPS = 7  # one of them, both vertical and slanting, is skipped
    ROWS = 1
    COLUMNS = 2
    # Enough for every table on a one-word grid.
    STACK_WORDS = (MAX_SLOTS + 1) * (MAX_SLOTS + 1)
    UNREACHABLE = MAX_SLOTS + 1


cdef inline const PatternSlot* slot_of(const Spec* spec, int sweep, int step) noexcept:
    return &spec.slots[spec.size - 1 - step if sweep & BACKWARDS else step]


cdef inline int sweeps(Size size, const Extent* grid) noexcept:
    return HEX_SWEEPS if Size is ManyWords and grid.hex else SWEEPS


cdef inline int line_length(Size size, const Extent* grid, int sweep) noexcept:
    if Size is ManyWords and sweep & SLANT:
        return 0 if sweep & VERTICAL else min(grid.width, grid.height)
    return grid.height if sweep & VERTICAL else grid.width


cdef inline void slant_on(const Extent* grid, word* bits, int reach, bint keep) noexcept:
    cdef word moved[MAX_WORDS]
    cdef int i
    shift(grid, bits, -reach, reach, moved)
    for i in range(grid.words):
        bits[i] = moved[i] | bits[i] if keep else moved[i]


cdef inline void shift_on(
    Size size, word* bits, const word* movable, int distance, word keep
) noexcept:
    """Move the movable bits on by a distance within the board, leaving copies where keep is set."""
    cdef int i, source
    cdef word moved
    if Size is OneWord:
        bits[0] = bits[0] & keep | (bits[0] & movable[0]) << distance
    else:
        for i in range(size - 1, -1, -1):
            source, moved = i - (distance >> 6), 0
            if source >= 0:
                moved = (bits[source] & movable[source]) << (distance & 63)
            if source >= 1:
                moved |= (bits[source - 1] & movable[source - 1]) >> 1 >> (63 - (distance & 63))
            bits[i] = bits[i] & keep | moved


cdef inline void advance(
    Size size, const Extent* grid, word* bits, int sweep, bint gaps
) noexcept:
    """Replace cells by those where the next slot may lie. The line must be two cells or longer."""
    cdef bint vertical = sweep & VERTICAL
    cdef int length = line_length(size, grid, sweep)
    cdef int unit = grid.width if vertical else 1
    cdef int stride = 0 if vertical else grid.stride
    cdef int reach = 1
    if Size is ManyWords and sweep & SLANT:
        slant_on(grid, bits, 1, False)
        while gaps and reach < length - 1:
            slant_on(grid, bits, reach, True)
            reach *= 2
        return
    shift_on(size, bits, grid.room + stride, unit, 0)
    while gaps and reach < length - 1:
        shift_on(size, bits, grid.room + reach * stride, reach * unit, ~(<word>0))
        reach *= 2


cdef inline bint run_sweep(
    Size size, const Spec* spec, const Lineup* board, int sweep, int misses, int budget, word* table
) noexcept:
    """Fill the table for the last slot, and say whether its widest allowance holds any cell."""
    cdef const Extent* grid = board.grid
    cdef int words = words_in(size), row = (budget + 1) * words
    cdef int step, missed, waived, i
    cdef const PatternSlot* slot
    cdef const word* pieces
    cdef const word* ground
    cdef word* entry
    cdef word alive, cells
    if spec.size > line_length(size, grid, sweep):
        return False
    for step in range(spec.size):
        slot = slot_of(spec, sweep, step)
        pieces, ground = board.pieces[slot.piece], board.ground[slot.ground]
        for i in range((misses + 1) * (budget + 1)):
            if step:
                advance(size, grid, table + i * words, sweep, spec.wide)
            else:
                memset(table + i * words, 0xFF, words * sizeof(word))
        # Downwards, so that each entry is built from narrower ones that are not yet rebuilt.
        alive = 0
        for missed in range(misses, -1, -1):
            for waived in range(budget, -1, -1):
                entry = table + missed * row + waived * words
                for i in range(words):
                    cells = entry[i] & pieces[i] & ground[i]
                    if waived:
                        cells |= entry[i - words] & pieces[i]
                    if missed:
                        cells |= entry[i - row] & grid.inside[i]
                    entry[i] = cells
                    alive |= cells
        if not alive:
            return False
    return True


cdef inline word* reserve(word* stack, int words) except NULL:
    if words <= STACK_WORDS:
        return stack
    cdef word* table = <word*>PyMem_Malloc(words * sizeof(word))
    if not table:
        raise MemoryError
    return table


cdef int match_line(
    Size size, const Spec* spec, const Lineup* board, int budget, int axes, int* cells
) except -2:
    cdef word stack[STACK_WORDS]
    cdef int sweep, end, words = words_in(size), best = NO_MATCH
    cdef word* table = reserve(stack, (budget + 1) * words)
    for sweep in range(sweeps(size, board.grid)):
        if budget < 0 or not axes & (COLUMNS if sweep & VERTICAL else ROWS):
            continue
        if run_sweep(size, spec, board, sweep, 0, budget, table):
            end = next_bit(table, (budget + 1) * words, 0)
            best = end // (words * 64)
            budget = best - 1
            if cells:
                trace_line(spec, board, sweep, end % (words * 64), cells)
    if table != stack:
        PyMem_Free(table)
    return best


cdef int line_progress(Size size, const Spec* spec, const Lineup* board, int budget) except -2:
    cdef word stack[STACK_WORDS]
    cdef int sweep, row = (budget + 1) * words_in(size), missed = spec.size
    cdef word* table = reserve(stack, spec.size * row)
    for sweep in range(sweeps(size, board.grid)):
        if missed and run_sweep(size, spec, board, sweep, missed - 1, budget, table):
            missed = next_bit(table, missed * row, 0) // (row * 64)
    if table != stack:
        PyMem_Free(table)
    return spec.size - missed


cdef void trace_line(
    const Spec* spec, const Lineup* board, int sweep, int end, int* cells
) noexcept:
    """Write the cells of the cheapest match that a sweep found to end at this cell."""
    cdef int width = board.grid.width
    cdef int unit = width if sweep & VERTICAL else 1
    cdef int last = end // width if sweep & VERTICAL else end % width
    if sweep & SLANT:
        unit, last = width - 1, min(end // width, width - 1 - end % width)
    cdef int start = end - last * unit
    cdef unsigned char cost[MAX_SLOTS][MAX_SIDE]
    cdef unsigned char before[MAX_SLOTS][MAX_SIDE]
    cdef int step, at, cheapest, previous, cell
    cdef const PatternSlot* slot
    for step in range(spec.size):
        slot = slot_of(spec, sweep, step)
        cheapest, previous = UNREACHABLE if step else 0, 0
        for at in range(last + 1):
            cell = start + at * unit
            cost[step][at], before[step][at] = UNREACHABLE, previous
            if has(board.pieces[slot.piece], cell):
                cost[step][at] = cheapest + (not has(board.ground[slot.ground], cell))
            if step and (cost[step - 1][at] <= cheapest or not spec.wide):
                cheapest, previous = cost[step - 1][at], at
    for step in range(spec.size - 1, -1, -1):
        cells[slot_of(spec, sweep, step) - &spec.slots[0]] = start + last * unit
        last = before[step][last]
