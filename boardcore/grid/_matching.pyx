# cython: cdivision=True
"""The pattern matcher. Its work is polynomial in the slots, however many pieces there are."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memcpy, memset

from ._bits cimport (
    MAX_SIDE, MAX_WORDS, ManyWords, OneWord, Size, east, grow, has, lowest, next_bit, popcount, put,
    shift, word_at, words_in,
)

include "match_parts/loose.pxi"
include "match_parts/lines.pxi"
include "match_parts/missing.pxi"


cdef int fewest_waivers(const Spec* spec, const Lineup* board, int budget, int* cells) except -2:
    """The waivers that a match needs, or NO_MATCH past the budget. cells gets a bit per slot."""
    budget = min(budget, spec.grounded)
    if board.grid.words > 1 or board.grid.hex:  # the one-word kernels know only squares
        return match(<ManyWords>board.grid.words, spec, board, budget, ROWS | COLUMNS, cells)
    cdef int axes = screen(spec, board, budget)
    return match(<OneWord>1, spec, board, budget, axes, cells) if axes else NO_MATCH


cdef int most_met(const Spec* spec, const Lineup* board, int budget) except -2:
    budget = min(budget, spec.grounded)
    if board.grid.words == 1 and not board.grid.hex:
        return progress(<OneWord>1, spec, board, budget)
    return progress(<ManyWords>board.grid.words, spec, board, budget)


cdef int fewest_missing(
    const Spec* spec, Lineup* board, const word* free, int budget, word* wanted
) except -2:
    """The pieces to add on free cells, or NO_MATCH. wanted gains a board of cells for each slot."""
    budget = min(budget, spec.grounded)
    if spec.geometry == AROUND:
        return ring_missing(spec, board, free, budget, wanted)
    if spec.geometry == LINE and board.grid.words == 1:
        return line_missing(<OneWord>1, spec, board, free, budget, wanted)
    if spec.geometry == LINE:
        return line_missing(<ManyWords>board.grid.words, spec, board, free, budget, wanted)
    cdef int missing = loose_missing(spec, board, free, budget)
    if wanted and missing > 0:
        loose_wanted(spec, board, free, budget, missing, wanted)
    return missing


cdef inline word candidates(const PatternSlot* slot, const Lineup* board, word waived) noexcept:
    return board.pieces[slot.piece][0] & (board.ground[slot.ground][0] | waived)


cdef inline int screen(const Spec* spec, const Lineup* board, int budget) noexcept:
    """Rule out most patterns on a one-word grid by their first four slots: 0 if so.

    Mispredicted branches are most of what a match costs, and nothing here branches on the board.
    For a line it gives the axes that are worth a sweep.
    """
    cdef const Extent* grid = board.grid
    cdef word waived = 0 - <word>(budget > 0)
    cdef word a = candidates(&spec.slots[0], board, waived)
    cdef word b = candidates(&spec.slots[1], board, waived)
    cdef word c = candidates(&spec.slots[2], board, waived)
    cdef word d = candidates(&spec.slots[3], board, waived)
    if spec.geometry == ANYWHERE or spec.size == 1:
        return ((a != 0) & (b != 0) & (c != 0) & (d != 0)) * (ROWS | COLUMNS)
    if spec.geometry == AROUND:
        return a & beside(grid, b, True) & beside(grid, c, True) & beside(grid, d, True) != 0
    # Adding a row's other cells to a run of ones carries into its last cell if there are any.
    cdef word ones = grid.room[grid.stride]
    cdef word rows = (
        ((a & ones) + ones | a) & ((b & ones) + ones | b)
        & ((c & ones) + ones | c) & ((d & ones) + ones | d) & ~ones
    )
    # Folding the rows onto the first leaves a bit there for each column that has any.
    cdef int fold = grid.width
    while fold < grid.width * grid.height:
        a, b, c, d = a | a >> fold, b | b >> fold, c | c >> fold, d | d >> fold
        fold *= 2
    return (rows != 0) * ROWS | ((a & b & c & d) << (64 - grid.width) != 0) * COLUMNS


cdef inline int match(
    Size size, const Spec* spec, const Lineup* board, int budget, int axes, int* cells
) except -2:
    if spec.geometry == LINE:
        return match_line(size, spec, board, budget, axes, cells)
    if spec.geometry == AROUND:
        return match_around(size, spec, board, budget, cells)
    cdef Seated met = tally(size, spec, board, whole_board(board), cells)
    if met.placed < spec.size or met.placed - met.exact > budget:
        return NO_MATCH
    return met.placed - met.exact


cdef inline int progress(Size size, const Spec* spec, const Lineup* board, int budget) except -2:
    if spec.geometry == LINE:
        return line_progress(size, spec, board, budget)
    if spec.geometry == AROUND:
        return around_progress(size, spec, board, budget)
    cdef Seated met = tally(size, spec, board, whole_board(board), NULL)
    return min(met.placed, met.exact + budget)
