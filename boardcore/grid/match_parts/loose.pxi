# Slots that take any piece within a region: the whole board, or the ring around a centre.
# Part of _matching.pyx.

cdef enum:
    MAX_AROUND = 9
    # Three rows of 64, starting anywhere in a word.
    RING_WORDS = 4

cdef struct WordRun:
    const word* bits  # from word number first
    int first
    int words

cdef struct Seated:
    int placed  # slots that get a piece
    int exact  # those of them on the right ground

# Giving the pieces of one kind to their slots. Kinds of ground may overlap, so a greedy choice
# can be wrong: this is bipartite matching by augmenting paths.
cdef struct Seating:
    const Lineup* board
    const LooseSlot* slots
    int first
    int words
    word visited
    int cells[MAX_SLOTS]
    word spare[MAX_WORDS]


cdef inline WordRun whole_board(const Lineup* board) noexcept:
    return WordRun(board.grid.inside, 0, board.grid.words)


cdef inline int take(Size size, Seating* seating, const word* ground) noexcept:
    """Remove a spare piece that stands on this ground and give its bit, or -1."""
    cdef int i
    cdef word found
    for i in range(1 if Size is OneWord else seating.words):
        found = seating.spare[i] & ground[seating.first + i]
        if found:
            seating.spare[i] ^= found & (0 - found)
            return (seating.first + i) * 64 + lowest(found)
    return -1


cdef bint seat(Size size, Seating* seating, int slot, int seated) noexcept:
    """Find a piece for a slot, moving any of the first few slots to another if that helps."""
    cdef const word* ground = seating.board.ground[seating.slots[slot].ground]
    cdef int other, cell = take(size, seating, ground)
    if cell >= 0:
        seating.cells[slot] = cell
        return True
    for other in range(seated):
        cell = seating.cells[other]
        if cell >= 0 and not has(&seating.visited, other) and has(ground, cell):
            put(&seating.visited, other)
            if seat(size, seating, other, seated):
                seating.cells[slot] = cell
                return True
    return False


cdef Seated seat_kind(
    Size size, const LooseSlot* slots, const Lineup* board, WordRun region, int* cells
) noexcept:
    cdef Seating seating
    cdef int i, pieces = 0, exact = 0
    seating.board, seating.slots = board, slots
    seating.first, seating.words = region.first, region.words
    for i in range(1 if Size is OneWord else region.words):
        seating.spare[i] = board.pieces[slots.piece][region.first + i] & region.bits[i]
        pieces += popcount(seating.spare[i])
    for i in range(slots.alike):
        seating.visited = 0
        seating.cells[i] = -1
        if exact < pieces:
            exact += seat(size, &seating, i, i)
    if cells:
        for i in range(slots.alike):
            if seating.cells[i] < 0:
                seating.cells[i] = take(size, &seating, board.grid.inside)
            cells[slots[i].index] = seating.cells[i]
    return Seated(min(pieces, <int>slots.alike), exact)


cdef inline Seated tally(
    Size size, const Spec* spec, const Lineup* board, WordRun region, int* cells
) noexcept:
    """Meet as many loose slots as the region allows. Both counts can be reached at once."""
    cdef Seated kind, total = Seated(0, 0)
    cdef const LooseSlot* slot
    cdef word pieces
    cdef int i = 0
    while i < spec.loose_size:
        slot = &spec.loose[i]
        if Size is OneWord and slot.alike == 1 and not cells:
            pieces = board.pieces[slot.piece][0] & region.bits[0]
            total.placed += pieces != 0
            total.exact += (pieces & board.ground[slot.ground][0]) != 0
        else:
            kind = seat_kind(size, slot, board, region, cells)
            total.placed += kind.placed
            total.exact += kind.exact
        i += slot.alike
    return total


cdef inline word beside(const Extent* grid, word bits, bint diagonal) noexcept:
    """The cells of a one-word grid that have a neighbour among these, and some past its end."""
    cdef word movable = grid.room[grid.stride]
    cdef word sides = (bits & movable) << 1 | (bits >> 1) & movable
    if diagonal:
        bits |= sides
    return sides | bits << (grid.width - 1) << 1 | bits >> (grid.width - 1) >> 1


cdef inline WordRun ring(
    Size size, const Extent* grid, int centre, bint diagonal, word* bits
) noexcept:
    cdef int x, y, column, row, first
    if Size is OneWord:
        bits[0] = beside(grid, (<word>1) << centre, diagonal)
        return WordRun(bits, 0, 1)
    else:
        column, row = centre % grid.width, centre // grid.width
        first = max(centre - grid.width - 1, 0) >> 6
        memset(bits, 0, RING_WORDS * sizeof(word))
        for y in range(max(row - 1, 0), min(row + 2, grid.height)):
            for x in range(max(column - 1, 0), min(column + 2, grid.width)):
                if (
                    x - column != y - row if grid.hex
                    else (x != column) + (y != row) == 1 or (diagonal and x != column)
                ):
                    put(bits, y * grid.width + x - first * 64)
        return WordRun(bits, first, min(<int>RING_WORDS, grid.words - first))


cdef inline void served(
    Size size, const Spec* spec, const Lineup* board, int slot, int budget, word* out
) noexcept:
    """Every centre from which this slot, taken alone, can be met, and perhaps a few more."""
    cdef const word* pieces = board.pieces[spec.slots[slot].piece]
    cdef const word* ground = board.ground[0 if budget else spec.slots[slot].ground]
    cdef word usable[MAX_WORDS]
    cdef int i
    for i in range(words_in(size)):
        out[i] = usable[i] = pieces[i] & ground[i]
    if slot:
        if Size is OneWord:
            out[0] = beside(board.grid, usable[0], spec.wide)
        else:
            grow(board.grid, usable, board.grid.inside, spec.wide, out)


cdef inline Seated tally_around(
    Size size, const Spec* spec, const Lineup* board, int centre, int* cells
) noexcept:
    cdef word bits[RING_WORDS]
    cdef WordRun region = ring(size, board.grid, centre, spec.wide, bits)
    cdef Seated met = tally(size, spec, board, region, cells)
    if has(board.pieces[spec.slots[0].piece], centre):
        met.placed += 1
        met.exact += has(board.ground[spec.slots[0].ground], centre)
    return met


cdef int match_around(
    Size size, const Spec* spec, const Lineup* board, int budget, int* cells
) noexcept:
    cdef word centres[MAX_WORDS]
    cdef word near[MAX_WORDS]
    cdef int i, slot, best = NO_MATCH
    cdef Seated met
    served(size, spec, board, 0, budget, centres)
    for slot in range(1, spec.size):
        served(size, spec, board, slot, budget, near)
        for i in range(words_in(size)):
            centres[i] &= near[i]
    cdef int centre = next_bit(centres, words_in(size), 0)
    while centre >= 0 and budget >= 0:
        met = tally_around(size, spec, board, centre, NULL)
        if met.placed == spec.size and met.placed - met.exact <= budget:
            best = met.placed - met.exact
            budget = best - 1
            if cells:
                tally_around(size, spec, board, centre, cells)
                cells[0] = centre
        centre = next_bit(centres, words_in(size), centre + 1)
    return best


cdef int around_progress(Size size, const Spec* spec, const Lineup* board, int budget) noexcept:
    # Board n holds the centres that serve n slots or more. That bounds what they can meet, so
    # trying the most promising first leaves few to try.
    cdef word serving[(MAX_AROUND + 2) * MAX_WORDS]
    cdef word near[MAX_WORDS]
    cdef int i, n, slot, centre, best = 0, words = words_in(size)
    cdef Seated met
    for i in range(words):
        serving[i] = board.grid.inside[i]
    memset(&serving[words], 0, (spec.size + 1) * words * sizeof(word))
    for slot in range(spec.size):
        served(size, spec, board, slot, budget, near)
        for n in range(slot, -1, -1):
            for i in range(words):
                serving[(n + 1) * words + i] |= serving[n * words + i] & near[i]
    n = spec.size
    while n > best:
        for i in range(words):
            near[i] = serving[n * words + i] & ~serving[(n + 1) * words + i]
        centre = next_bit(near, words, 0)
        while centre >= 0 and n > best:
            met = tally_around(size, spec, board, centre, NULL)
            best = max(best, min(met.placed, met.exact + budget))
            centre = next_bit(near, words, centre + 1)
        n -= 1
    return best
