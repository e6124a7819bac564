from collections.abc import Iterable, Iterator
from typing import Any, Generic, Literal, Self, TypeAlias, final, overload

from typing_extensions import TypeVar

_Cells = TypeVar("_Cells", default=Any, covariant=True)
_Grid = TypeVar("_Grid", default=Any, covariant=True)
_Layout: TypeAlias = Literal["odd-r", "even-r", "odd-q", "even-q"]

class AnyGrid(Generic[_Cells]):
    @property
    def width(self) -> int:
        """The number of columns."""
    @property
    def height(self) -> int:
        """The number of rows."""
    @property
    def origin(self) -> tuple[int, int]:
        """The lowest column and the lowest row."""
    @property
    def kind(self) -> Literal["square", "pointy", "flat"]:
        """The shape of a cell: "square", or a hexagon with a "pointy" or a "flat" top."""
    @property
    def sides(self) -> range:
        """The numbers of a cell's sides, clockwise from the one towards ``(1, 0)``."""
    @property
    def directions(self) -> tuple[tuple[int, int], ...]:
        """The step across each side."""
    @property
    def all(self) -> _Cells:
        """Every cell within the outline."""
    @property
    def empty(self) -> _Cells:
        """The set of no cells."""
    @property
    def edge(self) -> _Cells:
        """The cells with a side on the outside or the border."""
    def cells(self, cells: Iterable[tuple[int, int]], /) -> _Cells:
        """The set of these cells, which must all be within the outline."""
    def cell(self, x: int, y: int) -> _Cells:
        """The set of one cell, which must be within the outline."""
    def row(self, y: int) -> _Cells:
        """The cells of one row."""
    def column(self, x: int) -> _Cells:
        """The cells of one column."""
    def where(self, rows: str | Iterable[str], chars: Iterable[str]) -> _Cells:
        """The cells whose character in a picture of this grid is one of ``chars``.

        >>> list(Grid(3, 1).where("GWF", "GF"))
        [(0, 0), (2, 0)]
        """
    def beside(self, cell: tuple[int, int], side: int) -> tuple[int, int] | None:
        """The cell across that side, or None if it is off the grid."""
    def opposite(self, side: int) -> int:
        """The side of the next cell that touches this side."""
    def turned(self, side: int, turns: int) -> int:
        """Where a side lies after that many clockwise turns, which may be negative."""
    def border(self, side: int) -> _Cells:
        """The cells that have no cell across that side."""
    def distance(self, a: tuple[int, int], b: tuple[int, int], *, diagonal: bool = False) -> int:
        """The fewest steps from one cell to another, were there no gaps in the grid."""
    def ring(self, centre: tuple[int, int], radius: int, *, diagonal: bool = False) -> _Cells:
        """The cells at exactly that distance from a cell."""
    def line(self, a: tuple[int, int], b: tuple[int, int]) -> _Cells:
        """The cells from one to another, both included, which must be in a straight line.

        On squares, that is a row, a column or a diagonal.
        """
    def sight(self, a: tuple[int, int], b: tuple[int, int]) -> list[tuple[int, int]]:
        """The cells that a line between two centres crosses, in order, with both ends.

        Where it runs along a side of two hexes, both are listed. A cell whose corner it only
        touches is not. ``sight(b, a)`` is the same list backwards.

        >>> HexGrid.hexagon(2).sight((0, 0), (1, 1))
        [(0, 0), (1, 0), (0, 1), (1, 1)]
        """
    def sees(self, a: tuple[int, int], b: tuple[int, int], blocked: AnySet) -> bool:
        """Whether the line between two centres is clear of the blocked cells between them.

        Where it runs along a side of two hexes, it is stopped only if both are blocked.
        """
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

class AnySet(Generic[_Grid]):
    @property
    def grid(self) -> _Grid:
        """The grid that it lies on."""
    @property
    def kind(self) -> Literal["square", "pointy", "flat"]:
        """Its grid's ``kind``."""
    @property
    def origin(self) -> tuple[int, int]:
        """The cell of the first character of ``rows``."""
    @property
    def rows(self) -> tuple[str, ...]:
        """A string per row: "#" in the set, "." not in it, "~" outside the grid."""
    def index(self, cell: tuple[int, int], /) -> int:
        """The position of a member, so that ``cells[cells.index(cell)] == cell``."""
    def union(self, *others: Self) -> Self:
        """The cells that are in this set or in any of the others."""
    def isdisjoint(self, other: Self, /) -> bool:
        """Whether the sets have no cell in common."""
    def neighbours(self, *, diagonal: bool = False) -> Self:
        """The cells outside the set that share a side with it, or with ``diagonal`` a corner."""
    def corners(self) -> Self:
        """The cells outside the set that touch it by a corner, and nowhere by a side."""
    def edge(self) -> Self:
        """The members with a side on a cell not in the set, on the outside or on the border."""
    def coast(self) -> list[tuple[int, int]]:
        """The members on the outside of a connected set, clockwise from its first.

        A cell comes again each time that the walk returns to it, as on a neck of land.

        >>> Grid(2, 2).all.coast()
        [(0, 0), (1, 0), (1, 1), (0, 1)]
        """
    def components(self, *, diagonal: bool = False) -> list[Self]:
        """The connected parts, in the row-major order of their first cells.

        >>> [len(part) for part in CellSet.parse("##./..#").components()]
        [2, 1]
        """
    def pockets(self, size: int) -> Self:
        """The members whose connected part has fewer than ``size`` cells.

        >>> CellSet.parse("###.#").pockets(3).rows
        ('....#',)
        """
    def census(self, areas: Iterable[Self]) -> list[tuple[int, int]]:
        """For each area, how many members lie in it, and how many connected parts they make.

        >>> CellSet.parse("##.##").census([CellSet.parse("####."), CellSet.parse("..#..")])
        [(3, 2), (0, 0)]
        """
    def spread(self, steps: int, *, through: Self | None = None) -> Self:
        """The set, and the cells within that many side steps of it.

        With ``through``, each step must enter one of its cells.

        >>> CellSet.parse("#....").spread(3, through=CellSet.parse(".#.##")).rows
        ('##...',)
        """
    def connects(self, a: Self, b: Self, *, diagonal: bool = False) -> bool:
        """Whether one connected part of the set has a cell of ``a`` and a cell of ``b``."""
    def slides(
        self,
        through: Self,
        onto: Self | None = None,
        *,
        reach: int | None = None,
        diagonal: bool = False,
        directions: Iterable[tuple[int, int]] | None = None,
    ) -> Self:
        """Where pieces on these cells can go in a straight line across ``through``.

        The last of at most ``reach`` steps may enter ``onto``. The steps cross sides, with
        ``diagonal`` also a square's corners, unless ``directions`` lists others.

        >>> CellSet.parse("#....").slides(CellSet.parse(".#.##"), CellSet.parse("..#..")).rows
        ('.##..',)
        """
    def jumps(
        self,
        over: Self,
        onto: Self,
        *,
        reach: int | None = 1,
        diagonal: bool = False,
        directions: Iterable[tuple[int, int]] | None = None,
    ) -> Self:
        """The cells of ``onto`` that lie straight beyond a run of 1 to ``reach`` cells of ``over``.

        A ``reach`` of None allows any length. The directions are as for ``slides``.
        """
    def in_a_row(self, n: int, *, diagonal: bool = True) -> Self:
        """The members that lie in an unbroken straight line of ``n`` or more."""
    def _repr_svg_(self) -> str: ...
    def __and__(self, other: Self | tuple[int, int], /) -> Self: ...
    def __or__(self, other: Self | tuple[int, int], /) -> Self: ...
    def __xor__(self, other: Self | tuple[int, int], /) -> Self: ...
    def __sub__(self, other: Self | tuple[int, int], /) -> Self: ...
    def __invert__(self) -> Self:
        """The other cells within the grid's outline."""
    def __le__(self, other: Self, /) -> bool: ...
    def __lt__(self, other: Self, /) -> bool: ...
    def __ge__(self, other: Self, /) -> bool: ...
    def __gt__(self, other: Self, /) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __len__(self) -> int: ...
    def __contains__(self, cell: object, /) -> bool: ...
    def __iter__(self) -> Iterator[tuple[int, int]]: ...
    @overload
    def __getitem__(self, index: int, /) -> tuple[int, int]: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[tuple[int, int]]: ...

@final
class Grid(AnyGrid[CellSet]):
    """A board of up to 64 x 64 square cells, perhaps with an irregular outline.

    A cell is ``(x, y)``, with ``(0, 0)`` at the top left. Grids are immutable and equal by value.

    The sides of a square are 0 (right), 1 (bottom), 2 (left) and 3 (top).
    """

    def __new__(
        cls, width: int, height: int, outline: Iterable[tuple[int, int]] | None = None
    ) -> Self:
        """``outline`` lists the cells that exist; without it, they all do."""
    @staticmethod
    def parse(rows: str | Iterable[str]) -> Grid:
        """The grid that a picture shows: "~" is outside, and anything else is a cell.

        A picture is a sequence of rows, or one string with newlines or "/" between them.

        >>> len(Grid.parse("~.~/...").all)
        4
        """

@final
class CellSet(AnySet[Grid]):
    """An immutable set of ``(x, y)`` cells on one grid, in row-major order.

    Sets on equal grids mix. Sets on different grids are unequal, and any other operation between
    them raises GridError. msgspec encodes and decodes a set as ``{"rows": [...]}``.

    >>> print(Grid(3, 2).cell(0, 0).neighbours())
    .#.
    #..
    """

    @staticmethod
    def parse(rows: str | Iterable[str]) -> CellSet:
        """The inverse of ``rows``: the set that a picture shows, on the grid that it shows."""

@final
class CentredGrid(AnyGrid[CentredSet]):
    """Square cells that reach ``radius`` from ``(0, 0)`` each way.

    Use it where the rules limit how far a board may spread, or where a board that grows needs
    shapes, patterns or tilings. A radius above 31 gives an EndlessGrid.
    """

    def __new__(cls, radius: int) -> Self:
        """A ``radius`` above 31 gives an ``EndlessGrid``, which has room for any game."""

@final
class CentredSet(AnySet[CentredGrid]):
    """An immutable set of ``(x, y)`` cells on one CentredGrid, in row-major order.

    msgspec encodes it as its ``kind``, ``origin`` and ``rows``, and ``read_cells`` reads that back.
    """

@final
class HexGrid(AnyGrid[HexSet]):
    """A board of hexagons in axial coordinates ``(q, r)``, up to 64 of each.

    A column has one ``q`` and a row one ``r``. ``flat`` draws the cells with flat tops, and does
    not change which ones touch. Grids are immutable and equal by value.

    Coordinates run from -64 to 63. Side 0 is the right of a pointy hex, or the lower right of a
    flat one, and the others follow clockwise.

    >>> print(HexGrid.hexagon(1).cell(0, 0).neighbours())
     # #
    # . #
     # #
    """

    def __new__(cls, cells: Iterable[tuple[int, int]], *, flat: bool = False) -> Self:
        """``cells`` lists the cells that exist, with coordinates from -64 to 63."""
    @staticmethod
    def hexagon(radius: int, *, flat: bool = False) -> HexGrid:
        """The cells within ``radius`` steps of ``(0, 0)``."""
    @staticmethod
    def rhombus(width: int, height: int, *, flat: bool = False) -> HexGrid:
        """The cells with ``q`` in ``range(width)`` and ``r`` in ``range(height)``."""
    @staticmethod
    def rectangle(width: int, height: int, *, flat: bool = False) -> HexGrid:
        """Staggered rows, with the odd ones pushed right; or flat, with odd columns pushed down."""
    @staticmethod
    def parse(
        picture: str | Iterable[str], *, flat: bool = False, origin: tuple[int, int] = (0, 0)
    ) -> HexGrid:
        """The grid that a picture of hexes shows: any mark but a space or "~" is a cell.

        Cells are two characters apart, and each line is offset by one. If ``flat``, columns are
        two characters apart, their cells two lines apart, and each is offset by one line.
        ``origin`` gives the lowest ``q`` and ``r``.
        """
    @staticmethod
    def from_offset(cell: tuple[int, int], layout: _Layout) -> tuple[int, int]:
        """The ``(q, r)`` of a ``(column, row)`` in staggered rows or columns.

        "odd-r" and "even-r" push those rows right. "odd-q" and "even-q" push those columns down.

        >>> HexGrid.from_offset((0, 2), "odd-r")
        (-1, 2)
        """
    @staticmethod
    def to_offset(cell: tuple[int, int], layout: _Layout) -> tuple[int, int]:
        """The ``(column, row)`` of a ``(q, r)``: the inverse of ``from_offset``."""

@final
class HexSet(AnySet[HexGrid]):
    """An immutable set of ``(q, r)`` cells on one HexGrid, in order of ``r`` and then ``q``.

    Hexes that share a corner share a side, so ``diagonal`` changes nothing and ``corners()`` is
    empty. msgspec encodes a set as its ``kind``, ``origin`` and ``rows``, and ``read_cells`` reads
    that back.
    """

    @staticmethod
    def parse(
        picture: str | Iterable[str], *, flat: bool = False, origin: tuple[int, int] = (0, 0)
    ) -> HexSet:
        """The inverse of ``str``: the set that a picture shows, on the grid that it shows."""

def _read_sibling(
    kind: str, origin: tuple[int, int], picture: Iterable[str]
) -> CentredSet | HexSet: ...
