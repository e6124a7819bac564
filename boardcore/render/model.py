"""The shapes that a picture is made of. They are immutable, so equal ones are drawn once."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import index
from typing import Any, ClassVar, TypeAlias, TypeGuard

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from boardcore import Action, RulesError, Text
from boardcore.grid import (
    EdgeSet,
    EndlessGrid,
    Graph,
    Grid,
    HexGrid,
    HexSet,
    Lattice,
    PlaceSet,
    Polyhex,
)
from boardcore.grid._cells import AnyGrid
from boardcore.render.colours import COLOURS, rgb
from boardcore.render.icons import Icon
from boardcore.render.lettering import clean, columns
from boardcore.support.messages import quoted

Cell: TypeAlias = tuple[int, int]
Site: TypeAlias = tuple[Any, ...]
"""A part of any board: `(x, y)`, `(x, y, side)`, or a pair such as `("place", name)`.

The first of such a pair is "place", "edge" or, for a part of a tile, "part".
"""


class _Shape(Struct, frozen=True, cache_hash=True):
    _repr_svg_: ClassVar[Callable[[Any], str]]

    def _clean(self, *fields: str) -> None:
        for field in fields:
            force_setattr(self, field, clean(getattr(self, field)))

    def _tie(self, given: Any) -> None:
        if given is not None:
            force_setattr(self, "actions", [given] if isinstance(given, Action | str) else given)
            texts = self._freeze("actions", Action | str, "actions or their text")
            force_setattr(self, "actions", tuple(map(str, texts)))

    def _check_icon(self, icon: object) -> None:
        if not isinstance(icon, Icon | None):
            raise RulesError(f"an icon is an Icon, not {quoted(icon)}")

    def _freeze(self, field: str, kind: Any, wanted: str) -> tuple[Any, ...]:
        given = getattr(self, field)
        items = tuple(given) if isinstance(given, Iterable) else None
        for item in (given,) if items is None else items:
            if items is None or not isinstance(item, kind):
                raise RulesError(
                    f"{type(self).__name__}.{field} is a list of {wanted}, not of {quoted(item)}"
                )
        force_setattr(self, field, items)
        return items or ()


class _Titled(_Shape, frozen=True, kw_only=True):
    title: str = ""
    """What players read in place of the name, except in a terminal, where names are typed."""


class Layer(_Titled, frozen=True):
    """Something on some cells of a `Board`. In a `Panel`, it is a key or a supply of such things.

    `symbol` is up to two characters that tell it apart without its colour.
    """

    name: str
    """What the things are called."""
    cells: Collection[Any] = ()
    """A set of cells or `(x, y)` pairs; on a `Graph`, a `PlaceSet` or an `EdgeSet`."""
    colour: str = "grey"
    """The colour that they are drawn in."""
    symbol: str = ""
    """Up to two characters, drawn on each."""
    count: int | None = None
    """How many there are, shown when it lies in a panel."""
    actions: Sequence[Action | str] | None = None
    """What a click on it plays: actions, or their first words. By default, those that name it."""
    icon: Icon | None = None
    """Drawn in place of the symbol, except in a terminal."""

    def __post_init__(self) -> None:
        self._clean("name", "symbol", "title")
        self._check_icon(self.icon)
        self._tie(self.actions)
        rgb(self.colour)
        if columns(self.symbol) > 2:
            raise RulesError(f"a symbol is one or two columns wide, not {quoted(self.symbol)}")
        force_setattr(self, "cells", self._ordered(self.cells))
        if not self.symbol and isinstance(self, Mark | Piece | Wedge):
            force_setattr(self, "symbol", self.name[:1].upper()[:1])

    def _ordered(self, cells: Any) -> Collection[Any]:
        if isinstance(cells, Polyhex):
            return HexGrid(cells.cells).all
        if isinstance(cells, HexSet | PlaceSet | EdgeSet):
            return cells  # bare pairs or numbers would not say what they are
        try:
            return tuple((x, y) for y, x in sorted({(index(y), index(x)) for x, y in cells}))
        except (TypeError, ValueError):
            raise RulesError(
                f"the cells of {quoted(self.name)} must be a set of cells, places or edges, "
                "or (x, y) pairs"
            ) from None

    @property
    def _caption(self) -> str:
        return self._counted(self.title or self.name)

    def _counted(self, name: str) -> str:
        return name if self.count is None else clean(f"{name} ({self.count})")


class Ground(Layer, frozen=True):
    """Terrain: it tints its cells, and its symbol shows beside whatever stands on them."""


class Region(Layer, frozen=True):
    """An area with a wall round it, such as a room."""


class Mark(Layer, frozen=True):
    """A small sign on each of its cells."""


class Badge(Mark, frozen=True):
    """A small sign at the corner of each of its cells, which leaves a piece there in sight."""


class Piece(Layer, frozen=True):
    """A token on each of its cells."""

    @classmethod
    def of_seat(cls, seat: int, cells: Collection[Any] = (), name: str = "") -> "Piece":
        """A seat's token, in the colour and with the letter that the browser gives that seat."""
        if not hasattr(seat, "__index__") or seat < 0:
            raise RulesError(f"there is no seat {quoted(seat)}")
        colour, letter = COLOURS[seat % len(COLOURS)], chr(ord("A") + seat % 26)
        return cls(name or Text.seat(seat), cells, colour, letter)


class Tile(Layer, frozen=True):
    """One object that covers all of its cells, with an outline. In a panel, it shows its shape."""

    pattern: Icon | None = None
    """Drawn on each cell but the middle one, which has the icon or the symbol."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_icon(self.pattern)


class Wedge(Layer, frozen=True):
    """Terrain on some sides of cells, as on tiles that must match. It takes `(x, y, side)`."""

    def _ordered(self, cells: Any) -> Collection[Any]:
        try:
            return tuple(sorted({(index(x), index(y), index(side)) for x, y, side in cells}))
        except (TypeError, ValueError):
            raise RulesError(f"the cells of {quoted(self.name)} must be (x, y, side)") from None


class Sign(Mark, frozen=True):
    """What a front end lays over a board while a spot is chosen. It may hang over the edge."""


IN_SIGHT, OPEN, POINTER, FITS, REFUSED = " ", "•", "[]", "+", "!"
"""The symbols of a `Sign`. The first only keeps a cropped board from hiding its cells."""


class Board(_Shape, frozen=True):
    """Squares, hexes or a `Graph`, with layers on it. Later layers lie on top of earlier ones."""

    grid: AnyGrid | EndlessGrid | Graph[Any]
    """The grid or the graph to draw."""
    layers: Sequence[Layer] = ()
    """What lies on it, from the bottom up."""
    margin: int | None = None
    """Show only the cells this near to those that the layers use. On an `EndlessGrid` it is 1."""

    def __post_init__(self) -> None:
        if not isinstance(self.grid, AnyGrid | EndlessGrid | Graph):
            raise RulesError(f"a Board needs a Grid, a HexGrid or a Graph, not {quoted(self.grid)}")
        if self.margin is None and isinstance(self.grid, EndlessGrid):
            force_setattr(self, "margin", 1)
        if self.margin is not None and isinstance(self.grid, Graph):
            raise RulesError("a Graph is drawn whole, so its Board takes no margin")
        if self.margin is not None and (type(self.margin) is not int or not 0 <= self.margin < 64):
            raise RulesError(f"a Board's margin is 0 to 63 cells, not {quoted(self.margin)}")
        self._freeze("layers", Ground | Region | Mark | Piece | Tile | Wedge, "layers")
        for layer in self.layers:
            if not isinstance(layer, Sign):
                self._check(layer)

    def _check(self, layer: Layer) -> None:
        if isinstance(layer.cells, PlaceSet | EdgeSet):
            if layer.cells.graph != self.grid:
                raise RulesError(f"{quoted(layer.name)} lies on a graph that is not its board")
        elif (grid := cell_grid(self)) is not None:
            inside = None if isinstance(grid, EndlessGrid) else grid.all
            for cell in layer.cells:
                no_side = cell[2:] and isinstance(cell[2], int) and cell[2] not in grid.sides
                if no_side or (inside is not None and cell[:2] not in inside):
                    raise RulesError(f"{quoted(layer.name)} lies off its board, at {cell}")
        elif layer.cells:
            raise RulesError(f"on a Graph, {quoted(layer.name)} needs a PlaceSet or an EdgeSet")


def cell_grid(board: Board) -> AnyGrid | EndlessGrid | None:
    """The grid of a board's cells. A lattice has one too, under its corners and sides."""
    if isinstance(board.grid, Graph):
        return board.grid.board if isinstance(board.grid, Lattice) else None
    return board.grid


def sites(members: Collection[Any]) -> list[Site]:
    """The members of any set, in a form that tells cells, places and edges apart."""
    if isinstance(members, PlaceSet | EdgeSet):
        kind = "place" if isinstance(members, PlaceSet) else "edge"
        return [(kind, member) for member in members]
    return list(members)


class _OfZone(_Shape, frozen=True, kw_only=True):
    zone: str = ""
    """The zone that it shows, such as `hand` or `piles[red]`, for actions that point at one."""


class Counter(_OfZone, frozen=True):
    """A named number or word."""

    name: str
    """What is counted."""
    value: int | float | str
    """The number or the word."""
    actions: Sequence[Action | str] | None = None
    """What a click on it plays: actions, or their first words."""
    icon: Icon | None = None
    """Drawn before the name."""

    def __post_init__(self) -> None:
        self._clean("name", "value")
        self._tie(self.actions)
        self._check_icon(self.icon)


class Space(Counter, frozen=True):
    """A place for markers, as on an action board. It shows its icon or name, and its value."""

    pieces: Sequence[Piece] = ()
    """The markers that stand on it."""
    shared: bool = False
    """Whether it has room for any number of them, or for only one."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._freeze("pieces", Piece, "pieces")


class Card(_OfZone, frozen=True):
    """A card: its name as actions give it, what it does, and perhaps a small board."""

    name: str
    """What actions call it."""
    text: str = ""
    """What it does."""
    colour: str = "grey"
    """Its colour."""
    corner: str = ""
    """A word or two beside the name, such as the cost."""
    diagram: Board | Sequence[Board] | None = None
    """A small board, or several that are drawn apart."""
    count: int = 1
    """How many copies it stands for."""
    actions: Sequence[Action | str] | None = None
    """What a click on it plays: actions, or their first words. By default, those that name it."""
    icon: Icon | None = None
    """Drawn before the title."""
    title: str = ""
    """Shown in place of the name, except in a terminal, where names are typed."""
    caption: str = ""
    """The diagram in words. A terminal leaves it out."""
    tags: Sequence[Counter] = ()
    """A row of small signs at the foot, such as what the card gives."""

    def __post_init__(self) -> None:
        self._clean("name", "text", "corner", "title", "caption")
        self._tie(self.actions)
        self._check_icon(self.icon)
        self._freeze("tags", Counter, "counters")
        rgb(self.colour)
        if isinstance(self.diagram, list | tuple):
            self._freeze("diagram", Board, "boards")
        elif not isinstance(self.diagram, Board | None):
            raise RulesError(f"a Card's diagram is a Board, not {quoted(self.diagram)}")

    @property
    def _boards(self) -> Sequence[Board]:
        return [self.diagram] if isinstance(self.diagram, Board) else self.diagram or ()

    def _counted(self, name: str) -> str:
        return name if self.count == 1 else clean(f"{name} ({self.count})")


class Note(_Shape, frozen=True):
    """A sentence."""

    text: str
    """The sentence."""

    def __post_init__(self) -> None:
        self._clean("text")


class Chart(_Shape, frozen=True):
    """Words and numbers in columns."""

    rows: Sequence[Sequence[object]]
    """Each row's entries, from left to right."""
    headed: bool = True
    """Whether the first row holds headings."""

    def __post_init__(self) -> None:
        self._freeze("rows", list | tuple, "rows")
        size = max(map(len, self.rows), default=0)
        rows = [(*map(clean, row), *[""] * (size - len(row))) for row in self.rows]
        force_setattr(self, "rows", tuple(rows))


class Panel(_OfZone, frozen=True):
    """A titled group. Parts run left to right and wrap; those after a board fill its side."""

    title: str
    """Its heading."""
    parts: Sequence["Part"] = ()
    """What it holds, in order."""
    seat: int | None = None
    """Whose area it is. A move on a grid is made on the mover's own board, if it has one."""
    share: float = 1.0
    """How much of the width it takes."""
    reference: bool = False
    """Whether it only explains the rest, as a key does. The browser then shows it with the help."""

    def __post_init__(self) -> None:
        self._clean("title")
        self._freeze("parts", Part, "shapes")
        if not isinstance(self.share, int | float) or not 0 < self.share <= 1:
            raise RulesError(f"a Panel's share is above 0 and up to 1, not {quoted(self.share)}")


Part: TypeAlias = Panel | Board | Layer | Card | Counter | Note | Chart
"""Anything that a `Picture` or a `Panel` can hold."""


class Picture(_Shape, frozen=True):
    """What `Game.picture` returns. Put first what the viewer needs most: a terminal is short."""

    parts: Sequence[Part]
    """What it shows, in order."""

    def __post_init__(self) -> None:
        self._freeze("parts", Part, "shapes")


def walk(parts: Iterable[Part], seat: int | None = None) -> Iterator[tuple[Part, int | None]]:
    """Each part that is not a panel, with the seat whose area holds it."""
    for part in parts:
        if isinstance(part, Panel):
            yield from walk(part.parts, seat if part.seat is None else part.seat)
        else:
            yield part, seat


def alone(tile: Tile) -> Board:
    """A tile on a board of just its own shape."""
    left, top = (min(axis) for axis in zip(*tile.cells, strict=True))
    cells = [(x - left, y - top) for x, y in tile.cells]
    if isinstance(tile.cells, HexSet):
        return Board(HexGrid(cells, flat=tile.cells.kind == "flat"), [replace(tile, cells=cells)])
    width, height = (max(axis) + 1 for axis in zip(*cells, strict=True))
    return Board(Grid(width, height, cells), [replace(tile, cells=cells)])


def has_shape(layer: Layer) -> TypeGuard[Tile]:
    on_graph = isinstance(layer.cells, PlaceSet | EdgeSet)
    return isinstance(layer, Tile) and bool(layer.cells) and not on_graph
