# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True
"""Patterns of pieces over ground. _patterns.pyi documents them in full."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memset

from ._bits cimport MAX_WORDS, has, word
from ._cells cimport (
    AnyGrid, AnySet, bits_of, cell_at, grid_of, natural, new_set, sequence_index, whole,
)
from ._matching cimport (
    ANYWHERE, AROUND, LINE, MAX_KINDS, MAX_SLOTS, NO_MATCH, Lineup, LooseSlot, PatternSlot, Spec,
    fewest_missing, fewest_waivers, most_met,
)

from collections import namedtuple
from itertools import islice

from boardcore.errors import GridError

from ._input import brief, each

Found = namedtuple("Found", ["cells", "waived"], module="boardcore.grid")
Found.__doc__ = "A match: the cell of each slot, and those whose ground condition was waived."

cdef dict GEOMETRIES = {"anywhere": ANYWHERE, "line": LINE, "around": AROUND}

# How many kinds a board must have.
cdef struct Needs:
    int pieces
    int ground


cdef int read_kind(kind, str what) except -1:
    cdef Py_ssize_t number = whole(kind, what)
    if not 0 <= number < MAX_KINDS:
        raise GridError(f"{what} is from 0 to {MAX_KINDS - 1}, not {brief(kind)}")
    return number


cdef tuple read_slot(slot):
    try:
        piece, ground = slot
    except (TypeError, ValueError):
        raise GridError(
            f"a slot is a pair (piece kind, ground kind or None), not {brief(slot)}"
        ) from None
    if ground is not None:
        ground = read_kind(ground, "a kind of ground")
    return read_kind(piece, "a kind of piece"), ground


cdef inline int read_budget(waivers) except -1:
    return min(natural(waivers, "waivers"), <Py_ssize_t>MAX_SLOTS)


cdef inline tuple as_tuple(values, str what):
    if type(values) is tuple or type(values) is list:
        return tuple(values)
    return tuple(each(values, what))


cdef inline int require(Py_ssize_t given, int needed, str what) except -1:
    if given < needed:
        raise GridError(f"a pattern names kind {needed - 1}, but {what} has only {given} kinds")
    return 0


cdef tuple read_board(Lineup* board, pieces, ground, Needs needs):
    """Point the board at the sets. It is valid for as long as the result is held."""
    cdef tuple kinds = as_tuple(pieces, "pieces"), terrain = as_tuple(ground, "ground")
    require(len(kinds), needs.pieces, "pieces")
    require(len(terrain), needs.ground, "ground")
    if not needs.pieces:
        return None
    cdef AnyGrid grid = grid_of(kinds[0], "a kind of piece")
    cdef int i
    for i in range(needs.pieces):
        board.pieces[i] = bits_of(kinds[i], grid, "a kind of piece")
    for i in range(needs.ground):
        board.ground[i + 1] = bits_of(terrain[i], grid, "a kind of ground")
    board.grid, board.ground[0] = &grid.layout, grid.layout.inside
    return kinds, terrain, grid


cdef inline const word* read_free(tuple held, free) except NULL:
    cdef AnyGrid grid = held[2]
    return grid.layout.inside if free is None else bits_of(free, grid, "free")


@cython.final
@cython.no_gc
cdef class Pattern:
    """An arrangement of kinds of piece on kinds of ground, compiled once."""

    cdef readonly tuple slots
    cdef str name
    cdef Spec spec
    cdef Needs needs

    def __cinit__(self, name, slots, bint wide):
        if type(name) is not str or name not in GEOMETRIES:
            raise GridError("make a Pattern with Pattern.anywhere(), .line() or .around()")
        cdef Spec* spec = &self.spec
        self.name, spec.geometry, spec.wide = name, GEOMETRIES[name], wide
        most = (9 if wide else 5) if spec.geometry == AROUND else MAX_SLOTS
        self.slots = tuple([read_slot(slot) for slot in islice(each(slots, "slots"), most + 1)])
        if not self.slots:
            raise GridError("a pattern needs at least one slot")
        if len(self.slots) > most:
            raise GridError(f"this kind of pattern has at most {most} slots")

        cdef PatternSlot packed
        for piece, ground in self.slots:
            packed = PatternSlot(piece, 0 if ground is None else ground + 1)
            spec.slots[spec.size] = packed
            spec.size += 1
            spec.grounded += packed.ground != 0
            self.needs.pieces = max(self.needs.pieces, packed.piece + 1)
            self.needs.ground = max(self.needs.ground, packed.ground)

        cdef int i, first = spec.geometry == AROUND
        for i in range(spec.size, MAX_SLOTS):
            spec.slots[i] = spec.slots[i - 1]
        kinds = [piece for piece, _ in self.slots[first:]]
        for piece, i in sorted(zip(kinds, range(first, spec.size))):
            spec.loose[spec.loose_size] = LooseSlot(
                piece, spec.slots[i].ground, i, kinds.count(piece)
            )
            spec.loose_size += 1

    @staticmethod
    def anywhere(slots):
        """Up to 32 slots, whose pieces may stand anywhere."""
        return Pattern("anywhere", slots, False)

    @staticmethod
    def line(slots, *, gaps=True):
        """Up to 32 slots in this order along one row or column, read in either direction."""
        return Pattern("line", slots, gaps)

    @staticmethod
    def around(slots, *, diagonal=True):
        """A centre, then up to 8 slots among its neighbours (4 without `diagonal`)."""
        return Pattern("around", slots, diagonal)

    def waivers(self, pieces, ground):
        """The fewest ground conditions to waive for a match, or None if no number will do."""
        cdef Lineup board
        _held = read_board(&board, pieces, ground, self.needs)
        cdef int fewest = fewest_waivers(&self.spec, &board, MAX_SLOTS, NULL)
        return None if fewest == NO_MATCH else fewest

    def matches(self, pieces, ground, waivers=0):
        """Whether the board shows the pattern, waiving at most that many ground conditions."""
        cdef Lineup board
        _held = read_board(&board, pieces, ground, self.needs)
        return fewest_waivers(&self.spec, &board, read_budget(waivers), NULL) != NO_MATCH

    def find(self, pieces, ground, waivers=None):
        """A match with the fewest waivers, or None if there is none within `waivers`."""
        cdef Lineup board
        cdef int bits[MAX_SLOTS]
        cdef int i, budget = MAX_SLOTS if waivers is None else read_budget(waivers)
        _held = read_board(&board, pieces, ground, self.needs)
        if fewest_waivers(&self.spec, &board, budget, bits) == NO_MATCH:
            return None
        cells, waived = [], []
        for i in range(self.spec.size):
            cells.append(cell_at(board.grid, bits[i]))
            if not has(board.ground[self.spec.slots[i].ground], bits[i]):
                waived.append(cells[i])
        return Found(tuple(cells), tuple(waived))

    def progress(self, pieces, ground, waivers=0):
        """The most slots that the pieces, as they stand, meet at once."""
        cdef Lineup board
        _held = read_board(&board, pieces, ground, self.needs)
        return most_met(&self.spec, &board, read_budget(waivers))

    def distance(self, pieces, ground, waivers=0, *, free=None):
        """The fewest pieces to bring for a match, or None if no number will do."""
        cdef Lineup board
        held = read_board(&board, pieces, ground, self.needs)
        cdef int missing = fewest_missing(
            &self.spec, &board, read_free(held, free), read_budget(waivers), NULL
        )
        return None if missing == NO_MATCH else missing

    def wanted(self, pieces, ground, waivers=0, *, free=None):
        """For each kind that it names, the cells on which one more would shorten the distance."""
        cdef Lineup board
        cdef word by_slot[MAX_SLOTS * MAX_WORDS]
        held = read_board(&board, pieces, ground, self.needs)
        cdef int slot, i, words = board.grid.words
        memset(by_slot, 0, self.spec.size * words * sizeof(word))
        fewest_missing(&self.spec, &board, read_free(held, free), read_budget(waivers), by_slot)
        cdef AnySet cells
        found = {}
        for slot in range(self.spec.size):
            cells = found.setdefault(self.spec.slots[slot].piece, new_set(held[2]))
            for i in range(words):
                cells.bits[i] |= by_slot[slot * words + i]
        return found

    def __reduce__(self):
        return Pattern, (self.name, self.slots, self.spec.wide)

    def __eq__(self, other):
        return self.__reduce__() == other.__reduce__() if type(other) is Pattern else NotImplemented

    def __hash__(self):
        return hash((self.name, self.slots))

    def __repr__(self):
        option = {"anywhere": "", "line": ", gaps=False", "around": ", diagonal=False"}[self.name]
        return f"Pattern.{self.name}({list(self.slots)}{'' if self.spec.wide else option})"

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


cdef enum PatternQuery:
    WAIVERS
    MATCHING
    PROGRESS
    DISTANCE


@cython.final
@cython.no_gc
cdef class Patterns:
    """Many patterns, to be checked against one board in one call."""

    cdef tuple patterns
    cdef const Spec** specs
    cdef Needs needs

    def __cinit__(self, patterns):
        cdef tuple given = as_tuple(patterns, "patterns")
        self.specs = <const Spec**>PyMem_Malloc(len(given) * sizeof(Spec*))
        if not self.specs:
            raise MemoryError
        cdef Pattern pattern
        cdef Py_ssize_t i
        for i in range(len(given)):
            if type(given[i]) is not Pattern:
                raise GridError(f"item {i} of patterns must be a Pattern, not {brief(given[i])}")
            pattern = given[i]
            self.specs[i] = &pattern.spec
            self.needs.pieces = max(self.needs.pieces, pattern.needs.pieces)
            self.needs.ground = max(self.needs.ground, pattern.needs.ground)
        self.patterns = given

    def __dealloc__(self):
        PyMem_Free(self.specs)

    cdef list ask(self, PatternQuery question, pieces, ground, int budget, among, free=None):
        cdef Lineup board
        if type(among) is list and not among:  # an empty hand
            return []
        held = read_board(&board, pieces, ground, self.needs)
        cdef tuple chosen = None if among is None else as_tuple(among, "among")
        cdef Py_ssize_t n, i, total = len(self.patterns)
        cdef int answer
        answers = []
        for n in range(total if chosen is None else len(chosen)):
            i = n if chosen is None else whole(chosen[n], "an index in among")
            if not 0 <= i < total:
                raise GridError(f"there is no pattern {brief(chosen[n])} among {total}")
            if question == PROGRESS:
                answers.append(most_met(self.specs[i], &board, budget))
                continue
            if question == DISTANCE:
                answer = fewest_missing(self.specs[i], &board, read_free(held, free), budget, NULL)
            else:
                answer = fewest_waivers(self.specs[i], &board, budget, NULL)
            if question != MATCHING:
                answers.append(None if answer == NO_MATCH else answer)
            elif answer != NO_MATCH:
                answers.append(i)
        return answers

    def waivers(self, pieces, ground, among=None):
        """`Pattern.waivers` for each pattern."""
        return self.ask(WAIVERS, pieces, ground, MAX_SLOTS, among)

    def matching(self, pieces, ground, waivers=0, among=None):
        """The indexes of the patterns that match, each with up to that many waivers."""
        return self.ask(MATCHING, pieces, ground, read_budget(waivers), among)

    def progress(self, pieces, ground, waivers=0, among=None):
        """`Pattern.progress` for each pattern."""
        return self.ask(PROGRESS, pieces, ground, read_budget(waivers), among)

    def distances(self, pieces, ground, waivers=0, among=None, *, free=None):
        """`Pattern.distance` for each pattern."""
        return self.ask(DISTANCE, pieces, ground, read_budget(waivers), among, free)

    def __len__(self):
        return len(self.patterns)

    def __iter__(self):
        return iter(self.patterns)

    def __getitem__(self, index):
        return self.patterns[sequence_index(index, len(self.patterns))]

    def __repr__(self):
        return f"<{len(self.patterns)} patterns>"

    def __reduce__(self):
        return Patterns, (self.patterns,)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self
