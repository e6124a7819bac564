# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True
"""Polyominoes, polyhexes and their orientations. _shapes.pyi documents them in full."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc

from ._bits cimport MAX_SIDE, Extent, has, word
from ._cells cimport AnyGrid, AnySet, bit_at, bits_of, grid_of, point, whole
from ._placements cimport cells_at, check_board, find_all, find_any, in_bounds

from operator import index

from boardcore.errors import GridError

from ._cells import own_methods
from ._drawing import svg
from ._hex_text import hex_picture, hex_rows
from ._input import brief, each, read_rows

cdef enum:
    MAX_CELLS = 256


cdef tuple normalised(cells):
    """The cells moved to the top-left corner, in row-major order."""
    left, top = min([x for x, _ in cells]), min([y for _, y in cells])
    return tuple([point(x, y) for y, x in sorted([(y - top, x - left) for x, y in cells])])


cdef tuple turned(cells, bint hexes):
    return normalised([(-y, x + y if hexes else x) for x, y in cells])


cdef tuple mirrored(cells, bint hexes):
    return normalised([(-x - y if hexes else -x, y) for x, y in cells])


cdef tuple read_cells(cells, bint hexes):
    found = set()
    for cell in each(cells, "the cells of a shape"):
        try:
            x, y = cell
            found.add((index(x), index(y)))
        except (TypeError, ValueError):
            raise GridError(f"a cell is a pair of whole numbers, not {brief(cell)}") from None
        if len(found) > MAX_CELLS:
            raise GridError(f"a shape has at most {MAX_CELLS} cells")
    if not found:
        raise GridError("a shape needs at least one cell")
    reached = [found.pop()]
    for x, y in reached:
        beside = found.intersection([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)])
        if hexes:
            beside |= found.intersection([(x + 1, y - 1), (x - 1, y + 1)])
        found -= beside
        reached.extend(beside)
    if found:
        raise GridError("the cells of a shape must be connected by their sides")
    # A turn of a polyhex brings its third axis into the place of another.
    for axis in zip(*[(x, y, x + y if hexes else x) for x, y in reached]):
        if max(axis) - min(axis) >= MAX_SIDE:
            raise GridError(f"a shape is at most {MAX_SIDE} x {MAX_SIDE} cells")
    return normalised(reached)


cdef str drawn(tuple cells):
    rows = [["."] * (max([x for x, _ in cells]) + 1) for _ in range(cells[-1][1] + 1)]
    for x, y in cells:
        rows[y][x] = "#"
    return "/".join(["".join(row) for row in rows])


@cython.no_gc
cdef class AnyShape:
    """What Polyomino and Polyhex share."""

    def __cinit__(self, cells, *, bint rotate=True, bint flip=True):
        if type(self) not in (Polyomino, Polyhex):
            raise GridError("a shape is a Polyomino or a Polyhex")
        cdef bint hexes = type(self) is Polyhex
        given = read_cells(cells, hexes)
        found = []
        for form in (given, mirrored(given, hexes)) if flip else (given,):
            for _ in range((6 if hexes else 4) if rotate else 1):
                if form not in found:
                    found.append(form)
                form = turned(form, hexes)
        self.rotate, self.flip = rotate, flip
        self.orientations, self.key = tuple(found), frozenset(found)
        self.text = drawn(given)
        if hexes:
            self.text = hex_picture(self.text.replace(".", "~").split("/")).replace("\n", "/")

        cdef int i, j, size = len(given)
        self.offsets = <Offset*>PyMem_Malloc(len(found) * size * sizeof(Offset))
        if not self.offsets:
            raise MemoryError
        self.count = len(found)
        cdef Footprint* packed
        for i in range(self.count):
            packed = &self.forms[i]
            packed.hex = hexes
            packed.size, packed.cells = size, self.offsets + i * size
            for j in range(size):
                packed.cells[j].x, packed.cells[j].y = found[i][j]
                packed.width = max(packed.width, packed.cells[j].x + 1)
                packed.height = packed.cells[j].y + 1

    def __dealloc__(self):
        PyMem_Free(self.offsets)

    @property
    def cells(self):
        """The cells of orientation 0."""
        return self.orientations[0]

    def rotated(self, orientation):
        """The orientation after one clockwise turn; the same one if `rotate` is off."""
        cdef int i = checked(self, orientation)
        cells = turned(self.orientations[i], self.forms[0].hex)
        return self.orientations.index(cells) if self.rotate else i

    def flipped(self, orientation):
        """The orientation after swapping left and right; the same one if `flip` is off."""
        cdef int i = checked(self, orientation)
        cells = mirrored(self.orientations[i], self.forms[0].hex)
        return self.orientations.index(cells) if self.flip else i

    def placements(self, free, touching=None):
        """Every way to lie within `free` while covering at least one cell of `touching`."""
        return find_all(self, self.forms, self.count, free, touching)

    def fits(self, free, touching=None):
        """Whether there is any placement. Stops at the first orientation that has one."""
        return find_any(self.forms, self.count, free, touching)

    def allows(self, free, x, y, orientation, touching=None):
        """Whether this is one of the placements. False if any number is out of range."""
        cdef AnyGrid grid = grid_of(free, "free")
        check_board(self.forms, grid)
        cdef const word* contact = NULL
        if touching is not None:
            contact = bits_of(touching, grid, "touching")
        cdef Py_ssize_t left = whole(x, "x"), top = whole(y, "y")
        cdef Py_ssize_t turn = whole(orientation, "an orientation")
        if not (0 <= turn < self.count and in_bounds(&self.forms[turn], &grid.layout, left, top)):
            return False
        cdef const Footprint* form = &self.forms[turn]
        cdef bint met = not contact
        cdef int i, cell, anchor = bit_at(&grid.layout, left, top)
        for i in range(form.size):
            cell = anchor + form.cells[i].y * grid.layout.width + form.cells[i].x
            if not has((<AnySet>free).bits, cell):
                return False
            met = met or has(contact, cell)
        return met

    def at(self, grid, x, y, orientation):
        """The cells covered when that orientation's bounding box has its top left at `(x, y)`."""
        if not isinstance(grid, AnyGrid):
            raise GridError(f"grid must be a Grid or a HexGrid, not {brief(grid)}")
        check_board(self.forms, <AnyGrid>grid)
        cdef const Extent* layout = &(<AnyGrid>grid).layout
        cdef const Footprint* form = &self.forms[checked(self, orientation)]
        cdef Py_ssize_t left = whole(x, "x"), top = whole(y, "y")
        cdef AnySet cells
        cdef word outside = 0
        cdef int i
        if in_bounds(form, layout, left, top):
            cells = cells_at(form, <AnyGrid>grid, left, top)
            for i in range(layout.words):
                outside |= cells.bits[i] & ~layout.inside[i]
            if not outside:
                return cells
        raise GridError(
            f"{self.text} at ({brief(x)}, {brief(y)}) in orientation {orientation} "
            "reaches outside the grid"
        )

    def __len__(self):
        return self.forms[0].size

    def __eq__(self, other):
        return self.key == (<AnyShape>other).key if type(other) is type(self) else NotImplemented

    def __hash__(self):
        return hash(self.key)

    def __repr__(self):
        limits = ("" if self.rotate else ", rotate=False") + ("" if self.flip else ", flip=False")
        return f"{type(self).__name__}.parse({self.text!r}{limits})"

    def __str__(self):
        return (self.text if self.forms[0].hex else drawn(self.cells)).replace("/", "\n")

    def _repr_svg_(self):
        return svg(self)

    def __reduce__(self):
        if self.forms[0].hex:
            return _restore_polyhex, (self.cells, self.rotate, self.flip)
        return _parse_shape, (self.text, self.rotate, self.flip)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


@own_methods
@cython.binding(True)
class Polyomino(AnyShape):
    """A shape of 1 to 256 cells joined by their sides, with the orientations that it may take."""

    __slots__ = ()

    def __init__(self, cells, *, rotate=True, flip=True):
        pass  # for help(): AnyShape has read the arguments

    @staticmethod
    def parse(text, *, rotate=True, flip=True):
        """The shape that a rectangular picture of "#" and "." shows, such as ".#/##"."""
        return _parse_shape(text, rotate, flip)


@own_methods
@cython.binding(True)
class Polyhex(AnyShape):
    """A shape of 1 to 256 hexes joined by their sides, with up to twelve orientations."""

    __slots__ = ()

    def __init__(self, cells, *, rotate=True, flip=True):
        pass

    @staticmethod
    def parse(text, *, rotate=True, flip=True, flat=False):
        """The shape that a picture of hexes shows with "#", such as "# #/ #"."""
        rows = [row.replace("~", ".") for row in hex_rows(text, flat, "a shape")]
        return Polyhex(filled(rows), rotate=rotate, flip=flip)


def _restore_polyhex(cells, rotate, flip):
    return Polyhex(cells, rotate=rotate, flip=flip)


cdef int checked(AnyShape shape, orientation) except -1:
    cdef Py_ssize_t i = whole(orientation, "an orientation")
    if not 0 <= i < shape.count:
        raise GridError(
            f"{shape.text} has orientations 0 to {shape.count - 1}, not {brief(orientation)}"
        )
    return i


def fitting(shapes, free, touching=None, *, among=None):
    """The names of the shapes that have any placement. `among` picks names, and gives the order."""
    if not isinstance(shapes, dict):
        raise GridError(f"shapes must be a dict from name to Polyomino, not {brief(shapes)}")
    grid_of(free, "free")
    cdef list found = []
    for name in among if type(among) is list else each(shapes if among is None else among, "among"):
        try:
            shape = shapes[name]
        except (KeyError, TypeError):
            raise GridError(f"there is no shape named {brief(name)}") from None
        if not isinstance(shape, AnyShape):
            raise GridError(f"{brief(name)} must name a Polyomino or Polyhex, not {brief(shape)}")
        if find_any((<AnyShape>shape).forms, (<AnyShape>shape).count, free, touching):
            found.append(name)
    return found


cdef list filled(rows):
    cells = []
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            if mark == "#":
                cells.append((x, y))
            elif mark != ".":
                raise GridError(f"a shape is drawn with '#' and '.', not {mark!r}")
    return cells


def _parse_shape(text, rotate, flip):
    rows = read_rows(text, "a shape")
    cdef AnyShape shape = Polyomino(filled(rows), rotate=rotate, flip=flip)
    shape.text = "/".join(rows)
    return shape
