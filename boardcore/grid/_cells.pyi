from collections.abc import Iterable, Iterator
from typing import Self, final, overload

@final
class Grid:
    """A board of up to 64 x 64 square cells, perhaps with an irregular outline.

    A cell is ``(x, y)``, with ``(0, 0)`` at the top left. Grids are immutable and equal by value.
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
    @property
    def width(self) -> int:
        """The number of columns."""
    @property
    def height(self) -> int:
        """The number of rows."""
    @property
    def all(self) -> CellSet:
        """Every cell within the outline."""
    @property
    def empty(self) -> CellSet:
        """The set of no cells."""
    @property
    def edge(self) -> CellSet:
        """The cells with a side on the outside or the border."""
    def cells(self, cells: Iterable[tuple[int, int]], /) -> CellSet:
        """The set of these cells, which must all be within the outline."""
    def cell(self, x: int, y: int) -> CellSet:
        """The set of one cell, which must be within the outline."""
    def row(self, y: int) -> CellSet:
        """The cells of one row."""
    def column(self, x: int) -> CellSet:
        """The cells of one column."""
    def where(self, rows: str | Iterable[str], chars: Iterable[str]) -> CellSet:
        """The cells whose character in a picture of this grid is one of ``chars``.

        >>> list(Grid(3, 1).where("GWF", "GF"))
        [(0, 0), (2, 0)]
        """
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class CellSet:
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
    @property
    def grid(self) -> Grid:
        """The grid that it lies on."""
    @property
    def rows(self) -> tuple[str, ...]:
        """A string per row: "#" in the set, "." not in it, "~" outside the grid."""
    def index(self, cell: tuple[int, int], /) -> int:
        """The position of a member, so that ``cells[cells.index(cell)] == cell``."""
    def isdisjoint(self, other: CellSet, /) -> bool:
        """Whether the sets have no cell in common."""
    def neighbours(self, *, diagonal: bool = False) -> CellSet:
        """The cells outside the set that share a side with it, or with ``diagonal`` a corner."""
    def corners(self) -> CellSet:
        """The cells outside the set that touch it by a corner, and nowhere by a side."""
    def edge(self) -> CellSet:
        """The members with a side on a cell not in the set, on the outside or on the border."""
    def components(self, *, diagonal: bool = False) -> list[CellSet]:
        """The connected parts, in the row-major order of their first cells.

        >>> [len(part) for part in CellSet.parse("##./..#").components()]
        [2, 1]
        """
    def spread(self, steps: int, *, through: CellSet | None = None) -> CellSet:
        """The set, and the cells within that many side steps of it.

        With ``through``, each step must enter one of its cells.

        >>> CellSet.parse("#....").spread(3, through=CellSet.parse(".#.##")).rows
        ('##...',)
        """
    def _repr_svg_(self) -> str: ...
    def __and__(self, other: CellSet, /) -> CellSet: ...
    def __or__(self, other: CellSet, /) -> CellSet: ...
    def __xor__(self, other: CellSet, /) -> CellSet: ...
    def __sub__(self, other: CellSet, /) -> CellSet: ...
    def __invert__(self) -> CellSet:
        """The other cells within the grid's outline."""
    def __le__(self, other: CellSet, /) -> bool: ...
    def __lt__(self, other: CellSet, /) -> bool: ...
    def __ge__(self, other: CellSet, /) -> bool: ...
    def __gt__(self, other: CellSet, /) -> bool: ...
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
