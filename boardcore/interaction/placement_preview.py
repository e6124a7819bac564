"""A target as data for a pointer: its board, its legal spots, and the tile in each way round."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

import boardcore as bc
from boardcore.grid import Graph
from boardcore.interaction.drawing import DrawnPicture, drawn, key_of
from boardcore.interaction.targets import Target, boards_for, remoteness
from boardcore.interaction.widgets import Aim, Ghost
from boardcore.render.compose import picture_of
from boardcore.render.dressing import margin_for
from boardcore.render.geometry import in_sight
from boardcore.render.lettering import clean
from boardcore.render.model import (
    Board,
    Cell,
    Layer,
    Picture,
    Site,
    Tile,
    Wedge,
    cell_grid,
    has_shape,
)
from boardcore.render.vector import board as vector

WHERE = "board//where"
"""The id of a board that the picture lacks."""


Foresee = Callable[[bc.Action], Sequence[Picture]]
"""Gives some pictures that could follow an action."""


def foresee(match: bc.Match[Any], seat: int, action: bc.Action) -> list[Picture]:
    """The seat's picture after an action, in a few deals that fit what the seat knows."""
    trials = [match.resample(seat, seed=seed) for seed in range(3)]
    try:
        for trial in trials:
            trial.play(seat, action)
        return [picture_of(match.game, trial.view(seat)) for trial in trials]
    except bc.BoardcoreError:
        return []  # it is for the real move to report


def board_of(target: Target, picture: Picture, seat: int) -> tuple[Board, bool]:
    """The board that a target lies on, and whether the picture has it."""
    on = target.slot.board
    boards = [each for each in boards_for(picture, seat) if on in (each.grid, cell_grid(each))]
    return (boards[0], True) if boards else (Board(on, margin=margin_for(on)), False)


def face_of(target: Target, spot: Site, board: Board, seat: int, seen: Foresee) -> list[Wedge]:
    """The sides that laying a tile of one cell would add to the picture, if that is certain."""
    had, faces = _wedges(board, spot[:2]), []
    for picture in seen(target.first(spot)):
        boards = (each for each in boards_for(picture, seat) if each.grid == board.grid)
        faces.append([w for w in _wedges(next(boards, board), spot[:2]) if w not in had])
    if faces and faces[0] and all(face == faces[0] for face in faces):
        return faces[0]
    return [Wedge("side", [(0, 0, spot[2])], "black", "*")]


def laid_on(face: list[Wedge], x: int, y: int) -> list[Wedge]:
    return [replace(wedge, cells=[(x, y, side) for *_, side in wedge.cells]) for wedge in face]


def _wedges(board: Board, cell: Site) -> list[Wedge]:
    """One for each drawn side of a cell."""
    return [
        replace(layer, cells=[site], count=None)
        for layer in board.layers
        if isinstance(layer, Wedge)
        for site in layer.cells
        if site[:2] == cell
    ]


class AimShapes(NamedTuple):
    """What an `Aim` was drawn from, for a front end that cannot show SVG."""

    board: Board
    pictured: bool
    grid: Any
    """The grid or the graph that the spots are on."""
    sites: list[Site]
    faces: dict[int, list[Wedge]]
    """The sides of a tile of one cell, for each way round."""


def aim_of(
    target: Target, sheet: DrawnPicture, seat: int, foresee: Foresee
) -> tuple[Aim, AimShapes]:
    slot = target.slot
    board, pictured = board_of(target, sheet.picture, seat)
    # Several seats' boards may be equal.
    ids = [name for name, placed in sheet.placed.items() if placed.part == board]
    ids.sort(key=lambda name: remoteness(sheet.placed[name].owner, seat))
    shown = board if isinstance(slot.board, Graph) else _showing(board, target)
    name, plan = next(iter(ids), WHERE), drawn(shown).plan
    assert plan is not None
    size, tile = round(abs(complex(*plan.across))), ""
    ghosts: dict[int, Ghost] = {}
    faces: dict[int, list[Wedge]] = {}
    if slot.shape:
        tile, look = _held(sheet, seat, slot.shape.orientations)
        for number, cells in enumerate(slot.shape.orientations):
            ghosts[number] = Ghost(
                cells=list(cells),
                svg=_svg([replace(look, cells=cells)], size, slot.board.kind),
                rotated=slot.shape.rotated(number),
                flipped=slot.shape.flipped(number),
            )
    elif slot.turn:
        samples = target.turns()
        turns = list(samples)
        for turn, following in zip(turns, [*turns[1:], turns[0]], strict=True):
            faces[turn] = face_of(target, samples[turn], board, seat, foresee)
            svg = _svg(laid_on(faces[turn], 0, 0), size, slot.board.kind)
            ghosts[turn] = Ghost(cells=[(0, 0)], svg=svg, rotated=following)
    aim = Aim(
        label=clean(target),
        board=name,
        spots=list(map(key_of, target.spots)),
        ghosts=ghosts,
        tile=tile,
        drawing=None if ids and shown is board else replace(drawn(shown), id=name),
    )
    return aim, AimShapes(board, pictured, slot.board, list(target.spots), faces)


def _showing(board: Board, target: Target) -> Board:
    """A cropped board, widened until every legal spot is in sight."""
    if board.margin is None:
        return board
    cover = target.cover()
    while board.margin is not None and not all(map(in_sight(board).__contains__, cover)):
        board = replace(board, margin=board.margin + 1 if board.margin < 63 else None)
    return board


def _held(sheet: DrawnPicture, seat: int, orientations: Iterable[Any]) -> tuple[str, Tile]:
    """The loose tile of this shape, the seat's own first, so that the ghost looks like it."""
    shapes = set(map(_settled, orientations))
    alike = [
        (owner != seat, name, part)
        for name, (part, owner, _) in sheet.placed.items()
        if isinstance(part, Layer) and has_shape(part) and _settled(part.cells) in shapes
    ]
    return min(alike, key=lambda each: each[0])[1:] if alike else ("", Tile("tile", (), "teal"))


def _settled(cells: Collection[Cell]) -> frozenset[Cell]:
    left, top = (min(axis) for axis in zip(*cells, strict=True))
    return frozenset((x - left, y - top) for x, y in cells)


def _svg(layers: Iterable[Layer], size: int, kind: str) -> str:
    inner = "".join(vector.layer(layer, size, kind).flattened() for layer in layers)
    return f'<g transform="translate({-size / 2:g} {-size / 2:g})">{inner}</g>'
