# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True
"""Where a shape can go, found for every anchor at once. _placements.pyi documents the classes."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport INFINITY, NAN
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy, memset

from ._bits cimport (
    BLOCK, MAX_WORDS, Pair, both, count_bits, either, grow, has, load, lowest, next_bit, nth_bit,
    popcount, put, rank, shifted, store,
)
from ._cells cimport (
    bit_at, bits_of, clamped, grid_of, is_whole, new_set, same_grid, sequence_index, whole,
)
from ._parts cimport find_pockets, row_at

from collections.abc import Sequence
from types import GenericAlias

from boardcore.errors import GridError

from ._input import brief, each

include "_windows.pxi"
include "_ranking.pxi"

cdef extern from "_wide.h" nogil:
    bint has_wide "bc_has_wide"()
    int wide_anchors "bc_wide_anchors"(
        const unsigned char* cells, int size, int width, int stride,
        const word* room, const word* within, const word* touching, word* out,
    )

cdef bint wide = has_wide()


def _use_wide_vectors(bint wanted):
    """For tests and benchmarks, which compare the two kernels. Says whether they are now in use."""
    global wide
    wide = wanted and has_wide()
    return wide


# A board followed by as many zeros, so that a shift never has to test for the end.
cdef struct Padded:
    word bits[2 * MAX_WORDS]


cdef inline void pad(Padded* out, const word* bits, int stride) noexcept nogil:
    cdef int i = 0
    while i < stride:
        memcpy(&out.bits[i], &bits[i], BLOCK * sizeof(word))
        memset(&out.bits[stride + i], 0, BLOCK * sizeof(word))
        i += BLOCK


cdef inline int find_anchors(
    const Footprint* form, const Extent* grid, const Padded* free, const Padded* touching, word* out
) noexcept nogil:
    """Write the corners at which the form lies in free and meets touching, and count them.

    Shifting a board back by a cell's offset tells every anchor about that cell at once.
    """
    # A block is two pairs.
    cdef Pair fit, fit2, meet, meet2
    cdef size_t offset, at, start = 0
    cdef int cell, count = 0
    if form.width > grid.width or form.height > grid.height:
        memset(out, 0, grid.stride * sizeof(word))
        return 0
    cdef const word* room = grid.room + (form.width - 1) * grid.stride
    if wide:
        return wide_anchors(
            <const unsigned char*>form.cells, form.size, grid.width, grid.stride,
            room, free.bits, <const word*>touching, out,
        )
    while start < <size_t>grid.stride:
        fit, fit2 = load(room + start), load(room + start + 2)
        meet = meet2 = load(&free.bits[grid.stride])  # zeros
        for cell in range(form.size):
            offset = form.cells[cell].y * grid.width + form.cells[cell].x
            at = start + (offset >> 6)
            fit = both(fit, shifted(&free.bits[at], offset & 63))
            fit2 = both(fit2, shifted(&free.bits[at + 2], offset & 63))
            if touching:
                meet = either(meet, shifted(&touching.bits[at], offset & 63))
                meet2 = either(meet2, shifted(&touching.bits[at + 2], offset & 63))
        if touching:
            fit, fit2 = both(fit, meet), both(fit2, meet2)
        store(out + start, fit)
        store(out + start + 2, fit2)
        count += popcount(out[start]) + popcount(out[start + 1])
        count += popcount(out[start + 2]) + popcount(out[start + 3])
        start += BLOCK
    return count


cdef int refuse_board(const Footprint* form) except -1:
    raise GridError(
        "a Polyhex lies on hexes, not squares" if form.hex
        else "a Polyomino lies on squares, not hexes"
    )


cdef inline AnyGrid read_board(
    const Footprint* forms, free, touching, Padded* free_out, Padded* touching_out
):
    cdef AnyGrid grid = grid_of(free, "free")
    check_board(forms, grid)
    pad(free_out, (<AnySet>free).bits, grid.layout.stride)
    if touching is not None:
        pad(touching_out, bits_of(touching, grid, "touching"), grid.layout.stride)
    return grid


cdef Placements find_all(shape, const Footprint* forms, int orientations, free, touching):
    cdef Padded room, contact
    cdef AnyGrid grid = read_board(forms, free, touching, &room, &contact)
    cdef int i, stride = grid.layout.stride
    cdef Placements spots = Placements.__new__(Placements)
    spots.anchors = <word*>PyMem_Malloc(orientations * stride * sizeof(word))
    if not spots.anchors:
        raise MemoryError
    spots.shape, spots.grid = shape, grid
    spots.free, spots.touching = free, touching
    spots.forms, spots.orientations = forms, orientations
    for i in range(orientations):
        spots.counts[i] = find_anchors(
            &forms[i], &grid.layout, &room, NULL if touching is None else &contact,
            spots.anchors + i * stride,
        )
        spots.total += spots.counts[i]
    return spots


cdef bint find_any(const Footprint* forms, int orientations, free, touching) except -1:
    cdef Padded room, contact
    cdef AnyGrid grid = read_board(forms, free, touching, &room, &contact)
    cdef word anchors[MAX_WORDS]
    cdef int i
    for i in range(orientations):
        if find_anchors(
            &forms[i], &grid.layout, &room, NULL if touching is None else &contact, anchors
        ):
            return True
    return False


cdef AnySet cells_at(const Footprint* form, AnyGrid grid, int x, int y):
    cdef AnySet out = new_set(grid)
    cdef int i, anchor = bit_at(&grid.layout, x, y)
    for i in range(form.size):
        put(out.bits, anchor + form.cells[i].y * grid.layout.width + form.cells[i].x)
    return out


cdef inline bint same_form(const Footprint* a, const Footprint* b) noexcept:
    return a == b or (
        a != NULL and b != NULL and a.size == b.size
        and memcmp(a.cells, b.cells, a.size * sizeof(Offset)) == 0
    )


cdef Placement new_placement(
    shape, const Footprint* forms, AnyGrid grid, int anchor, int orientation
):
    cdef Placement spot = Placement.__new__(Placement)
    spot.shape, spot.grid = shape, grid
    spot.form = &forms[orientation]
    spot.x = anchor % grid.layout.width + grid.layout.left
    spot.y = anchor // grid.layout.width + grid.layout.top
    spot.orientation = orientation
    return spot


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class Placement:
    """A shape in one orientation at one place. Unpacks as `x, y, orientation`."""

    @classmethod
    def __class_getitem__(cls, types):
        return GenericAlias(cls, types)

    def __init__(self, *args, **kwargs):
        raise GridError("a Placement comes from Polyomino.placements() or tilings()")

    @property
    def cells(self):
        """The cells that it covers, made on demand."""
        if not self.form:
            raise GridError("this Placement has no shape")
        return cells_at(self.form, self.grid, self.x, self.y)

    def __iter__(self):
        return iter((self.x, self.y, self.orientation))

    def __eq__(self, other):
        if type(other) is not Placement:
            return NotImplemented
        cdef Placement spot = <Placement>other
        return (
            self.x == spot.x and self.y == spot.y and self.orientation == spot.orientation
            and same_form(self.form, spot.form) and same_grid(self.grid, spot.grid)
        )

    def __hash__(self):
        return (self.orientation * 64 + self.y) * 64 + self.x

    def __repr__(self):
        return f"<Placement x={self.x} y={self.y} orientation={self.orientation} of {self.shape!r}>"

    def __reduce__(self):
        return _restore_placement, (self.shape, self.cells)


def _restore_placement(shape, cells):
    return shape.placements(cells)[0]


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class Placements:
    """A lazy, immutable sequence of placements, by orientation and then in row-major order."""

    @classmethod
    def __class_getitem__(cls, types):
        return GenericAlias(cls, types)

    def __init__(self, *args, **kwargs):
        raise GridError("Placements come from Polyomino.placements()")

    def __dealloc__(self):
        PyMem_Free(self.anchors)

    cdef Placement make(self, int orientation, int anchor):
        return new_placement(self.shape, self.forms, self.grid, anchor, orientation)

    def __len__(self):
        return self.total

    def __getitem__(self, index):
        if type(index) is slice:
            return [self[i] for i in range(self.total)[index]]
        cdef int n = sequence_index(index, self.total), orientation = 0
        while n >= self.counts[orientation]:
            n -= self.counts[orientation]
            orientation += 1
        return self.make(
            orientation, nth_bit(self.anchors + orientation * self.grid.layout.stride, n)
        )

    def __iter__(self):
        cdef PlacementIterator spots = PlacementIterator.__new__(PlacementIterator)
        spots.source = self
        return spots

    def __reversed__(self):
        return map(self.__getitem__, reversed(range(self.total)))

    cdef int position(self, spot) except -2:
        """The bit of a member among the anchors, or -1 for anything else."""
        cdef Py_ssize_t x, y, orientation
        cdef Placement known = None
        if type(spot) is Placement:
            known = <Placement>spot
            x, y, orientation = known.x, known.y, known.orientation
        elif isinstance(spot, (tuple, list)) and len(spot) == 3:
            a, b, c = spot
            if not (is_whole(a) and is_whole(b) and is_whole(c)):
                return -1
            x, y, orientation = clamped(a, NULL), clamped(b, NULL), clamped(c, NULL)
        else:
            return -1
        if not 0 <= orientation < self.orientations:
            return -1
        cdef const Footprint* form = &self.forms[orientation]
        cdef const Extent* grid = &self.grid.layout
        if not in_bounds(form, grid, x, y):
            return -1
        if known is not None and not (
            same_form(form, known.form) and same_grid(self.grid, known.grid)
        ):
            return -1
        cdef int i = orientation * grid.stride * 64 + bit_at(grid, x, y)
        return i if has(self.anchors, i) else -1

    def __contains__(self, spot):
        return self.position(spot) >= 0

    def index(self, spot, /):
        """The position of a placement, or of an `(x, y, orientation)`."""
        cdef int i = self.position(spot)
        if i < 0:
            raise GridError(f"{brief(spot)} is not among the placements")
        return rank(self.anchors, i)

    def count(self, spot, /):
        """1 if the placement is among these, or else 0."""
        return int(self.position(spot) >= 0)

    def cover(self):
        """The cells that at least one placement covers."""
        if not self.forms:
            raise GridError("these Placements have no shape")
        cdef const Extent* grid = &self.grid.layout
        cdef AnySet out = new_set(self.grid)
        cdef const Footprint* form
        cdef const word* anchors
        cdef int orientation, cell, offset, skip, i
        cdef word carry
        for orientation in range(self.orientations):
            form = &self.forms[orientation]
            anchors = self.anchors + orientation * grid.stride
            for cell in range(form.size if self.counts[orientation] else 0):
                offset = form.cells[cell].y * grid.width + form.cells[cell].x
                skip, carry = offset >> 6, 0
                for i in range(grid.words - skip):
                    out.bits[i + skip] |= anchors[i] << (offset & 63) | carry
                    carry = anchors[i] >> 1 >> (63 - (offset & 63))
        return out

    def scores(self, *, covers=(), touches=(), meets=(), fills=(), pockets=(), among=None):
        """A score for each placement, summed from sets of cells and their weights."""
        return Ranking(self, (covers, touches, meets, fills, pockets), among).scores()

    def best(self, count, *, covers=(), touches=(), meets=(), fills=(), pockets=(), among=None):
        """That many `(score, placement)`, highest first. Equals keep their order."""
        return Ranking(self, (covers, touches, meets, fills, pockets), among).best(count)

    def __repr__(self):
        return f"<{self.total} placements of {self.shape!r}>"

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        return _restore_placements, (self.shape, self.free, self.touching)


def _restore_placements(shape, free, touching):
    return shape.placements(free, touching)


Sequence.register(Placements)


@cython.final
@cython.no_gc
@cython.internal
cdef class PlacementIterator:
    cdef Placements source
    cdef int start

    def __iter__(self):
        return self

    def __next__(self):
        cdef Placements spots = self.source
        if spots is None or not spots.total:
            raise StopIteration
        cdef int stride = spots.grid.layout.stride
        cdef int i = next_bit(spots.anchors, spots.orientations * stride, self.start)
        if i < 0:
            raise StopIteration
        self.start = i + 1
        return spots.make(i // (stride * 64), i % (stride * 64))
