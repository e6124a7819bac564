"""A target as data for a pointer: its board, its legal spots, and the tile in each way round."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from boardcore.grid import Graph
from boardcore.interaction.aiming import Foresee, board_of, face_of, laid_on
from boardcore.interaction.drawing import DrawnPicture, drawn, key_of
from boardcore.interaction.targets import Target, remoteness
from boardcore.interaction.widgets import Aim, Ghost
from boardcore.render.geometry import in_sight
from boardcore.render.lettering import clean
from boardcore.render.model import Board, Cell, Layer, Tile, has_shape
from boardcore.render.vector import board as vector

WHERE = "board//where"
"""The id of a board that the picture lacks."""


def aim_of(target: Target, sheet: DrawnPicture, seat: int, foresee: Foresee) -> Aim:
    slot = target.slot
    board, _ = board_of(target, sheet.picture, seat)
    # Several seats' boards may be equal.
    ids = [name for name, placed in sheet.placed.items() if placed.part == board]
    ids.sort(key=lambda name: remoteness(sheet.placed[name].owner, seat))
    shown = board if isinstance(slot.board, Graph) else _showing(board, target)
    name, plan = next(iter(ids), WHERE), drawn(shown).plan
    assert plan is not None
    size, tile = round(abs(complex(*plan.across))), ""
    ghosts: dict[int, Ghost] = {}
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
            face = face_of(target, samples[turn], board, seat, foresee)
            svg = _svg(laid_on(face, 0, 0), size, slot.board.kind)
            ghosts[turn] = Ghost(cells=[(0, 0)], svg=svg, rotated=following)
    return Aim(
        label=clean(target),
        board=name,
        spots=list(map(key_of, target.spots)),
        ghosts=ghosts,
        tile=tile,
        drawing=None if ids and shown is board else replace(drawn(shown), id=name),
    )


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
