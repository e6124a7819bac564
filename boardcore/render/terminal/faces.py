"""What shows of each cell once a board's layers are stacked, and in which style."""

from dataclasses import dataclass, field

from rich.style import Style

from boardcore.grid import EdgeSet, PlaceSet
from boardcore.render.colours import BARE, INK, dark, ink_on, mix, pale, rgb
from boardcore.render.geometry import in_sight
from boardcore.render.model import (
    FITS,
    IN_SIGHT,
    OPEN,
    POINTER,
    REFUSED,
    Badge,
    Board,
    Cell,
    Ground,
    Layer,
    Piece,
    Region,
    Sign,
    Site,
    Tile,
    Wedge,
    sites,
)
from boardcore.render.tile_parts import DrawnTile, PartPiece, TileLayer

SIGNS = {
    OPEN: Style(color="#000000", bold=True),
    POINTER: Style(color="#000000", bgcolor="#00ffff", bold=True),
    FITS: Style(color="#000000", bgcolor="#00ffff", bold=True),
    REFUSED: Style(color="#ffffff", bgcolor="#87005f", bold=True),
}


@dataclass
class Face:
    fill: str = BARE
    ink: str = INK
    terrain: str = ""
    top: Layer | None = None
    area: int | None = None
    """The tile, or failing that the region, that it belongs to."""
    sides: dict[int, Layer] = field(default_factory=dict)
    tile: DrawnTile | None = None
    on_parts: list[tuple[str, Layer]] = field(default_factory=list)
    """The tokens on its tile, each with the name of its part."""


def faces(board: Board) -> dict[Cell, Face]:
    shown = {cell: Face() for cell in in_sight(board)}
    for number, layer in enumerate(board.layers):
        if isinstance(layer, Sign) or isinstance(layer.cells, PlaceSet | EdgeSet):
            continue
        for cell in layer.cells:
            face = shown[cell[:2]]
            if isinstance(layer, Ground):
                face.fill, face.ink = pale(layer.colour), dark(layer.colour)
                face.terrain, face.top, face.sides = layer.symbol[:1], None, {}
            elif isinstance(layer, TileLayer):
                face.tile = cell[2]
            elif isinstance(layer, PartPiece):
                face.on_parts.append((cell[3], layer))
            elif isinstance(layer, Wedge):
                face.sides[cell[2]] = layer
            elif isinstance(layer, Region):
                face.area = number
            elif isinstance(layer, Tile):
                # Neighbouring tiles of one colour differ a little in shade, as well as by a wall.
                fill = mix(layer.colour, "black", 0.09 * (number % 3))
                shown[cell] = Face(fill, ink_on(layer.colour), "", layer, number)
            elif not (isinstance(layer, Badge) and face.top):
                face.top = layer
    return shown


def signs(board: Board) -> dict[Site, str]:
    """The last sign on each site that has one."""
    layers = [each for each in board.layers if isinstance(each, Sign) and each.symbol != IN_SIGHT]
    return {site: layer.symbol for layer in layers for site in sites(layer.cells)}


def token_style(layer: Layer) -> Style:
    if isinstance(layer, Piece | Tile):
        return Style(color=ink_on(layer.colour), bgcolor=rgb(layer.colour), bold=True)
    return Style(color=dark(layer.colour), bgcolor=pale(layer.colour), bold=True)
