"""Shows on a picture's boards what the last move changed."""

from collections.abc import Iterator

from msgspec.structs import replace

from boardcore.render.model import Board, Cell, Panel, Part, Piece, Region, Tile, walk


class Highlight(Region, frozen=True):
    """A bright frame. It is the replay's own, and no part of a game's picture."""


def highlighted(after: Panel, before: Panel) -> Panel:
    """Frame the cells where a piece or a tile came or went. Boards pair up in their order."""
    boards = (part for part, _ in walk([before]) if isinstance(part, Board))
    return replace(after, parts=[_marked(part, boards) for part in after.parts])


def _marked(part: Part, earlier: Iterator[Board]) -> Part:
    if isinstance(part, Panel):
        return replace(part, parts=[_marked(each, earlier) for each in part.parts])
    if not isinstance(part, Board):
        return part
    old = next(earlier, part)
    if old == part or old.grid != part.grid:
        return part
    cells = {cell for _, cell in _standing(old) ^ _standing(part)}
    return replace(part, layers=[*part.layers, Highlight("just changed", cells)])


def _standing(board: Board) -> set[tuple[str, Cell]]:
    movable = (layer for layer in board.layers if isinstance(layer, Piece | Tile))
    return {(layer.name, cell) for layer in movable for cell in layer.cells}
