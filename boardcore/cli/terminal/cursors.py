"""A cursor or a ghost tile on a screen's aim: where the keys take it, and how it is drawn."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from boardcore.grid import EndlessGrid, Graph
from boardcore.interaction.drawing import key_of
from boardcore.interaction.placement_preview import WHERE, laid_on
from boardcore.interaction.screen import Screen, shapes_of
from boardcore.language.text import Text
from boardcore.render.geometry import box_of, centre, in_sight, network_of
from boardcore.render.model import (
    FITS,
    IN_SIGHT,
    OPEN,
    POINTER,
    REFUSED,
    Cell,
    Layer,
    Panel,
    Part,
    Sign,
    Site,
)
from boardcore.render.tile_parts import PartPiece, TiledBoard

WIDEST_HOLE = 128


class Cursor:
    spot: Site

    def __init__(self, screen: Screen) -> None:
        shapes = shapes_of(screen)
        assert screen.menu and screen.menu.aim and shapes.aim
        self.aim, self.parts = screen.menu.aim, list(shapes.parts)
        self.board, self.owner, self.grid, self.sites, self.faces = shapes.aim
        if self.aim.board == WHERE:
            self.parts.insert(0, Panel(Text("Where?"), [self.board]))
        self.flips = any(ghost.flipped is not None for ghost in self.aim.ghosts.values())
        self.turns = self.flips or len(self.aim.ghosts) > 1

    @staticmethod
    def on(screen: Screen, near: Site | None) -> "Cursor":
        """It rests on the advised spot, or else the legal one closest to `near` or the middle."""
        shapes = shapes_of(screen).aim
        kind = _OnGraph if shapes and isinstance(shapes.grid, Graph) else _OnGrid
        on_parts = screen.menu and screen.menu.aim and screen.menu.aim.parts
        cursor: Cursor = _OnParts(screen) if on_parts else kind(screen, near)
        for site in cursor.sites:
            if key_of(site) == cursor.aim.start:
                cursor.go(site)
        return cursor

    @property
    def legal(self) -> bool:
        return self.spot in self.sites

    def go(self, spot: Site) -> None:
        self.spot = spot

    def move(self, dx: int, dy: int) -> None:
        """One step across or down the picture."""
        raise NotImplementedError

    def jump(self, step: int) -> None:
        """To the next legal spot, or with -1 the one before."""
        raise NotImplementedError

    def rotate(self, step: int) -> None:
        """Clockwise, or with -1 the other way."""

    def flip(self) -> None:
        """Swap left and right."""

    def layers(self) -> list[Layer]:
        raise NotImplementedError

    def shown(self) -> list[Part]:
        """The picture's parts, with the cursor on its board."""
        aimed = [replace(self.board, layers=[*self.board.layers, *self.layers()])]

        def swapped(part: Part, owner: int | None) -> Part:
            if isinstance(part, Panel):
                owner = owner if part.seat is None else part.seat
                return replace(part, parts=[swapped(each, owner) for each in part.parts])
            # Several seats' boards may be equal.
            return aimed.pop() if aimed and part == self.board and owner == self.owner else part

        return [swapped(part, None) for part in self.parts]


class _OnGraph(Cursor):
    """It keeps to the legal places or edges, since there are no others to steer past."""

    def __init__(self, screen: Screen, near: Site | None) -> None:
        super().__init__(screen)
        net = network_of(self.grid)
        self.points = {spot: net.point(spot) for spot in self.sites}
        start = net.size / 2 if near not in self.points else self.points[near]
        self.spot = min(self.points, key=lambda spot: abs(self.points[spot] - start))

    def move(self, dx: int, dy: int) -> None:
        here = self.points[self.spot]
        seen = {spot: (point - here) / complex(dx, dy) for spot, point in self.points.items()}
        ahead = [spot for spot, way in seen.items() if way.real > 1e-6]
        self.spot = min(
            ahead, key=lambda s: seen[s].real + 2 * abs(seen[s].imag), default=self.spot
        )

    def jump(self, step: int) -> None:
        spots = list(self.points)
        self.spot = spots[(spots.index(self.spot) + step) % len(spots)]

    def layers(self) -> list[Layer]:
        make = self.grid.places if self.spot[0] == "place" else self.grid.edges
        legal = make([member for _, member in self.points])
        return [_sign(legal, OPEN), _sign(make([self.spot[1]]), POINTER)]


class _OnParts(Cursor):
    """Any arrow goes on to the next legal part. A `?` stands on it, and its region is marked."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self.spot = self.sites[0]

    def move(self, dx: int, dy: int) -> None:
        self.jump(dx + dy)

    def jump(self, step: int) -> None:
        self.spot = self.sites[(self.sites.index(self.spot) + step) % len(self.sites)]

    def layers(self) -> list[Layer]:
        assert isinstance(self.board, TiledBoard)
        land, (x, y, name) = self.board.land, self.spot[1]
        pointer, tile = _sign([(x, y)], POINTER), self.board.tile_at(x, y)
        if tile is None or self.spot[1] not in land.parts((x, y)):
            return [pointer]
        token = PartPiece("", [(x, y, tile, name, 0)], "black", "?")
        return [token, _sign(land.region(self.spot[1]).cells, OPEN), pointer]


class _OnGrid(Cursor):
    """It may rest where the move is not legal, so that a tile can be steered past obstacles."""

    def __init__(self, screen: Screen, near: Site | None) -> None:
        super().__init__(screen)
        cover = {cell for site in self.sites for cell in self.cells(site)}
        self._marks = _sign(cover, IN_SIGHT if self.flips else OPEN)
        widened = replace(self.board, layers=[*self.board.layers, self._marks])
        self._area, (self._xs, self._ys) = in_sight(widened), box_of(widened)
        if near is None or isinstance(near[0], str):
            near = self._xs[len(self._xs) // 2], self._ys[len(self._ys) // 2]
        x, y = near[:2]
        self.go(min(self.sites, key=lambda spot: abs(spot[0] - x) + abs(spot[1] - y)))

    def cells(self, spot: Site) -> list[Cell]:
        outline = self.aim.ghosts[spot[2]].cells if self.aim.ghosts else [(0, 0)]
        return [(spot[0] + x, spot[1] + y) for x, y in outline]

    def _size(self, rest: Site) -> Cell:
        width, height = (max(axis) + 1 for axis in zip(*self.cells((0, 0, *rest)), strict=True))
        return width, height

    def go(self, spot: Site) -> None:
        width, height = self._size(spot[2:])
        self.spot, self._pivot = spot, (spot[0] + width // 2, spot[1] + height // 2)

    def _inside(self, spot: Site) -> bool:
        return all(cell in self._area for cell in self.cells(spot))

    def _settled(self, x: int, y: int, rest: Site) -> Site | None:
        """The nearest spot that is in the picture."""
        if self.grid.kind == "square":
            width, height = self._size(rest)
            x = max(self._xs.start, min(x, self._xs.stop - width))
            return x, max(self._ys.start, min(y, self._ys.stop - height)), *rest
        endless = isinstance(self.grid, EndlessGrid)  # where the box round the cells may be vast
        cells = self._area if endless else [(q, r) for r in self._ys for q in self._xs]
        spots = sorted(
            ((*cell, *rest) for cell in cells),
            key=lambda spot: abs(centre("pointy", (spot[0] - x, spot[1] - y))),
        )
        return next(filter(self._inside, spots), None)

    def move(self, dx: int, dy: int) -> None:
        x, y, *rest = self.spot
        if self.grid.kind == "square":
            self.go(self._settled(x + dx, y + dy, tuple(rest)) or self.spot)
            return
        for _ in range(WIDEST_HOLE):
            steps = _hex_steps(self.grid.kind, (x, y), dx, dy)
            if spot := next(filter(self._inside, [(*step, *rest) for step in steps]), None):
                self.go(spot)
                return
            x, y = steps[0]

    def jump(self, step: int) -> None:
        if not self.faces:
            self.go(_following(self.sites, self.spot, step))
            return
        # A tile of one cell goes from cell to cell, and keeps its way round where it can.
        cell = _following({site[:2] for site in self.sites}, self.spot[:2], step)
        there = [site for site in self.sites if site[:2] == cell]
        self.go(min(there, key=lambda site: site[2] != self.spot[2]))

    def rotate(self, step: int) -> None:
        turned = {number: ghost.rotated for number, ghost in self.aim.ghosts.items()}
        if step < 0:
            turned = {after: before for before, after in turned.items()}
        number = self.spot[-1]
        for _ in turned:  # It goes past any that the board is too narrow for.
            number = turned[number]
            if self._turn_to(number):
                return

    def flip(self) -> None:
        if self.flips and (flipped := self.aim.ghosts[self.spot[2]].flipped) is not None:
            self._turn_to(flipped)

    def _turn_to(self, orientation: int) -> bool:
        (x, y), (width, height) = self._pivot, self._size((orientation,))
        spot = self._settled(x - width // 2, y - height // 2, (orientation,))
        self.spot = spot or self.spot
        return spot is not None

    def layers(self) -> list[Layer]:
        symbol = REFUSED if not self.legal else FITS if self.flips else POINTER
        on_board = self.faces and (
            isinstance(self.grid, EndlessGrid) or self.spot[:2] in self.grid.all
        )
        face = laid_on(self.faces[self.spot[2]], *self.spot[:2]) if on_board else []
        return [*face, self._marks, _sign(self.cells(self.spot), symbol)]


def _sign(cells: Any, symbol: str) -> Sign:
    return Sign("", cells, symbol=symbol)


def _following(spots: Iterable[Site], here: Site, step: int) -> Site:
    """The next by orientation, then row, then column, and round again after the last."""
    ordered = sorted(spots, key=lambda spot: spot[::-1])[::step]
    beyond = (s for s in ordered if s != here and (s[::-1] > here[::-1]) == (step > 0))
    return next(beyond, ordered[0])


def _hex_steps(kind: str, cell: Cell, dx: int, dy: int) -> list[Cell]:
    """The cells that lie that way. Where two do, a zigzag keeps to a straight line on the page."""
    x, y = cell
    if kind == "flat":
        return [(q, r) for r, q in _hex_steps("pointy", (y, x), dy, dx)]
    if dx:
        return [(x + dx, y)]
    left, right = (x - (dy > 0), y + dy), (x + (dy < 0), y + dy)
    return [left, right] if y % 2 else [right, left]
