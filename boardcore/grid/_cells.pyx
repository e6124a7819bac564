# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True
"""Grids and the sets of their cells. _cells.pyi documents them in full."""

cimport cython
from cpython.list cimport PyList_GET_ITEM, PyList_New, PyList_SET_ITEM
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport Py_EQ, Py_NE, PyObject, PyTypeObject
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.string cimport memcmp, memcpy

from ._algebra cimport combine_words, compare_words, overlap
from ._bits cimport (
    MAX_SIDE, MAX_WORDS, count_bits, east, flood, grow, has, mix, next_bit, north, nth_bit, put,
    rank, shift, south, west,
)
from ._parts cimport Partition, find_parts, find_pockets, put_run

import operator
from dataclasses import dataclass
from math import isqrt
from sys import intern

from boardcore.errors import GridError

from ._drawing import svg
from ._hex_text import hex_picture, hex_rows
from ._input import OutOfRange, ReadOnly, brief, each, read_rows
from .boards import _geometry as geometry
from .growing._endless import EndlessGrid

include "_arguments.pxi"
include "_class_makers.pxi"
include "boards/_rays.pxi"
include "boards/_components.pxi"
include "boards/_grid.pxi"


cdef inline bint equal_sets(AnySet a, AnySet b) noexcept:
    if a.bits[0] != b.bits[0] or not same_grid(a.grid, b.grid):
        return False
    return memcmp(a.bits, b.bits, a.grid.layout.words * sizeof(word)) == 0


@cython.no_gc
@cython.freelist(64)
cdef class AnySet:
    """All that a set of cells does, on any grid."""

    def __cinit__(self):
        self.grid = NOWHERE
        self.bits = self.small

    def __init__(self, *args, **kwargs):
        raise GridError("make a set with a grid, as in Grid.cells(), or with parse()")

    @property
    def kind(self):
        """Its grid's `kind`."""
        return self.grid.kind

    @property
    def origin(self):
        """The cell of the first character of `rows`."""
        return self.grid.origin

    @property
    def rows(self):
        """A string per row: "#" in the set, "." not in it, "~" outside the grid."""
        if self.awaits_rows:
            raise AttributeError("rows")
        # msgspec sorts a dataclass's fields without holding them, so the set must.
        if self.drawn is None:
            drawn = rows_of(self)
            if self.drawn is None:  # another thread may have been quicker
                self.drawn = drawn
        return self.drawn

    @rows.setter
    def rows(self, rows):
        # msgspec decodes a dataclass by allocating one and then setting its fields.
        if not self.awaits_rows or type(self) is not CellSet:
            raise ReadOnly(f"a {type(self).__name__} is immutable")
        cdef AnySet parsed = _parse_cells(rows)
        put_on_grid(self, parsed.grid)
        memcpy(self.bits, parsed.bits, self.grid.layout.words * sizeof(word))
        self.awaits_rows = False

    def __str__(self):
        if self.grid.layout.hex:
            return hex_picture(self.rows, self.kind == "flat")
        return "\n".join(self.rows)

    def _repr_svg_(self):
        return svg(self)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __hash__(self):
        return <Py_hash_t>(mix(self.bits, self.grid.layout.words, self.grid.layout.width) >> 1)

    def __richcmp__(self, other, int op):
        if not is_set(other):
            return NotImplemented
        if op == Py_EQ or op == Py_NE:
            return equal_sets(self, <AnySet>other) == (op == Py_EQ)
        cdef const word* theirs = bits_of(other, self.grid, "the other set")
        return compare_words(self.bits, op, theirs, self.grid.layout.words)

    def __and__(self, other):
        return combine(self, other, c"&")

    def __or__(self, other):
        return combine(self, other, c"|")

    def __xor__(self, other):
        return combine(self, other, c"^")

    def __sub__(self, other):
        return combine(self, other, c"-")

    def __invert__(self):
        cdef AnySet out = new_set(self.grid)
        combine_words(self.grid.layout.inside, c"-", self.bits, self.grid.layout.words, out.bits)
        return out

    def union(self, *others):
        """The cells that are in this set or in any of the others."""
        cdef AnySet out = copy_set(self.grid, self.bits)
        cdef const word* theirs
        for other in others:
            theirs = bits_of(other, self.grid, "each of the others")
            combine_words(out.bits, c"|", theirs, self.grid.layout.words, out.bits)
        return out

    def isdisjoint(self, other, /):
        """Whether the sets have no cell in common."""
        cdef const word* theirs = bits_of(other, self.grid, "the other set")
        return not overlap(self.bits, theirs, self.grid.layout.words)

    def __bool__(self):
        return next_bit(self.bits, self.grid.layout.words, 0) >= 0

    def __len__(self):
        return count_bits(self.bits, self.grid.layout.words)

    def __contains__(self, cell):
        return position(self, cell) >= 0

    def index(self, cell, /):
        """The position of a member, so that `cells[cells.index(cell)] == cell`."""
        cdef int i = position(self, cell)
        if i < 0:
            raise GridError(f"{brief(cell)} is not in the set")
        return rank(self.bits, i)

    def __getitem__(self, index):
        if type(index) is slice:
            return list(self)[index]
        cdef const Extent* grid = &self.grid.layout
        cdef int i = nth_bit(self.bits, sequence_index(index, count_bits(self.bits, grid.words)))
        return cell_at(grid, i)

    def __iter__(self):
        cdef CellIterator cells = CellIterator.__new__(CellIterator)
        cells.source = self
        return cells

    def neighbours(self, *, bint diagonal=False):
        """The cells outside the set that share a side with it, or with `diagonal` a corner."""
        cdef AnySet out = new_set(self.grid)
        grow(&self.grid.layout, self.bits, self.grid.layout.inside, diagonal, out.bits)
        combine_words(out.bits, c"-", self.bits, self.grid.layout.words, out.bits)
        return out

    def corners(self):
        """The cells outside the set that touch it by a corner, and nowhere by a side."""
        cdef const Extent* grid = &self.grid.layout
        cdef AnySet out = new_set(self.grid)
        cdef word beside[MAX_WORDS]
        grow(grid, self.bits, grid.inside, False, beside)
        grow(grid, self.bits, grid.inside, True, out.bits)
        combine_words(out.bits, c"-", beside, grid.words, out.bits)
        return out

    def edge(self):
        """The members with a side on a cell not in the set, on the outside or on the border."""
        cdef const Extent* grid = &self.grid.layout
        cdef const word* bits = self.bits
        cdef AnySet out = new_set(self.grid)
        cdef int i
        if grid.hex:
            hex_edge(grid, bits, out.bits)
            return out
        for i in range(grid.words):
            out.bits[i] = bits[i] & ~(
                east(grid, bits, i) & west(grid, bits, i)
                & north(grid, bits, i) & south(grid, bits, i)
            )
        return out

    def coast(self):
        """The members on the outside of a connected set, clockwise from its first."""
        return geometry.coast(self)

    def components(self, *, bint diagonal=False):
        """The connected parts, in the row-major order of their first cells."""
        return components_of(self, diagonal)

    def pockets(self, size):
        """The members whose connected part has fewer than `size` cells."""
        return pockets_of(self, natural(size, "size"))

    def census(self, areas):
        """For each area, how many members lie in it, and how many connected parts they make."""
        given = areas if type(areas) in (list, tuple) else each(areas, "areas")
        return [census_of(self, area) for area in given]

    def spread(self, steps, *, through=None):
        """The set, and the cells within that many side steps of it."""
        cdef Py_ssize_t distance = natural(steps, "steps")
        cdef const word* within = self.grid.layout.inside
        if through is not None:
            within = bits_of(through, self.grid, "through")
        cdef AnySet out = copy_set(self.grid, self.bits)
        flood(&self.grid.layout, out.bits, within, False, distance)
        return out

    def connects(self, a, b, *, bint diagonal=False):
        """Whether one connected part of the set has a cell of `a` and a cell of `b`."""
        return connects(self, a, b, diagonal)

    def slides(self, through, onto=None, *, reach=None, bint diagonal=False, directions=None):
        """Where pieces on these cells can go in a straight line across `through`."""
        return travel(self, through, onto, reach, diagonal, directions, False)

    def jumps(self, over, onto, *, reach=1, bint diagonal=False, directions=None):
        """The cells of `onto` that lie straight beyond a run of 1 to `reach` cells of `over`."""
        return travel(self, over, onto, reach, diagonal, directions, True)

    def in_a_row(self, n, *, bint diagonal=True):
        """The members that lie in an unbroken straight line of `n` or more."""
        return in_a_row(self, n, diagonal)


include "boards/_grid_classes.pxi"
include "boards/_set_classes.pxi"

cdef dict SET_CLASSES = {Grid: CellSet, CentredGrid: CentredSet, HexGrid: HexSet}

# What a bare set belongs to, so that no method has to check for a missing grid.
cdef AnyGrid NOWHERE = Grid(1, 1, ())


cdef tuple rows_of(AnySet cells):
    cdef const Extent* grid = &cells.grid.layout
    cdef char line[MAX_SIDE]
    cdef int x, i = 0
    rows = []
    for _ in range(grid.height):
        for x in range(grid.width):
            line[x] = c"#" if has(cells.bits, i) else c"." if has(grid.inside, i) else c"~"
            i += 1
        rows.append(line[:grid.width].decode("ascii"))
    return tuple(rows)


cdef inline int position(AnySet cells, cell) except -2:
    """The bit of a member, or -1 for anything else."""
    if not isinstance(cell, (tuple, list)) or len(cell) != 2:
        return -1
    x, y = cell
    if not (is_whole(x) and is_whole(y)):
        return -1
    cdef int i = bit_at(&cells.grid.layout, clamped(x, NULL), clamped(y, NULL))
    return i if i >= 0 and has(cells.bits, i) else -1


@cython.final
@cython.no_gc
@cython.internal
@cython.freelist(8)
cdef class CellIterator:
    cdef AnySet source
    cdef int start

    def __iter__(self):
        return self

    def __next__(self):
        if self.source is None:
            raise StopIteration
        cdef const Extent* grid = &self.source.grid.layout
        cdef int i = next_bit(self.source.bits, grid.words, self.start)
        if i < 0:
            raise StopIteration
        self.start = i + 1
        return cell_at(grid, i)


cdef inline object combine(AnySet cells, other, char op):
    cdef const word* theirs
    if not (is_set(other) or type(other) is tuple):
        return NotImplemented
    cdef AnySet out = new_set(cells.grid)
    if type(other) is tuple:
        put(out.bits, locate_cell(cells.grid, other))
        theirs = out.bits
    else:
        theirs = bits_of(other, cells.grid, "the other set")
    combine_words(cells.bits, op, theirs, cells.grid.layout.words, out.bits)
    return out


cdef AnySet copy_set(AnyGrid grid, const word* bits):
    cdef AnySet out = new_set(grid)
    memcpy(out.bits, bits, grid.layout.words * sizeof(word))
    return out
