"""Shows on a picture's boards what the last move changed."""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from boardcore import Text
from boardcore.grid import Graph
from boardcore.render.model import Board, Panel, Part, Piece, Region, Site, Tile, Wedge, sites, walk

_NAME = Text("just changed")


class Highlight(Region, frozen=True):
    """A bright frame. It is the replay's own, and no part of a game's picture."""


def highlighted(after: Panel, before: Panel) -> Panel:
    """Frame wherever a piece or a tile came or went. Boards pair up in their order."""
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
    changed = {site for _, site in _standing(old) ^ _standing(part)}
    frames: list[Collection[Any]] = [{site[:2] for site in changed if isinstance(site[0], int)}]
    if isinstance(graph := part.grid, Graph):
        frames.append(graph.places([site[1] for site in changed if site[0] == "place"]))
        frames.append(graph.edges([site[1] for site in changed if site[0] == "edge"]))
    return replace(part, layers=[*part.layers, *(Highlight(_NAME, f) for f in frames)])


def _standing(board: Board) -> set[tuple[str, Site]]:
    movable = (layer for layer in board.layers if isinstance(layer, Piece | Tile | Wedge))
    return {(layer.name, site) for layer in movable for site in sites(layer.cells)}
