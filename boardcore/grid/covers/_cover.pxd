cimport cython

from .._bits cimport MAX_WORDS, word
from .._cells cimport AnyGrid
from .._placements cimport Footprint

cdef enum:
    CHUNK = 4  # bits of state per look-up: larger tables cost more to build than they save
    ENTRIES = 1 << CHUNK
    STRIDE = 3  # a small problem's probes come in runs of this many
    BLANK = -1
    GAPS = 4  # a rectangle has two, or three if of hexes; a ragged outline adds more
    IGNORED = -1  # the number of a cell that has no bit of state

# One move of the search: a placement, or leaving an optional cell BLANK.
cdef struct Option:
    word cells  # only when the cells fit in a word
    word tick  # added to its piece's counter
    short kind
    short due  # its area, if the piece must be used
    short spent  # its area, if the piece need not be used
    short anchor  # its top left, as a bit of the grid
    short first  # its lowest cell
    unsigned char orientation

cdef struct PieceStock:
    const Footprint* forms
    int counter  # the state word that holds its counter
    int spent_bit  # the state bit that is set when none is left, or -1
    word tick  # one, in its counter's place
    bint exact  # all of them must be used
    int first_loose  # in a rough cover, its options that cover no required cell
    int loose

# Up to 64 options with the same lowest cell.
cdef struct OptionGroup:
    word members
    int option
    int probe
    int probes

# The cells that have a neighbour whose number is higher by so much.
cdef struct Gap:
    word cells
    int distance


@cython.final
@cython.no_gc
cdef class Cover:
    cdef AnyGrid grid
    cdef tuple shapes
    cdef list order
    cdef bint rough, apart, diagonal
    cdef int area  # the usable cells
    cdef int cells  # those of them that have a bit of state
    cdef int required, owed, kind_count, option_count, first_loose
    cdef int cell_words, state_words
    cdef bint small  # the cells fit in one word, and the counters in another
    cdef int cell_probes, stock_probes  # per group, if small
    cdef Gap gaps[GAPS]  # the commonest, if small
    cdef word sociable  # the required cells that no option covers without a cell beside them
    cdef short number[MAX_WORDS * 64]  # by bit of the grid
    cdef word* start
    cdef PieceStock* kinds
    cdef Option* options
    cdef int* first_group  # by cell
    cdef OptionGroup* groups
    cdef int* probe_bits
    cdef word* allowed  # per probe and value of its chunk: the members that it does not block

    cdef int number_cells(self, const word* free, const word* usable) except -1
    cdef int stock(self, list pieces) except -1
    cdef int list_options(self, problem) except -1
    cdef bint touches(self, const Option* option, const word* cells) noexcept
    cdef void surround(self, const Option* option, word* out) noexcept nogil
    cdef int needs(self, const Option* option, int* bits) noexcept
    cdef list choose_probes(self, const OptionGroup* group, int cell)
    cdef int find_gaps(self) except -1
    cdef int tabulate(self, int options) except -1
    cdef void fill_tables(self, const OptionGroup* group) noexcept
    cdef tuple described(self, int option)
    cdef int option_over(self, int kind, list cells) except -1
    cdef object placement(self, const Option* option, shape)
    cdef tuple arranged(self, const int* options, int count)

    cdef inline const Footprint* footprint(self, const Option* option) noexcept nogil:
        return &self.kinds[option.kind].forms[option.orientation]


cdef inline word across(const Gap* gap, word cells) noexcept nogil:
    return cells >> gap.distance & gap.cells | (cells & gap.cells) << gap.distance


cdef inline word beside(const Gap* gaps, word cells) noexcept nogil:
    """In a small cover, the cells that are one of the gaps away from any of these."""
    return (
        across(gaps, cells) | across(gaps + 1, cells)
        | across(gaps + 2, cells) | across(gaps + 3, cells)
    )


cdef inline int cell_of(
    const short* number, int width, const Footprint* form, int anchor, int i
) noexcept nogil:
    return number[anchor + form.cells[i].y * width + form.cells[i].x]
