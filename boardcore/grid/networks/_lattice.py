"""The corners and sides of a board's cells, as a graph."""

from collections.abc import Iterable
from typing import Any, Self

from boardcore.errors import GridError

from .._cells import AnyGrid, AnySet
from .._input import brief
from ..boards._geometry import Cell, shore
from ._graph import EdgeSet, Graph, PlaceSet

Corner = tuple[int, ...]

ROOT_3 = 3**0.5


class Lattice(Graph[Corner]):
    """A graph whose places are the corners of a board's cells, and whose edges are their sides.

    On squares, ``(x, y)`` is the top left corner of that cell. On hexes, ``(q, r, 0)`` is the top
    corner of a pointy cell or the upper right one of a flat cell, and ``(q, r, 1)`` is opposite.
    Every side has a length of 1, also in ``positions``.

    >>> town = Lattice(Grid(2, 1))
    >>> len(town.all_places), len(town.all_edges), list(town.cells_at((1, 0)))
    (6, 7, [(0, 0), (1, 0)])
    """

    __slots__ = ("_at", "_beside", "_sides")
    _at: dict[Corner, list[Cell]]
    _beside: list[list[Cell]]
    _sides: dict[Cell, list[int]]

    def __new__(cls, board: AnyGrid) -> Self:
        """``board`` is a grid of squares or of hexes."""
        if not isinstance(board, AnyGrid):
            raise GridError(f"a lattice needs a grid of squares or hexes, not {brief(board)}")
        kind = board.kind
        at: dict[Corner, list[Cell]] = {}
        beside: dict[tuple[Corner, Corner], list[Cell]] = {}
        for cell in board.all:
            ring = _ring(kind, *cell)
            for a, b in zip(ring, ring[1:] + ring[:1], strict=True):
                at.setdefault(a, []).append(cell)
                beside.setdefault((min(a, b), max(a, b)), []).append(cell)
        corners = sorted(at, key=lambda corner: (corner[1], corner[0], corner[2:]))
        positions = {corner: _position(kind, corner) for corner in corners}
        self = super().__new__(cls, beside, corners, positions, _board=board)  # type: ignore[call-arg]
        self._at, self._beside, self._sides = at, list(beside.values()), {}
        for edge, cells in enumerate(self._beside):
            for cell in cells:
                self._sides.setdefault(cell, []).append(edge)
        return self

    @property
    def board(self) -> AnyGrid:
        """The grid that it was made from."""
        board: AnyGrid = self._board
        return board

    def sides(self, cells: Cell | Iterable[Cell]) -> EdgeSet:
        """The sides of one cell, or of any of several."""
        return self.edges([edge for cell in self._chosen(cells) for edge in self._sides[cell]])

    def corners(self, cells: Cell | Iterable[Cell]) -> PlaceSet[Corner]:
        """The corners of one cell, or of any of several."""
        return self.ends(self.sides(cells))

    def cells_at(self, corners: Corner | Iterable[Corner]) -> AnySet:
        """The board's set of the cells that have one of these corners."""
        return self._set([cell for at in self.places(corners) for cell in self._at[at]])

    def cells_beside(self, sides: int | Iterable[int]) -> AnySet:
        """The board's set of the cells that have one of these sides."""
        return self._set([cell for i in self.edges(sides) for cell in self._beside[i]])

    def coast(self, cells: Cell | Iterable[Cell] | None = None) -> list[int]:
        """The edges round the outside of the board, or of some connected cells, clockwise.

        The first begins at the upper left corner of the first cell.
        """
        corners = self._coast_corners(cells)
        ends = zip(corners, corners[1:] + corners[:1], strict=True)
        return [self.between(a, b)[0] for a, b in ends]

    def _coast_corners(self, cells: Cell | Iterable[Cell] | None = None) -> list[Corner]:
        """The corners along the coast, clockwise from the upper left one of the first cell.

        >>> Lattice(Grid(2, 1))._coast_corners()
        [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)]
        """
        land = self.board.all if cells is None else self._chosen(cells)
        kind, sides = self.board.kind, len(self.board.sides)
        return [_ring(kind, *cell)[(side + 1) % sides] for cell, side in shore(land)]

    def _chosen(self, cells: Any) -> AnySet:
        if isinstance(cells, tuple) and cells and hasattr(cells[0], "__index__"):
            return self._set([cells])
        if isinstance(cells, AnySet) and cells.grid != self.board:
            raise GridError("the cells are on a different grid from the lattice's")
        return self._set(cells)

    def _set(self, cells: Iterable[Any]) -> AnySet:
        found: AnySet = self.board.cells(cells)
        return found

    def __repr__(self) -> str:
        return f"Lattice({self.board!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.board,)


def _ring(kind: str, x: int, y: int) -> list[Corner]:
    """A cell's corners, clockwise. Side 0 runs from the second to the third."""
    if kind == "square":
        return [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
    steps = (0, 0, 0), (1, -1, 1), (0, 1, 0), (0, 0, 1), (-1, 1, 0), (0, -1, 1)
    return [(x + q, y + r, which) for q, r, which in steps]


def _position(kind: str, corner: Corner) -> tuple[float, float]:
    if kind == "square":
        return corner[0], corner[1]
    q, r, opposite = corner
    out = -1 if opposite else 1
    if kind == "pointy":
        return ROOT_3 * (q + r / 2), 1.5 * r - out
    return 1.5 * q + out / 2, ROOT_3 * (r + (q - out) / 2)
