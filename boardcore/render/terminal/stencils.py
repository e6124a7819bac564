"""Hexes as text, and any cells whose sides are drawn: each is stamped from a stencil."""

from functools import lru_cache
from math import copysign
from typing import NamedTuple

from rich.style import Style

from boardcore.render.colours import BARE, INK, dark, mix, pale
from boardcore.render.folding import Folds
from boardcore.render.geometry import centre, has_sides, in_sight, line_ends
from boardcore.render.lettering import columns
from boardcore.render.model import OPEN, Board, Cell, Region, Tile
from boardcore.render.terminal.canvas import FAINT, Canvas, Drawn
from boardcore.render.terminal.faces import SIGNS, Face, faces, signs, token_style
from boardcore.render.terminal.tiles import best_places, parts_shown

WALLS = "/\\|_"
CORNERS = "┌┐└┘"
WALL = Style(color=mix(BARE, INK, 0.55), bgcolor=BARE)
MARK = Style(color="#ffffff", bgcolor="#1d4f91", bold=True)


class Stencil(NamedTuple):
    """In `marks`, "@" is the cell's middle, "*" a side's symbol and "." its colour."""

    marks: tuple[str, ...]
    sides: tuple[str, ...]
    """The side that each mark belongs to."""
    across: Cell
    down: Cell
    """How far apart cells are, in columns and rows, along each axis."""

    def at(self, cell: Cell) -> Cell:
        x, y = cell
        return x * self.across[0] + y * self.down[0], x * self.across[1] + y * self.down[1]

    @property
    def middle(self) -> tuple[int, int, int]:
        """Its first column, its row and its width."""
        row = next(n for n, marks in enumerate(self.marks) if "@" in marks)
        return self.marks[row].index("@"), row, self.marks[row].count("@")


def _stencil(picture: str, across: Cell, down: Cell) -> Stencil:
    rows = [line.split(":")[1:3] for line in picture.strip().splitlines()]
    return Stencil(tuple(row[0] for row in rows), tuple(row[1] for row in rows), across, down)


TINY = _stencil(":@@:  :", (2, 0), (1, 1))
POINTY = _stencil(":.@@@:    :", (4, 0), (2, 1))
FLAT = _stencil(
    r"""
    : ___ : 444 :
    :/@@@\:3   5:
    :\___/:21110:
    """,
    (4, 1),
    (0, 2),
)
LARGE = {
    "pointy": _stencil(
        r"""
        :  /*.*\  :  44455  :
        :|*@@@@@*|:3333 0000:
        :  \*.*/  :  22111  :
        """,
        (8, 0),
        (4, 2),
    ),
    "flat": _stencil(
        r"""
        :  ___  :  444  :
        : /.*.\ : 34445 :
        :/*@@@*\:333 555:
        :\*...*/:222 000:
        : \_*_/ : 21110 :
        """,
        (5, 2),
        (0, 4),
    ),
    "square": _stencil(
        """
        :┌.*.┐.: 333  :
        :*@@@*.:22 00 :
        :└.*.┘.: 111  :
        """,
        (6, 0),
        (0, 3),
    ),
}


def _chosen(board: Board, room: int) -> Stencil:
    """The largest that there is both a need and room for. Sides are never left out."""
    cells = in_sight(board)
    kind = cells.grid.kind
    if has_sides(board):
        return LARGE[kind]
    if kind == "flat":
        return FLAT
    walled = any(isinstance(layer, Tile | Region) for layer in board.layers)
    for stencil in [LARGE[kind]] * walled + [POINTY]:
        xs = [stencil.at(cell)[0] for cell in cells]
        if max(xs) - min(xs) + len(stencil.marks[0]) + 6 <= room:
            return stencil
    return TINY


def stencilled(board: Board, room: int, folds: Folds, *, rulers: bool) -> Drawn:
    canvas, stencil = Canvas(), _chosen(board, room)
    grid, shown, signed = in_sight(board).grid, faces(board), signs(board)
    column, row, width = stencil.middle
    # On a board that grows, only what has been laid has an outline.
    growing = board.margin is not None and stencil in LARGE.values()
    vacant = {cell for cell, face in shown.items() if growing and face == Face()}
    # Such a board of hexes has no straight edge to number, so empty cells say where they are.
    numbered = rulers and growing and grid.kind != "square"
    # From the bottom up, so that a cell's floor replaces the roof of the one below it.
    for cell in sorted(shown, key=lambda cell: (cell not in vacant, -cell[1])):
        face, (x, y), sign = shown[cell], stencil.at(cell), signed.get(cell, "")
        near = [shown.get(grid.beside(cell, side)) for side in grid.sides]
        walled = [not (n and face.area is not None and n.area == face.area) for n in near]
        _stamp(canvas, stencil, (x, y), face, None if cell in vacant else walled)
        text, style = _middle(face, sign, width)
        if numbered and cell in vacant and not signed:  # a cursor says where it is by itself
            text, style = folds.label(cell), WALL
            text *= len(text) <= len(stencil.marks[0]) - 2
        if face.tile:
            _stamp_parts(canvas, stencil, (x, y), face, sign)
        if face.top or not face.tile:
            canvas.write(x + column + (width - columns(text)) // 2, y + row, text, style)
        if sign not in ("", OPEN):
            canvas.pointed += [(x + len(marks), y + n) for n, marks in enumerate(stencil.marks)]
    if rulers and not numbered:
        _rule(canvas, stencil, board, folds)
    return canvas.drawn()


def _stamp(
    canvas: Canvas, stencil: Stencil, at: Cell, face: Face, walled: list[bool] | None
) -> None:
    base = Style(color=face.ink, bgcolor=face.fill)
    for row, (marks, sides) in enumerate(zip(stencil.marks, stencil.sides, strict=True)):
        for column, (mark, digit) in enumerate(zip(marks, sides, strict=True)):
            x, y = at[0] + column, at[1] + row
            wedge = face.sides.get(int(digit)) if digit != " " else None
            style = token_style(wedge) if wedge else base
            wall = walled and (digit == " " or walled[int(digit)])
            floor = row and "_" in marks
            if mark == "*" and wedge:
                canvas.write(
                    x, y, wedge.symbol[0] if columns(wedge.symbol[:1]) == 1 else "#", style
                )
            elif mark in "_*" and floor and wall:
                canvas.write(x, y, "_", style)
            elif mark in WALLS and wall:
                canvas.write(
                    x, y, mark, WALL if row or mark != "_" or (x, y) in canvas.written else FAINT
                )
            elif mark != " " and (mark != "_" or floor):
                canvas.write(x, y, mark if wall and mark in CORNERS else " ", style)


@lru_cache(maxsize=8)
def _interior(stencil: Stencil, kind: str) -> tuple[list[Cell], tuple[complex, ...]]:
    """The characters within a cell's outline or at its corners, and where on a tile each lies."""
    column, row, width = stencil.middle
    (ax, ay), (bx, by) = stencil.across, stencil.down
    places, points = [], []
    for y, marks in enumerate(stencil.marks):
        # A square's last column is the gap before the next.
        for x, mark in enumerate(marks[:-1] if kind == "square" else marks):
            if mark in ".*@" + CORNERS:
                dx, dy, area = x - column - (width - 1) / 2, y - row, ax * by - ay * bx
                across, down = (dx * by - dy * bx) / area, (dy * ax - dx * ay) / area
                point = across * centre(kind, (1, 0)) + down * centre(kind, (0, 1))
                places.append((x, y))
                if mark in CORNERS:  # it stands for the end of the side that has only one character
                    point = complex(copysign(0.46, dx), copysign(0.26, dy))
                points.append(
                    point if mark in CORNERS or abs(point) < 0.45 else point / abs(point) * 0.45
                )
    return places, tuple(points)


def _stamp_parts(canvas: Canvas, stencil: Stencil, at: Cell, face: Face, sign: str) -> None:
    """A tile's terrains, and on top of those any cursor, its tokens and its marks."""
    assert face.tile is not None
    tile, (places, points) = face.tile, _interior(stencil, face.tile.kind)
    for (x, y), part in zip(places, parts_shown(tile, points), strict=True):
        if part and stencil.marks[y][x] not in CORNERS:
            style = Style(color=dark(part.colour), bgcolor=pale(part.colour))
            canvas.write(at[0] + x, at[1] + y, part.symbol, style)
    for y in (0, len(stencil.marks) - 1) if sign else ():  # so that the tile stays in sight
        row = stencil.marks[y].rstrip(" .")
        ends = len(row) - len(row.lstrip()), len(row) - 1
        for x, mark in zip(ends, sign[0] + sign[-1], strict=True):
            canvas.write(at[0] + x, at[1] + y, mark, SIGNS[sign])
    taken: set[int] = set()
    tokens = [(name, layer.symbol[:1], token_style(layer)) for name, layer in face.on_parts]
    marks = [(part.name, "+", MARK) for part in tile.parts for _ in range(part.marks)]
    for name, symbol, style in tokens + marks:
        for n in [n for n in best_places(tile, name, points) if n not in taken][:1]:
            taken.add(n)
            canvas.write(at[0] + places[n][0], at[1] + places[n][1], symbol, style)


def _middle(face: Face, sign: str, width: int) -> tuple[str, Style]:
    """What stands on a cell, its ground and any sign, as far as they fit."""
    style, top = Style(color=face.ink, bgcolor=face.fill), face.top
    symbol = (top.symbol or "#") if top else face.terrain
    ground = face.terrain if top else ""
    if top and not isinstance(top, Tile):
        style = token_style(top)
    if sign == OPEN:
        tries = [ground + symbol + sign, symbol + sign, sign]
    elif sign:
        left, right = sign[0], sign[-1]
        tries = [left + (symbol or " ") + right, symbol + right, right]
        style = SIGNS[sign]
    else:
        said = ground + symbol or ("" if face.sides else "·")
        tries = [f" {said} "] * bool(top) + [said, symbol]
    return next(text for text in tries if columns(text) <= width), style


def _rule(canvas: Canvas, stencil: Stencil, board: Board, folds: Folds) -> None:
    """A number at one end of each line of cells, or in the margin if the lines run straight."""
    cells = in_sight(board)
    column, row, width = stencil.middle
    left, top = (min(axis) for axis in zip(*canvas.written, strict=True))
    for axis in 0, 1:
        for number, cell in line_ends(cells, axis).items():
            text, (x, y) = folds[axis].label(number), stencil.at(cell)
            x, y = x + column + (width - len(text)) // 2, y + row
            if not axis and not stencil.down[0]:
                y = top - 1
            elif axis and cells.grid.kind == "square":
                x = left - 1 - len(text)
            elif axis:
                x = stencil.at(cell)[0] + 2
            if not any((x + n, y) in canvas.written for n in range(-1, len(text))):
                canvas.write(x, y, text, FAINT)
