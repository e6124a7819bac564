"""What lies on a board, and reading boards back from JSON."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, Generic, Self, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, force_setattr

from boardcore.errors import GridError
from boardcore.grid._cells import AnyGrid, AnySet, CellSet, CentredSet, HexSet, _read_sibling
from boardcore.grid._input import brief, each
from boardcore.grid.boards._geometry import Cell
from boardcore.grid.growing._endless import EndlessGrid, EndlessSet

V = TypeVar("V")
D = TypeVar("D")
Joined = Callable[[Cell, int, Cell], object]

MAX_DEPTH = 16
_PLAIN = frozenset({int, str, bool, type(None)})


def read_cells(data: Mapping[str, Any]) -> CellSet | CentredSet | HexSet | EndlessSet:
    """The set of cells, of any kind, that msgspec encoded as this JSON object.

    >>> list(read_cells({"kind": "pointy", "origin": [-1, 0], "rows": ["#."]}))
    [(-1, 0)]
    """
    fields = set(data) if isinstance(data, Mapping) else None
    if fields == {"rows"}:
        return CellSet.parse(data["rows"])
    if fields == {"kind", "origin", "rows"}:
        return _read_sibling(data["kind"], data["origin"], data["rows"])
    if fields == {"grid", "members"}:
        try:
            return msgspec.convert(data, EndlessSet)
        except msgspec.ValidationError as error:
            raise GridError(f"not a set on an EndlessGrid: {error}") from None
    raise GridError(
        f"a set of cells has rows, or kind, origin and rows, or grid and members, not {brief(data)}"
    )


class CellMap(Struct, Generic[V], frozen=True, forbid_unknown_fields=True):
    """An immutable map from the cells of any grid to small values, such as tiles or pieces.

    ``CellMap(grid)`` is empty, and ``CellMap(cells, values)`` has a value for each cell of a set.
    A value is an int, str, bool, None or Enum, or a tuple or frozen Struct of such values.

    >>> board = CellMap(HexGrid.hexagon(2)).put((0, 0), "oak").put((-1, 0), "ash")
    >>> board[0, 0], list(board.where("ash")), len(board.frontier())
    ('oak', [(-1, 0)], 8)
    """

    # Any, since msgspec cannot read a union of sets. It passes their JSON to __post_init__.
    cells: Any
    """The set of the cells that hold a value."""
    values: tuple[V, ...] = ()
    """Their values, in the set's order."""

    def __post_init__(self) -> None:
        cells, values = self.cells, self.values
        if isinstance(cells, AnyGrid | EndlessGrid):
            cells = cells.empty
        elif isinstance(cells, dict):
            cells = read_cells(cells)
        elif not isinstance(cells, AnySet | EndlessSet):
            raise GridError(f"a CellMap needs a grid or a set of cells, not {brief(cells)}")
        if not isinstance(values, tuple | list) or len(values) != len(cells):
            raise GridError(f"{len(cells)} cells need as many values, not {brief(values)}")
        force_setattr(self, "cells", cells)
        force_setattr(self, "values", tuple(values))
        for value in self.values:
            _check(value)

    @classmethod
    def from_pairs(
        cls, grid: Any, pairs: Mapping[Cell, V] | Iterable[tuple[Cell, V]]
    ) -> "CellMap[V]":
        """The map of a dict, or of ``(cell, value)`` pairs. As in a dict, a later value wins.

        >>> CellMap.from_pairs(Grid(2, 1), zip([(1, 0), (0, 0)], "ab")).values
        ('b', 'a')
        """
        if not isinstance(grid, AnyGrid | EndlessGrid):
            raise GridError(f"from_pairs takes a grid first, not {brief(grid)}")
        found = {}
        for pair in each(pairs.items() if isinstance(pairs, Mapping) else pairs, "pairs"):
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise GridError(f"a pair is a cell and its value, not {brief(pair)}")
            found[grid.cells([pair[0]])[0]] = pair[1]
        cells = grid.cells(found)
        return cls(cells, tuple([found[cell] for cell in cells]))

    @property
    def grid(self) -> Any:
        """The grid that it lies on."""
        return self.cells.grid

    def get(self, cell: Cell, default: D | None = None) -> V | D | None:
        """The value on a cell of the grid, or ``default`` if it is empty."""
        if cell in self.cells:
            return self[cell]
        self.grid.cells([cell])  # refuses one that is off the grid
        return default

    def items(self) -> Iterator[tuple[Cell, V]]:
        """Each cell that holds a value, with that value."""
        return zip(self.cells, self.values, strict=True)

    def put(self, cell: Cell, value: V) -> Self:
        """A map with this value on the cell, in place of any that was there."""
        _check(value)
        cells = self.cells | self.cells.grid.cells([cell])
        i = cells.index(cell)
        rest = i + (len(cells) == len(self.values))
        return self._with(cells, (*self.values[:i], value, *self.values[rest:]))

    def remove(self, cell: Cell) -> Self:
        """A map without the value on this cell, which must hold one."""
        i = self._index(cell)
        cells = self.cells - self.cells.grid.cells([cell])
        return self._with(cells, self.values[:i] + self.values[i + 1 :])

    def where(self, wanted: V | Callable[[V], object]) -> Any:
        """The set of the cells whose value equals ``wanted``, or passes it if it is a function."""
        if callable(wanted):
            return self.grid.cells([cell for cell, value in self.items() if wanted(value)])
        return self.grid.cells([cell for cell, value in self.items() if value == wanted])

    def around(self, cell: Cell) -> dict[int, V]:
        """The values next to a cell, by the side of that cell which they touch."""
        cells, values = self.cells, self.values
        [(x, y)] = cells.grid.cells([cell])  # refuses one that is off the grid
        return {
            side: values[cells.index(near)]
            for side, (dx, dy) in enumerate(cells.grid.directions)
            if (near := (x + dx, y + dy)) in cells
        }

    def regions(self, joined: Joined | None = None, *, within: Any = None) -> list[Any]:
        """The sets of cells that are joined side to side, in the order of their first cells.

        ``joined(cell, side, other)`` says whether a cell joins the one across that side. It is
        asked from both ends, and answers that differ raise GridError. Without it, equal values
        join. ``within`` is a set, and leaves out the cells that it lacks.
        """
        if within is not None and not isinstance(within, AnySet | EndlessSet):
            raise GridError(f"within must be a set of cells, not {brief(within)}")
        if joined is not None and not callable(joined):
            raise GridError(f"joined must be a function, not {brief(joined)}")
        cells = self.cells if within is None else self.cells & within
        steps, left, found = list(enumerate(self.grid.directions)), set(cells), []
        for first in cells:
            if first not in left:
                continue
            left.remove(first)
            region = [first]
            for cell in region:
                for side, (dx, dy) in steps:
                    other = cell[0] + dx, cell[1] + dy
                    if other in left and self._joins(joined, cell, side, other):
                        left.remove(other)
                        region.append(other)
            found.append(self.grid.cells(region))
        return found

    def frontier(self) -> Any:
        """The set of the empty cells where the board can grow: at first, only ``(0, 0)``.

        Raises GridError if the board has reached the grid's edge, where some would be missing.
        An EndlessGrid has none. For a board with walls, use ``cells.neighbours()``.
        """
        if not self.values:
            return self.grid.cell(0, 0)
        if reached := self.cells & self.grid.edge:
            raise GridError(
                f"the board cannot grow past {reached[0]}, on the edge of its grid: "
                "start it on an EndlessGrid"
            )
        return self.cells.neighbours()

    def _joins(self, joined: Joined | None, cell: Cell, side: int, other: Cell) -> bool:
        if joined is None:
            return self[cell] == self[other]
        answer = bool(joined(cell, side, other))
        # Otherwise the regions would depend on which of the two cells was reached first.
        if answer != bool(joined(other, self.grid.opposite(side), cell)):
            raise GridError(
                f"joined says {answer} from {cell} to {other}, but {not answer} the other way: "
                "it must say the same from either end"
            )
        return answer

    def _index(self, cell: Cell) -> int:
        try:
            index: int = self.cells.index(cell)
        except GridError:
            raise GridError(f"nothing lies on {brief(cell)}") from None
        return index

    def _with(self, cells: Any, values: tuple[V, ...]) -> Self:
        """Unlike the constructor, this does not check every value again."""
        made: Self = self.__copy__()  # type: ignore[attr-defined]
        force_setattr(made, "cells", cells)
        force_setattr(made, "values", values)
        return made

    def __getitem__(self, cell: Cell) -> V:
        return self.values[self._index(cell)]

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells

    def __iter__(self) -> Iterator[Cell]:
        cells: Iterator[Cell] = iter(self.cells)
        return cells

    def __len__(self) -> int:
        return len(self.values)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _repr_svg_(self) -> str:
        from boardcore.render.default.boards import map_picture  # late: most programs never draw

        return map_picture(self)._repr_svg_()


def _check(value: object, depth: int = 0) -> None:
    if type(value) in _PLAIN or isinstance(value, Enum):
        return
    if isinstance(value, Struct) and value.__struct_config__.frozen:
        value = astuple(value)
    if not isinstance(value, tuple):
        raise GridError(
            "a value on a board is an int, str, bool, None or Enum, or a tuple or frozen Struct "
            f"of them, not {brief(value)}"
        )
    if depth == MAX_DEPTH:
        raise GridError(f"a value on a board is nested at most {MAX_DEPTH} deep")
    for part in value:
        _check(part, depth + 1)
