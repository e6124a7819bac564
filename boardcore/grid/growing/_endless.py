"""A grid with no edge, and its sets. They list their cells, so distance costs nothing."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import count, islice
from operator import itemgetter
from typing import Any, Literal, NoReturn, Self, overload

from msgspec import Struct
from msgspec.structs import force_setattr

from boardcore.errors import GridError

from .._drawing import svg
from .._input import MAX_SIDE, OutOfRange, brief, each, whole_number
from ..boards import _geometry as geometry
from ..boards._geometry import Cell, moved

FARTHEST = 10**15  # a browser reads whole numbers exactly only a little further
MOST_CELLS = 100_000  # so that a mistaken radius is an error, and not the end of memory

ROW_MAJOR = itemgetter(1, 0)


class EndlessGrid(Struct, frozen=True, forbid_unknown_fields=True):
    """Squares or hexes that go on for ever in every direction, for a board that grows or drifts.

    It has the methods of any grid, but for those that need a whole board, such as ``all``.
    ``window`` and ``reach`` concern only action ids and a learner's planes, never the rules.

    The window is centred on the cells that the public state holds or names. A cell that sticks out
    of it borrows a slot that nothing needs, which the ``stray`` planes mark. Coordinates run to
    10**15 either way, and a set has at most 100,000 cells.

    >>> list(EndlessGrid().cell(-500, 9000).neighbours())
    [(-500, 8999), (-501, 9000), (-499, 9000), (-500, 9001)]
    """

    kind: Literal["square", "pointy", "flat"] = "square"
    """The shape of a cell: "square", or a hexagon with a "pointy" or a "flat" top."""
    window: int = 21
    """The side of a learner's planes. ``window ** 2`` cells have action ids at any one time."""
    reach: int = 1
    """A cell is sure to have an id if it is within this many steps of one that is in use."""

    def __post_init__(self) -> None:
        if self.kind not in ("square", "pointy", "flat"):
            raise GridError(
                f"a kind of cell is 'square', 'pointy' or 'flat', not {brief(self.kind)}"
            )
        force_setattr(self, "window", whole_number(self.window, "a window", 3, MAX_SIDE))
        force_setattr(self, "reach", whole_number(self.reach, "a reach", 0, self.window // 2))

    @property
    def directions(self) -> tuple[Cell, ...]:
        """The step across each side."""
        return geometry.SQUARE_SIDES if self.kind == "square" else geometry.HEX_SIDES

    @property
    def sides(self) -> range:
        """The numbers of a cell's sides, clockwise from the one towards ``(1, 0)``."""
        return range(len(self.directions))

    @property
    def empty(self) -> "EndlessSet":
        """The set of no cells."""
        return set_of(self, ())

    @property
    def edge(self) -> "EndlessSet":
        """The set of no cells, as there is no edge."""
        return self.empty

    @property
    def all(self) -> NoReturn:
        """An error: no set holds every cell."""
        raise GridError("an EndlessGrid has no set of all its cells: try frontier() or spread()")

    def cells(self, cells: Iterable[Cell], /) -> "EndlessSet":
        """The set of these cells."""
        return set_of(self, _read_cells(cells))

    def cell(self, x: int, y: int) -> "EndlessSet":
        """The set of one cell."""
        return self.cells([(x, y)])

    def beside(self, cell: Cell, side: int) -> Cell:
        """The cell across that side."""
        return moved(read_cell(cell), self.directions[self.turned(side, 0)])

    def opposite(self, side: int) -> int:
        """The side of the next cell that touches this side."""
        return self.turned(side, len(self.directions) // 2)

    def turned(self, side: int, turns: int) -> int:
        """Where a side lies after that many clockwise turns, which may be negative."""
        sides = len(self.directions)
        return (whole_number(side, "a side", 0, sides - 1) + whole_number(turns, "turns")) % sides

    def distance(self, a: Cell, b: Cell, *, diagonal: bool = False) -> int:
        """The fewest steps from one cell to another."""
        (x1, y1), (x2, y2) = read_cell(a), read_cell(b)
        across, down = abs(x2 - x1), abs(y2 - y1)
        if self.kind != "square":
            return max(across, down, abs(x2 - x1 + y2 - y1))
        return max(across, down) if diagonal else across + down

    def ring(self, centre: Cell, radius: int, *, diagonal: bool = False) -> "EndlessSet":
        """The cells at exactly that distance from a cell."""
        centre, radius = read_cell(centre), whole_number(radius, "a radius", 0, MOST_CELLS // 8)
        square = self.kind == "square" and diagonal
        corners = geometry.SQUARE_RAYS[4:] if square else self.directions
        found = {centre} if radius == 0 else set()
        for (x1, y1), (x2, y2) in zip(corners, (*corners[1:], corners[0]), strict=True):
            halves = 2 if square else 1  # a square's side is twice its radius
            dx, dy = (x2 - x1) // halves, (y2 - y1) // halves
            start = moved(centre, (x1 * radius, y1 * radius))
            found.update(moved(start, (dx * n, dy * n)) for n in range(halves * radius))
        return set_of(self, found)

    def line(self, a: Cell, b: Cell) -> "EndlessSet":
        """The cells from one to another, both included, which must be in a straight line."""
        (a, b), steps = self._ends(a, b), self.distance(a, b, diagonal=True)
        for dx, dy in self._rays(diagonal=True):
            if moved(a, (dx * steps, dy * steps)) == b:
                return set_of(self, [moved(a, (dx * n, dy * n)) for n in range(steps + 1)])
        raise GridError(f"{a} and {b} are not in a straight line")

    def sight(self, a: Cell, b: Cell) -> list[Cell]:
        """The cells that a line between two centres crosses, in order, with both ends."""
        return geometry.sight(*self._ends(a, b), self.kind != "square")

    def sees(self, a: Cell, b: Cell, blocked: "EndlessSet") -> bool:
        """Whether the line between two centres is clear of the blocked cells between them."""
        walls = self._members(blocked, "blocked")
        return geometry.sees(*self._ends(a, b), walls, self.kind != "square")

    def _ends(self, a: Cell, b: Cell) -> tuple[Cell, Cell]:
        if self.distance(a, b) > MOST_CELLS // 8:
            raise GridError(f"a line is at most {MOST_CELLS // 8:,} steps long")
        return read_cell(a), read_cell(b)

    def _rays(self, diagonal: bool) -> tuple[Cell, ...]:
        return geometry.SQUARE_RAYS if diagonal and self.kind == "square" else self.directions

    def _members(self, cells: object, what: str) -> frozenset[Cell]:
        """Those of an argument that must be a set on this grid."""
        if not isinstance(cells, EndlessSet):
            raise GridError(f"{what} must be an EndlessSet, not {brief(cells)}")
        if cells.grid != self:
            raise GridError(f"{what} is on a different grid: {cells.grid}, not {self}")
        return cells._plain


class EndlessSet(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """An immutable set of cells on one EndlessGrid, in row-major order.

    It has the methods of a ``CellSet``, but for ``~`` and ``rows``. Shapes, patterns and tilings
    need a grid with an edge. msgspec encodes and decodes it as its ``grid`` and its ``members``.
    """

    grid: EndlessGrid
    """The grid that it lies on."""
    members: tuple[tuple[int, int], ...]
    """Its cells, in order."""

    def __post_init__(self) -> None:
        if not isinstance(self.grid, EndlessGrid):
            raise GridError(f"an EndlessSet lies on an EndlessGrid, not {brief(self.grid)}")
        force_setattr(self, "members", tuple(sorted(_read_cells(self.members), key=ROW_MAJOR)))

    @cached_property
    def _plain(self) -> frozenset[Cell]:
        return frozenset(self.members)

    @cached_property
    def _positions(self) -> dict[Cell, int]:
        return dict(zip(self.members, count()))

    @property
    def kind(self) -> Literal["square", "pointy", "flat"]:
        """Its grid's ``kind``."""
        return self.grid.kind

    def index(self, cell: Cell, /) -> int:
        """The position of a member, so that ``cells[cells.index(cell)] == cell``."""
        if cell not in self:
            raise GridError(f"{brief(cell)} is not in the set")
        return self._positions[cell[0], cell[1]]

    def union(self, *others: "EndlessSet") -> "EndlessSet":
        """The cells that are in this set or in any of the others."""
        return self._like(self._plain.union(*map(self._other, others)))

    def isdisjoint(self, other: "EndlessSet", /) -> bool:
        """Whether the sets have no cell in common."""
        return self._plain.isdisjoint(self._other(other))

    def neighbours(self, *, diagonal: bool = False) -> "EndlessSet":
        """The cells outside the set that share a side with it, or with ``diagonal`` a corner."""
        return self._like(_near(self.members, self.grid._rays(diagonal)) - self._plain)

    def corners(self) -> "EndlessSet":
        """The cells outside the set that touch it by a corner, and nowhere by a side."""
        return self.neighbours(diagonal=True) - self.neighbours()

    def edge(self) -> "EndlessSet":
        """The members with a side on a cell that is not in the set."""
        return self._like(_near(self.neighbours(), self.grid.directions) & self._plain)

    def coast(self) -> list[Cell]:
        """The members on the outside of a connected set, clockwise from its first."""
        return geometry.coast(self)

    def components(self, *, diagonal: bool = False) -> list["EndlessSet"]:
        """The connected parts, in the row-major order of their first cells."""
        left, parts = set(self.members), []
        for first in self.members:
            if first in left:
                part = _flood({first}, self.grid._rays(diagonal), left.intersection)
                left -= part
                parts.append(self._like(part))
        return parts

    def pockets(self, size: int) -> "EndlessSet":
        """The members whose connected part has fewer than ``size`` cells."""
        size = whole_number(size, "size", 0)
        return self.grid.empty.union(*[part for part in self.components() if len(part) < size])

    def census(self, areas: Iterable["EndlessSet"]) -> list[tuple[int, int]]:
        """For each area, how many members lie in it, and how many connected parts they make."""
        inside = [self._like(self._plain & self._other(area)) for area in each(areas, "areas")]
        return [(len(cells), len(cells.components())) for cells in inside]

    def spread(self, steps: int, *, through: "EndlessSet | None" = None) -> "EndlessSet":
        """The set, and the cells within that many side steps of it that enter only ``through``."""
        allowed = set if through is None else self.grid._members(through, "through").intersection
        steps = whole_number(steps, "steps", 0)
        return self._like(_flood(self._plain, self.grid.directions, allowed, steps))

    def connects(self, a: "EndlessSet", b: "EndlessSet", *, diagonal: bool = False) -> bool:
        """Whether one connected part of the set has a cell of ``a`` and a cell of ``b``."""
        start = self._plain & self._other(a)
        reached = _flood(start, self.grid._rays(diagonal), self._plain.intersection)
        return not reached.isdisjoint(self._other(b))

    def slides(
        self,
        through: "EndlessSet",
        onto: "EndlessSet | None" = None,
        *,
        reach: int | None = None,
        diagonal: bool = False,
        directions: Iterable[Cell] | None = None,
    ) -> "EndlessSet":
        """Where pieces on these cells can go in a straight line across ``through``."""
        way = self.grid._members(through, "through")
        ends = way if onto is None else way | self.grid._members(onto, "onto")
        most = None if reach is None else whole_number(reach, "reach", 0)
        fronts = self._fronts(way, 0, most, diagonal, directions)
        return self._like(ends & set().union(*fronts))

    def jumps(
        self,
        over: "EndlessSet",
        onto: "EndlessSet",
        *,
        reach: int | None = 1,
        diagonal: bool = False,
        directions: Iterable[Cell] | None = None,
    ) -> "EndlessSet":
        """The cells of ``onto`` straight beyond a run of 1 to ``reach`` cells of ``over``."""
        most = None if reach is None else whole_number(reach, "reach", 0) + 1
        fronts = self._fronts(self.grid._members(over, "over"), 1, most, diagonal, directions)
        return self._like(self.grid._members(onto, "onto") & set().union(*fronts))

    def in_a_row(self, n: int, *, diagonal: bool = True) -> "EndlessSet":
        """The members that lie in an unbroken straight line of ``n`` or more."""
        n, found = whole_number(n, "the length of a row", 1), set[Cell]()
        for dx, dy in (step for step in self.grid._rays(diagonal) if step > (0, 0)):
            for first in self._plain - _near(self.members, [(dx, dy)]):
                row = [first]
                while (following := moved(row[-1], (dx, dy))) in self._plain:
                    row.append(following)
                if len(row) >= n:
                    found.update(row)
        return self._like(found)

    def _fronts(
        self, way: frozenset[Cell], skip: int, most: int | None, diagonal: bool, directions: Any
    ) -> Iterator[set[Cell]]:
        """Where each step along each direction lands, if all earlier ones kept to the way."""
        steps = self.grid._rays(diagonal) if directions is None else _read_cells(directions)
        if (0, 0) in steps:
            raise GridError("a direction must move")
        for step in steps:
            front, taken = self._plain, 0
            while front and taken != most:
                landed, taken = _near(front, [step]), taken + 1
                if taken > skip:
                    yield landed
                front = way & landed

    def _like(self, cells: Iterable[Cell]) -> "EndlessSet":
        return set_of(self.grid, cells)

    def _other(self, other: object) -> frozenset[Cell]:
        return self.grid._members(other, "the other set")

    def _operand(self, other: object) -> frozenset[Cell]:
        return self._other(self.grid.cells([other]) if type(other) is tuple else other)

    def __and__(self, other: "EndlessSet | Cell") -> "EndlessSet":
        return self._like(self._plain & self._operand(other))

    def __or__(self, other: "EndlessSet | Cell") -> "EndlessSet":
        return self._like(self._plain | self._operand(other))

    def __xor__(self, other: "EndlessSet | Cell") -> "EndlessSet":
        return self._like(self._plain ^ self._operand(other))

    def __sub__(self, other: "EndlessSet | Cell") -> "EndlessSet":
        return self._like(self._plain - self._operand(other))

    def __invert__(self) -> NoReturn:
        raise GridError("~ would give endlessly many cells: subtract from a set, such as spread(2)")

    def __le__(self, other: "EndlessSet") -> bool:
        return self._plain <= self._other(other)

    def __lt__(self, other: "EndlessSet") -> bool:
        return self._plain < self._other(other)

    def __ge__(self, other: "EndlessSet") -> bool:
        return self._plain >= self._other(other)

    def __gt__(self, other: "EndlessSet") -> bool:
        return self._plain > self._other(other)

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.members)

    def __contains__(self, cell: object) -> bool:
        try:
            return (tuple(cell) if type(cell) is list else cell) in self._plain
        except TypeError:
            return False

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | list[Cell]:
        if isinstance(index, slice):
            return list(self.members[index])
        if not -len(self) <= whole_number(index, "an index") < len(self):
            raise OutOfRange(f"index {brief(index)} is out of range for {len(self)} items")
        return self.members[index]

    def __repr__(self) -> str:
        return f"{self.grid!r}.cells({list(self.members)})"

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _repr_svg_(self) -> str:
        return svg(self)


def read_cell(cell: object) -> Cell:
    x, y = geometry.read_pair(cell)
    if not (-FARTHEST <= x <= FARTHEST and -FARTHEST <= y <= FARTHEST):
        raise GridError(f"coordinates are from -10**15 to 10**15, not {brief(cell)}")
    return x, y


def _read_cells(cells: Any) -> set[Cell]:
    given = list(islice(each(cells, "cells"), MOST_CELLS + 1))
    _check_size(len(given))
    return set(map(read_cell, given))


def _check_size(size: int) -> None:
    if size > MOST_CELLS:
        raise GridError(f"a set on an EndlessGrid has at most {MOST_CELLS:,} cells")


@lru_cache(maxsize=64)
def _blank(grid: EndlessGrid) -> EndlessSet:
    return EndlessSet(grid, ())


def set_of(grid: EndlessGrid, cells: Iterable[Cell]) -> EndlessSet:
    """Unlike the constructor, this trusts that they are cells, and all different."""
    made: EndlessSet = _blank(grid).__copy__()  # type: ignore[attr-defined]
    force_setattr(made, "members", tuple(sorted(cells, key=ROW_MAJOR)))
    _check_size(len(made.members))
    return made


def _near(cells: Iterable[Cell], steps: Iterable[Cell]) -> set[Cell]:
    return {(x + dx, y + dy) for dx, dy in steps for x, y in cells}


def _flood(
    start: Iterable[Cell],
    steps: Iterable[Cell],
    allowed: Callable[[set[Cell]], Iterable[Cell]],
    times: int | None = None,
) -> set[Cell]:
    reached = set(start)
    front, taken = set(reached), 0
    while front and taken != times:
        front, taken = set(allowed(_near(front, steps) - reached)), taken + 1
        reached |= front
        _check_size(len(reached))
    return reached
