# How many pieces a pattern lacks, and where they could go. Part of _matching.pyx.
#
# Lines and rings are laid a slot at a time, everywhere at once. Entry [m][w] of a table holds the
# cells that can be reached with at most m new pieces and w waivers.

cdef enum:
    CENTRE = 8  # among the places of a ring
    PLACES = 9

# Sides come first, and each step is followed by its opposite.
cdef int[18] SQUARE_STEPS = [1, 0, -1, 0, 0, 1, 0, -1, 1, 1, -1, -1, 1, -1, -1, 1, 0, 0]
cdef int[18] HEX_STEPS = [1, 0, -1, 0, 0, 1, 0, -1, 1, -1, -1, 1, 0, 0, 0, 0, 0, 0]

cdef struct Allowances:
    int rows  # allowances of new pieces
    int columns  # and of waivers

# One word of what a slot asks about.
cdef struct Cells:
    word pieces
    word ground
    word free


cdef inline void lay(
    Allowances table, const word* before, Cells cells, word* out, int stride
) noexcept:
    """Add to out what one more slot leaves of a table."""
    cdef int m, w, at = 0, row = table.columns * stride
    cdef word same, fewer
    for m in range(table.rows):
        fewer = 0
        for w in range(table.columns):
            same = before[at] & cells.pieces | (before[at - row] & cells.free if m else 0)
            out[at] |= same & cells.ground | fewer
            fewer = same
            at += stride


cdef inline int fewest_rows(Allowances table, const word* entries, int words) noexcept:
    """The first row that holds a cell, or the number of rows."""
    cdef int bit = next_bit(entries, table.rows * table.columns * words, 0)
    return table.rows if bit < 0 else bit // (table.columns * words * 64)


cdef inline Cells cells_for(
    const PatternSlot* slot, const Lineup* board, const word* free, int i
) noexcept:
    return Cells(board.pieces[slot.piece][i], board.ground[slot.ground][i], free[i])


# Lines

cdef inline void slide(
    Size size, const Extent* grid, word* entries, int count, int dx, int dy, word keep
) noexcept:
    cdef word moved[MAX_WORDS]
    cdef word source, target
    cdef int entry, i, offset = dy * grid.width + dx
    if Size is OneWord:
        source = grid.room[dx * grid.stride] if dx > 0 else grid.room[0]
        target = grid.room[-dx * grid.stride] if dx < 0 else grid.room[0]
        for entry in range(count):
            moved[0] = (entries[entry] & source) << max(offset, 0) >> max(-offset, 0)
            entries[entry] = entries[entry] & keep | moved[0] & target
    else:
        for entry in range(count):
            shift(grid, entries + entry * size, dx, dy, moved)
            for i in range(size):
                entries[entry * size + i] = entries[entry * size + i] & keep | moved[i]


cdef bint sweep_line(
    Size size, const Spec* spec, const Lineup* board, const word* free, int way, bint backwards,
    Allowances table, word* tables,
) noexcept:
    """Write a table of where each slot in turn may lie, and a last of where the line can end."""
    cdef const Extent* grid = board.grid
    cdef const int* steps = &HEX_STEPS[0] if grid.hex else &SQUARE_STEPS[0]
    cdef int dx = steps[2 * way], dy = steps[2 * way + 1]
    cdef int length = min(grid.width if dx else <int>MAX_SIDE, grid.height if dy else <int>MAX_SIDE)
    cdef int words = words_in(size), count = table.rows * table.columns, step, reach, i
    cdef const PatternSlot* slot
    cdef word* after
    if spec.size > length:
        return False
    memset(tables, 0xFF, count * words * sizeof(word))
    memset(tables + count * words, 0, spec.size * count * words * sizeof(word))
    for step in range(spec.size):
        if step:
            slide(size, grid, tables, count, dx, dy, 0)
            reach = 1
            while spec.wide and reach < length - 1:
                slide(size, grid, tables, count, reach * dx, reach * dy, ~(<word>0))
                reach *= 2
        slot = slot_of(spec, BACKWARDS * backwards, step)
        after = tables + count * words
        for i in range(words):
            lay(table, tables + i, cells_for(slot, board, free, i), after + i, words)
        tables = after
    return True


cdef int line_missing(
    Size size, const Spec* spec, const Lineup* board, const word* free, int budget, word* wanted
) except -2:
    cdef word stack[STACK_WORDS]
    cdef Allowances table = Allowances(spec.size + 1, budget + 1)
    cdef int words = words_in(size), ways = 6 if board.grid.hex else 4
    cdef int way, slot, i, entry, entries
    cdef int half = (spec.size + 1) * table.rows * table.columns * words
    cdef word* tables = reserve(stack, half * (2 if wanted else 1))
    cdef const word* before
    cdef const word* after
    cdef word anyhow, waiving
    for way in range(ways):
        if table.rows and sweep_line(size, spec, board, free, way, False, table, tables):
            table.rows = fewest_rows(
                table, tables + spec.size * table.rows * table.columns * words, words
            )
    # A new piece helps between a start and an end that together lack one fewer.
    entries = table.rows * table.columns
    for way in range(ways if wanted and 0 < table.rows <= spec.size else 0):
        if not sweep_line(size, spec, board, free, way, False, table, tables):
            continue
        sweep_line(size, spec, board, free, way ^ 1, True, table, tables + half)
        for slot in range(spec.size):
            for i in range(words):
                before = tables + slot * entries * words + i
                after = tables + half + ((spec.size - slot) * entries - 1) * words + i
                anyhow = waiving = 0
                for entry in range(entries):
                    anyhow |= before[entry * words] & after[-entry * words]
                    if entry % table.columns < budget:
                        waiving |= before[entry * words] & after[-(entry + 1) * words]
                anyhow &= board.ground[spec.slots[slot].ground][i]
                wanted[slot * words + i] |= (anyhow | waiving) & free[i]
    if tables != stack:
        PyMem_Free(tables)
    return table.rows if table.rows <= spec.size else NO_MATCH


# Rings

cdef struct Ring:
    int slots
    int neighbours
    Cells cells[MAX_AROUND][PLACES]  # for one word of centres, by slot and place
    word* tables  # one for each set of neighbours, and then one for each place


cdef inline word seen_from(const Extent* grid, const word* bits, int i, const int* step) noexcept:
    """Word i of the cells from which a step leads to one of these."""
    cdef int offset = step[1] * grid.width + step[0] + 128
    cdef int at = i + (offset >> 6) - 2, within = offset & 63
    cdef word moved = (
        word_at(grid, bits, at) >> within | word_at(grid, bits, at + 1) << 1 << (63 - within)
    )
    if step[0] < 0:
        return moved & east(grid, grid.room, i)
    return moved & grid.room[step[0] * grid.stride + i]


cdef word* lay_all_but(Ring* ring, int last, Allowances table) noexcept:
    """Give a table for each place: the centres of the rings that lack only a slot there."""
    cdef int entries = table.rows * table.columns, others = ring.slots - 1 - (last > 0)
    cdef int taken, laid, place, i
    cdef word rest
    cdef word* out
    cdef word* leaving = ring.tables + (entries << ring.neighbours)
    memset(leaving, 0xFF, entries * sizeof(word))
    memset(ring.tables, 0 if last else 0xFF, entries * sizeof(word))
    if last:
        lay(table, leaving, ring.cells[0][CENTRE], ring.tables, 1)
    memset(leaving, 0, PLACES * entries * sizeof(word))
    for laid in range(others + 1):
        taken = (1 << laid) - 1
        while taken < 1 << ring.neighbours:
            out, rest = ring.tables + taken * entries, taken
            if taken:
                memset(out, 0, entries * sizeof(word))
            while rest:
                place = lowest(rest)
                rest &= rest - 1
                lay(
                    table, ring.tables + (taken ^ 1 << place) * entries,
                    ring.cells[laid + (0 < last <= laid)][place], out, 1,
                )
            if laid == others:
                rest = taken ^ ((1 << ring.neighbours) - 1) if last else 1 << CENTRE
            while rest:
                place = lowest(rest)
                rest &= rest - 1
                for i in range(entries):
                    leaving[place * entries + i] |= out[i]
            if not taken:
                break
            # The next number with as many bits.
            i = (taken | (taken - 1)) + 1
            taken = i | ((i & -i) - 1) >> (lowest(taken) + 1)
    return leaving


cdef int ring_missing(
    const Spec* spec, const Lineup* board, const word* free, int budget, word* wanted
) except -2:
    cdef const Extent* grid = board.grid
    cdef const int* steps = &HEX_STEPS[0] if grid.hex else &SQUARE_STEPS[0]
    cdef word stack[STACK_WORDS]
    cdef word ends[(MAX_AROUND + 1) * (MAX_AROUND + 1)]
    cdef Allowances table = Allowances(spec.size + 1, budget + 1)
    cdef Ring ring
    ring.slots, ring.neighbours = spec.size, 6 if grid.hex else 8 if spec.wide else 4
    ring.tables = reserve(stack, ((1 << ring.neighbours) + PLACES) * table.rows * table.columns)
    cdef int i, slot, place, first, entries, last = spec.size - 1
    cdef word centres
    cdef word* leaving
    cdef Cells cells
    for i in range(grid.words):
        if table.rows:
            look_around(&ring, spec, board, free, steps, i)
            entries, leaving = table.rows * table.columns, lay_all_but(&ring, last, table)
            memset(ends, 0, entries * sizeof(word))
            for place in range(PLACES):
                lay(table, leaving + place * entries, ring.cells[last][place], ends, 1)
            table.rows = fewest_rows(table, ends, 1)
    entries = table.rows * table.columns
    for i in range(grid.words if wanted and 0 < table.rows <= spec.size else 0):
        look_around(&ring, spec, board, free, steps, i)
        for slot in range(spec.size):
            leaving = lay_all_but(&ring, slot, table)
            for place in range(PLACES):
                leaving += entries
                cells = ring.cells[slot][place]
                centres = (leaving[-1] & cells.ground | (leaving[-2] if budget else 0)) & cells.free
                first = i * 64 + steps[2 * place + 1] * grid.width + steps[2 * place]
                while centres:
                    put(wanted + slot * grid.words, first + lowest(centres))
                    centres &= centres - 1
    if ring.tables != stack:
        PyMem_Free(ring.tables)
    return table.rows if table.rows <= spec.size else NO_MATCH


cdef void look_around(
    Ring* ring, const Spec* spec, const Lineup* board, const word* free, const int* steps, int i
) noexcept:
    cdef const Extent* grid = board.grid
    cdef const int* step
    cdef int slot, place
    cdef word room
    memset(ring.cells, 0, spec.size * PLACES * sizeof(Cells))
    ring.cells[0][CENTRE] = cells_for(&spec.slots[0], board, free, i)
    for place in range(ring.neighbours):
        step = steps + 2 * place
        room = seen_from(grid, free, i, step)
        for slot in range(1, spec.size):
            ring.cells[slot][place] = Cells(
                seen_from(grid, board.pieces[spec.slots[slot].piece], i, step),
                seen_from(grid, board.ground[spec.slots[slot].ground], i, step),
                room,
            )


# Anywhere

cdef int loose_missing(const Spec* spec, Lineup* board, const word* free, int budget) noexcept:
    cdef word either[MAX_WORDS]
    cdef const LooseSlot* slots
    cdef const word* pieces
    cdef Seated now, at_best
    cdef int i, forced, placed = 0, met = 0, first = 0, words = board.grid.words
    while first < spec.loose_size:
        slots = &spec.loose[first]
        pieces = board.pieces[slots.piece]
        now = seat_kind(<ManyWords>words, slots, board, whole_board(board), NULL)
        for i in range(words):
            either[i] = pieces[i] | free[i]
        board.pieces[slots.piece] = either
        at_best = seat_kind(<ManyWords>words, slots, board, whole_board(board), NULL)
        board.pieces[slots.piece] = pieces
        # Slots for which there is no ground need a waiver, and may as well use a spare piece.
        forced = slots.alike - at_best.exact
        budget -= forced
        if at_best.placed < slots.alike or budget < 0:
            return NO_MATCH
        placed += now.placed
        met += min(now.placed, now.exact + forced)
        first += slots.alike
    return spec.size - min(placed, met + budget)


cdef void loose_wanted(
    const Spec* spec, Lineup* board, const word* free, int budget, int missing, word* wanted
) noexcept:
    """Cells with the same kinds of ground are alike, so it tries one of each sort."""
    cdef word untried[MAX_WORDS]
    cdef word trial[MAX_WORDS]
    cdef const LooseSlot* slots
    cdef const word* pieces
    cdef const word* ground
    cdef word alike
    cdef bint helps
    cdef int i, slot, cell, first = 0, words = board.grid.words
    while first < spec.loose_size:
        slots = &spec.loose[first]
        pieces = board.pieces[slots.piece]
        for i in range(words):
            untried[i] = free[i] & ~pieces[i]
        board.pieces[slots.piece] = trial
        cell = next_bit(untried, words, 0)
        while cell >= 0:
            memcpy(trial, pieces, words * sizeof(word))
            put(trial, cell)
            helps = loose_missing(spec, board, free, budget) < missing
            for i in range(words):
                alike = untried[i]
                for slot in range(slots.alike):
                    ground = board.ground[slots[slot].ground]
                    alike &= ground[i] if has(ground, cell) else ~ground[i]
                untried[i] ^= alike
                wanted[slots.index * words + i] |= alike if helps else 0
            cell = next_bit(untried, words, cell)
        board.pieces[slots.piece] = pieces
        first += slots.alike
