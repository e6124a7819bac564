# cython: cdivision=True
"""The pattern matcher. Its work is polynomial in the slots, however many pieces there are."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memset

from ._bits cimport (
    MAX_SIDE, MAX_WORDS, ManyWords, OneWord, Size, grow, has, lowest, next_bit, popcount, put,
    words_in,
)

include "_match_loose.pxi"
include "_match_lines.pxi"


cdef int fewest_waivers(const Spec* spec, const Board* board, int budget, int* cells) except -2:
    """The waivers that a match needs, or NO_MATCH past the budget. cells gets a bit per slot."""
    if spec.kinds & ~board.kinds:
        return NO_MATCH
    budget = min(budget, spec.grounded)
    if board.grid.words == 1:
        return match(<OneWord>1, spec, board, budget, cells)
    return match(<ManyWords>board.grid.words, spec, board, budget, cells)


cdef int most_met(const Spec* spec, const Board* board, int budget) except -2:
    if not spec.kinds & board.kinds:
        return 0
    budget = min(budget, spec.grounded)
    if board.grid.words == 1:
        return progress(<OneWord>1, spec, board, budget)
    return progress(<ManyWords>board.grid.words, spec, board, budget)


cdef inline int match(
    Size size, const Spec* spec, const Board* board, int budget, int* cells
) except -2:
    if spec.geometry == LINE:
        return match_line(size, spec, board, budget, cells)
    if spec.geometry == AROUND:
        return match_around(size, spec, board, budget, cells)
    cdef Tally met = tally(size, spec, board, whole_board(board), cells)
    if met.placed < spec.size or met.placed - met.exact > budget:
        return NO_MATCH
    return met.placed - met.exact


cdef inline int progress(Size size, const Spec* spec, const Board* board, int budget) except -2:
    if spec.geometry == LINE:
        return line_progress(size, spec, board, budget)
    if spec.geometry == AROUND:
        return around_progress(size, spec, board, budget)
    cdef Tally met = tally(size, spec, board, whole_board(board), NULL)
    return min(met.placed, met.exact + budget)
