"""A target as data for a pointer: its board, its legal spots, and the tile in each way round."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from msgspec.structs import replace

import boardcore as bc
from boardcore.grid import EndlessGrid, Graph, Tileset
from boardcore.interaction.drawing import DrawnPicture, drawn, key_of
from boardcore.interaction.part_spots import part_spots
from boardcore.interaction.targets import Target, label_of
from boardcore.interaction.widgets import Aim, Ghost
from boardcore.render.compose import picture_of
from boardcore.render.default.boards import margin_for
from boardcore.render.default.picture import default_parts
from boardcore.render.geometry import in_sight
from boardcore.render.model import (
    IN_SIGHT,
    Board,
    Cell,
    Layer,
    Picture,
    Sign,
    Site,
    Tile,
    Wedge,
    cell_grid,
    has_shape,
    walk,
)
from boardcore.render.tile_parts import TiledBoard
from boardcore.render.vector import board as vector
from boardcore.render.wording import worded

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


def board_of(
    target: Target, sheet: DrawnPicture, owners: list[int | None], match: bc.Match[Any], seat: int
) -> tuple[str, Board, int | None]:
    """The id of the board that a target lies on, the board, and whose it is."""
    slot = target.slot

    def fits(board: Board) -> bool:
        grid = cell_grid(board)
        if isinstance(slot.board, Tileset):
            return isinstance(board, TiledBoard) and board.land.tileset == slot.board
        if slot.bounds and grid is not None:
            return isinstance(grid, EndlessGrid) or all(cell in grid.all for cell in target.spots)
        return slot.board in (board.grid, grid)

    found = [
        (name, placed.part, placed.owner)
        for name, placed in sheet.placed.items()
        if isinstance(placed.part, Board) and placed.owner in owners and fits(placed.part)
    ]
    found.sort(key=lambda each: owners.index(each[2]))
    if found:
        return found[0]
    if not isinstance(slot.board, Tileset):
        return WHERE, Board(slot.board, margin=margin_for(slot.board)), None
    # Parts can be told apart only on their tiles, so the default picture lends its board.
    lent = list(walk(default_parts(match.game, match.view(seat))))
    for board in (part for owner in owners for part, whose in lent if whose == owner):
        if isinstance(board, Board) and fits(board):
            return WHERE, board, None
    return WHERE, TiledBoard(slot.board.grid, land=slot.board.empty), None


def face_of(
    target: Target, spot: Site, board: Board, owner: int | None, seen: Foresee
) -> list[Wedge]:
    """The sides that laying a tile of one cell would add to the picture, if that is certain."""
    had, faces = _wedges(board, spot[:2]), []
    for picture in seen(target.first(spot)):
        parts = (part for part, seat in walk(picture.parts) if seat == owner)
        boards = (each for each in parts if isinstance(each, Board) and each.grid == board.grid)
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
    owner: int | None
    grid: Any
    """The grid or the graph that the spots are on."""
    sites: list[Site]
    faces: dict[int, list[Wedge]]
    """The sides of a tile of one cell, for each way round."""


def aim_of(
    target: Target, sheet: DrawnPicture, match: bc.Match[Any], seat: int
) -> tuple[Aim, AimShapes]:
    assert match.question is not None
    slot, owners = target.slot, target.owners(seat, match.question, match.game.players)
    name, board, owner = board_of(target, sheet, owners, match, seat)
    grid = slot.board if isinstance(slot.board, Graph) else cell_grid(board)
    on_parts = isinstance(slot.board, Tileset)
    shown = board if on_parts or isinstance(grid, Graph) else _showing(board, target)
    plan = drawn(shown).plan
    assert plan is not None
    size, tile = round(abs(complex(*plan.across))), ""
    ghosts: dict[int, Ghost] = {}
    faces: dict[int, list[Wedge]] = {}
    if slot.shape:
        tile, look = _held(sheet, seat, slot.shape.orientations)
        for number, cells in enumerate(slot.shape.orientations):
            ghosts[number] = Ghost(
                cells=list(cells),
                svg=_svg((worded(replace(look, cells=cells), sheet.voice),), size, slot.board.kind),
                rotated=slot.shape.rotated(number),
                flipped=slot.shape.flipped(number),
            )
    elif slot.turn:
        samples = target.turns()
        turns = list(samples)
        for turn, following in zip(turns, [*turns[1:], turns[0]], strict=True):
            faces[turn] = face_of(
                target, samples[turn], board, owner, partial(foresee, match, seat)
            )
            svg = _svg(tuple(laid_on(faces[turn], 0, 0)), size, slot.board.kind)
            ghosts[turn] = Ghost(cells=[(0, 0)], svg=svg, rotated=following)
    label = label_of(match.game, sheet.voice, target)
    aim = Aim(
        label=label,
        board=name,
        spots=list(map(key_of, target.spots)),
        ghosts=ghosts,
        tile=tile,
        drawing=None
        if name != WHERE and shown is board
        else replace(drawn(worded(shown, sheet.voice)), id=name, text=label),
        parts=part_spots(board, plan, target.spots, sheet.voice)
        if on_parts and isinstance(board, TiledBoard)
        else {},
    )
    return aim, AimShapes(board, owner, grid, list(target.spots), faces)


def _showing(board: Board, target: Target) -> Board:
    """A cropped board, widened until every legal spot is in sight."""
    if board.margin is None:
        return board
    cover = target.cover()
    if isinstance(board.grid, EndlessGrid) and not all(map(in_sight(board).__contains__, cover)):
        return replace(board, layers=[*board.layers, Sign("", cover, symbol=IN_SIGHT)])
    while board.margin is not None and not all(map(in_sight(board).__contains__, cover)):
        board = replace(board, margin=board.margin + 1 if board.margin < 63 else None)
    return board


def _held(sheet: DrawnPicture, seat: int, orientations: Iterable[Any]) -> tuple[str, Tile]:
    """The loose tile of this shape, the seat's own first, so that the ghost looks like it."""
    shapes = set(map(_settled, orientations))
    alike = [
        (owner != seat, name, part)
        for name, (part, owner, *_) in sheet.placed.items()
        if isinstance(part, Layer) and has_shape(part) and _settled(part.cells) in shapes
    ]
    return (
        min(alike, key=lambda each: each[0])[1:]
        if alike
        else ("", Tile(bc.Text("tile"), (), "teal"))
    )


def _settled(cells: Collection[Cell]) -> frozenset[Cell]:
    left, top = (min(axis) for axis in zip(*cells, strict=True))
    return frozenset((x - left, y - top) for x, y in cells)


@lru_cache(maxsize=4096)
def _svg(layers: tuple[Layer, ...], size: int, kind: str) -> str:
    inner = "".join(vector.layer(layer, size, kind).flattened() for layer in layers)
    return f'<g transform="translate({-size / 2:g} {-size / 2:g})">{inner}</g>'
