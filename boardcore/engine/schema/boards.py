"""What the engine knows of boards: the kinds of thing that lie on one, and which one is meant.

A new kind of board needs a `Member` for each thing that a field can name, and a line in `SETS`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from msgspec import Meta

from boardcore.engine.schema.marks import Viewers
from boardcore.errors import RulesError
from boardcore.grid import (
    CellSet,
    CentredGrid,
    CentredSet,
    EdgeSet,
    EndlessGrid,
    EndlessSet,
    Graph,
    Grid,
    HexGrid,
    HexSet,
    Lattice,
    Placements,
    PlaceSet,
    Tileset,
)
from boardcore.grid.growing._endless import FARTHEST
from boardcore.grid.growing._viewport import slots_of
from boardcore.support.messages import quoted

Board: TypeAlias = Grid | CentredGrid | HexGrid | EndlessGrid | Tileset | Graph[Any]
GRIDS = (Grid, CentredGrid, HexGrid, EndlessGrid)


class On:
    """Says which board a field lies on: a grid, a `Tileset` or a graph, or a function of the game.

    An action's `Cell`, `Side`, `Spot`, `TilePart`, `Place` or `Edge` needs it, as does a `TileMap`,
    a `PlaceSet` or an `EdgeSet` in a state, a decision or an event:

        cell: Annotated[Cell, On(BOARD)]
        roads: Annotated[list[EdgeSet], On(lambda game: game.map)]

    shared: for a field that each seat has, whether all seats play on one board, or each on its own.
    whose: for an action's field, the seat whose own board it aims at: `OWNER` for the seat that
    acts, `OTHERS` for a rival, or the name of a `Seat` field of the action or of the question.

    Cells and spots may also lie on a `Lattice` or a `Tileset`, and are then those of its grid. As
    text, a second edge between two places is `Ash-Bray/2`. Where the board is a function,
    `str(action)` writes an edge as its index, since an action does not know its game.
    """

    def __init__(
        self,
        board: Board | Callable[[Any], Board],
        *,
        shared: bool | None = None,
        whose: Viewers | str | None = None,
    ) -> None:
        if not isinstance(whose, Viewers | str | None):
            raise RulesError(f"whose= is OWNER, OTHERS or a field's name, not {quoted(whose)}")
        self.shared, self.whose = shared, whose
        self._fixed = None if callable(board) else _checked(board)
        self._given = board

    def _of(self, game: object) -> Board:
        return _checked(self._given(game)) if callable(self._given) else self._given


def _checked(board: object) -> Board:
    if not isinstance(board, (*GRIDS, Tileset, Graph)):
        raise RulesError(f"On needs a grid, a Tileset or a graph, not {quoted(board)}")
    return board


class Member:
    """A kind of thing on a board. Its methods take a board that `board` has returned."""

    name: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()
    """The fields that one fills, in an action that keeps its numbers apart."""
    needs: ClassVar[str] = "a grid"

    def board(self, given: Any) -> Any:
        """The board that has such things, or None if there is none in what `On` gave."""
        given = given.board if isinstance(given, Lattice) else given
        given = given.grid if isinstance(given, Tileset) else given
        return given if isinstance(given, GRIDS) else None

    def every(self, board: Any) -> Sequence[Any]:
        """All of them, in the order of their ids. On an endless grid, slots stand for cells."""
        raise NotImplementedError

    def grid(self, board: Any) -> Any:
        """If the first two numbers of each are a cell, that cell's grid."""
        return None

    def json(self, board: Any) -> Any:
        """The type of one's JSON, with the limits that a schema can state if there is a board."""
        raise NotImplementedError

    def set_of(self, board: Any, value: Any) -> Any:
        """The board's set of just that one, if there are sets of them."""
        return None

    def names(self, board: Any) -> Sequence[str]:
        """What to call each one in text, if its value would tell a reader nothing."""
        return ()

    def spellings(self, board: Any) -> Iterable[tuple[str, Any]]:
        """Further text that is read as one of them."""
        return ()

    def __repr__(self) -> str:
        return self.name.title()


def _within(start: int, count: int) -> Any:
    return Annotated[int, Meta(ge=start, le=start + max(count, 1) - 1)]


def _numbered(grid: Any) -> Any:
    return (slots_of(grid) if isinstance(grid, EndlessGrid) else grid).all


def _axes(grid: Any) -> tuple[Any, Any]:
    if isinstance(grid, EndlessGrid):
        return _within(-FARTHEST, 2 * FARTHEST + 1), _within(-FARTHEST, 2 * FARTHEST + 1)
    return _within(grid.origin[0], grid.width), _within(grid.origin[1], grid.height)


class _Cell(Member):
    name, parts = "cell", ("x", "y")

    def every(self, board: Any) -> Sequence[Any]:
        return tuple(_numbered(board))

    def grid(self, board: Any) -> Any:
        return board

    def json(self, board: Any) -> Any:
        return tuple[_axes(board)] if board else tuple[int, int]  # type: ignore[misc]

    def set_of(self, board: Any, value: Any) -> Any:
        return board.cells([value])


class _Side(Member):
    name = "side"

    def every(self, board: Any) -> Sequence[Any]:
        return tuple(board.sides)

    def json(self, board: Any) -> Any:
        return _within(0, len(board.sides)) if board else int


class _Spot(Member):
    name, parts = "spot", ("x", "y", "orientation")
    needs = "a grid that has an edge"

    def board(self, given: Any) -> Any:
        grid = super().board(given)
        return None if isinstance(grid, EndlessGrid) else grid

    def every(self, board: Any) -> Sequence[Any]:
        # A shape has a cell in the first row and one in the first column of its bounding box.
        right = {y: x for x, y in board.all}
        bottom = dict(iter(board.all))
        corners = [
            (x, y) for y in right for x in sorted(bottom) if x <= right[y] and y <= bottom[x]
        ]
        return [(x, y, turn) for x, y in corners for turn in range(2 * len(board.sides))]

    def json(self, board: Any) -> Any:
        if not board:
            return tuple[int, int, int]
        return tuple[*_axes(board), _within(0, 2 * len(board.sides))]  # type: ignore[misc]


class _TilePart(Member):
    name, needs = "part", "a Tileset"

    def board(self, given: Any) -> Any:
        return given if isinstance(given, Tileset) else None

    def every(self, board: Any) -> Sequence[Any]:
        return [(x, y, name) for x, y in _numbered(board.grid) for name in board.part_names]

    def grid(self, board: Any) -> Any:
        return board.grid

    def json(self, board: Any) -> Any:
        if not board:
            return tuple[int, int, str]
        return tuple[*_axes(board.grid), Literal[board.part_names]]  # type: ignore[misc]

    def set_of(self, board: Any, value: Any) -> Any:
        return board.grid.cells([value[:2]])

    def __repr__(self) -> str:
        return "TilePart"


class _OfGraph(Member):
    needs = "a graph"

    def board(self, given: Any) -> Any:
        return given if isinstance(given, Graph) else None


class _Place(_OfGraph):
    name = "place"

    def every(self, board: Any) -> Sequence[Any]:
        return tuple(board.all_places)

    def json(self, board: Any) -> Any:
        if not board:
            return str | int
        places = self.every(board)
        plain = places and not any(isinstance(place, tuple) for place in places)
        return Literal[places] if plain else str | tuple[int, ...]

    def set_of(self, board: Any, value: Any) -> Any:
        return board.places([value])


class _GraphEdge(_OfGraph):
    name = "edge"

    def every(self, board: Any) -> Sequence[Any]:
        return range(len(board.all_edges))

    def json(self, board: Any) -> Any:
        return _within(0, len(board.all_edges)) if board else int

    def set_of(self, board: Any, value: Any) -> Any:
        return board.edges([value])

    def names(self, board: Any) -> Sequence[str]:
        return _edge_names(board)[0]

    def spellings(self, board: Any) -> Iterable[tuple[str, Any]]:
        for names in _edge_names(board):
            yield from ((name, edge) for edge, name in enumerate(names))
        yield from ((str(edge), edge) for edge in self.every(board))


@lru_cache(maxsize=32)
def _edge_names(graph: Graph[Any]) -> tuple[list[str], list[str]]:
    """Each edge by its ends, forwards and backwards: `a-b`, and `a-b/2` for the next such."""
    link = "-" if all(isinstance(place, str) for place in graph.all_places) else ":"
    forwards, backwards = [], []
    taken: dict[str, int] = {}
    for edge in graph.all_edges:
        a, b = (
            ",".join(map(str, end)) if isinstance(end, tuple) else " ".join(str(end).split())
            for end in graph.edge(edge)[:2]
        )
        pair = f"{a}{link}{b}", f"{b}{link}{a}"
        count = max(taken.get(name.lower(), 0) for name in pair)
        while True:
            count += 1
            named = [f"{name}/{count}" if count > 1 else name for name in pair]
            if not any(name.lower() in taken for name in named):
                break
        taken |= {name.lower(): 1 for name in named} | {name.lower(): count for name in pair}
        forwards.append(named[0])
        backwards.append(named[1])
    return forwards, backwards


CELL, SIDE, SPOT, PLACE, EDGE = _Cell(), _Side(), _Spot(), _Place(), _GraphEdge()
PART = _TilePart()

SETS: dict[type, Member] = {
    CellSet: CELL,
    CentredSet: CELL,
    HexSet: CELL,
    EndlessSet: CELL,
    PlaceSet: PLACE,
    EdgeSet: EDGE,
}
"""What each type of set holds. They are immutable, and msgspec writes them."""
OFFERS: dict[type, Member] = {**SETS, Placements: SPOT}
"""What `Action.each` takes without listing it."""

Cell: TypeAlias = Annotated[tuple[int, int], CELL]
"""A field for one cell of any grid, written `3,-1`. `Action.each` fills it from a set of cells."""
Side: TypeAlias = Annotated[int, SIDE]
"""A field for one of `grid.sides`: a side of a cell, or how far a tile is turned."""
Spot: TypeAlias = Annotated[tuple[int, int, int], SPOT]
"""A field for where a shape lies: the `(x, y, orientation)` of a `Placement`, written `3,1,0`.

`Action.each` fills it from `Placements`, and `shape.at(grid, *spot)` gives its cells.
"""
TilePart: TypeAlias = Annotated[tuple[int, int, str], PART]
"""A field for one part of a laid tile, written `3,-1,road`. It lies `On` a `Tileset`."""
Place: TypeAlias = Annotated[Any, PLACE]
"""A field for one place of a graph. `Action.each` fills it from a `PlaceSet`."""
Edge: TypeAlias = Annotated[int, EDGE]
"""A field for the index of a graph's edge, written `a-b`. `Action.each` fills it from a set."""


def board_for(member: Member, on: On, game: object) -> Any:
    """The board that a mark gives, for things of one kind."""
    given = on._of(game)
    board = member.board(given)
    if board is None:
        raise RulesError(f"{member.name}s lie on {member.needs}, but On gives {quoted(given)}")
    return board


def endless_grid(member: Member, on: On | None, game: object) -> EndlessGrid | None:
    """The grid whose cells such things name, if it has no edge."""
    grid = member.grid(board_for(member, on, game)) if on else None
    return grid if isinstance(grid, EndlessGrid) else None
