"""The layers for a map of tiles with parts, and the diagram of one such tile."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from boardcore.grid import Grid, HexGrid, TileKind, TileMap, Tileset
from boardcore.render.colours import COLOURS, natural
from boardcore.render.lettering import columns
from boardcore.render.model import Board, Layer, Piece, Wedge
from boardcore.render.tile_parts import BACKGROUND, DrawnPart, DrawnTile, PartPiece, TileLayer

_BUILT = {"town": "brown", "city": "brown", "village": "brown", "road": "white", "path": "white"}


@lru_cache(maxsize=64)
def terrain_looks(tileset: Tileset) -> dict[str, tuple[str, str]]:
    """Each terrain's colour and symbol. The first seats' colours are the last to be used."""
    spread = Counter[str]()
    for tile in tileset:
        for part in tileset._face(tile, 0).parts.values():
            spread[part.terrain] += len(part.stretches) * max(tile.copies, 1)
    [(commonest, most)] = spread.most_common(1) or [("", 0)]
    colours: dict[str, str] = {}
    for terrain in tileset.terrains:
        liked = next(natural(terrain), _BUILT.get(terrain))
        if liked and liked not in colours.values():
            colours[terrain] = liked
    symbols = {commonest: BACKGROUND} if 2 * most > spread.total() else {}
    for terrain in tileset.terrains:
        colours.setdefault(terrain, min(COLOURS[::-1], key=[*colours.values()].count))
        letters = (c for c in terrain.lower() + ascii_lowercase if c.isalpha() and columns(c) == 1)
        symbols.setdefault(terrain, next((c for c in letters if c not in symbols.values()), "?"))
    return {terrain: (colours[terrain], symbols[terrain]) for terrain in tileset.terrains}


@lru_cache(maxsize=4096)
def _drawn_tile(tileset: Tileset, name: str, turn: int) -> DrawnTile:
    face, looks = tileset._face(name, turn), terrain_looks(tileset)
    parts = tuple(
        DrawnPart(part, terrain, *looks[terrain], stretches, marks)
        for part, (terrain, stretches, marks) in face.parts.items()
    )
    return DrawnTile(tileset.grid.kind, len(face.borders[0]), parts)


def tile_layers(land: TileMap) -> Iterator[Layer]:
    """The tiles, a sample of each terrain for the key, and each seat's claims."""
    tiles = {(x, y): _drawn_tile(land.tileset, name, turn) for x, y, name, turn in land.tiles}
    yield TileLayer("tiles", [(*cell, tile) for cell, tile in tiles.items()])
    for terrain, (colour, symbol) in terrain_looks(land.tileset).items():
        yield Wedge(terrain, (), colour, symbol)
    claims: dict[int, list[object]] = {}
    before = Counter[object]()
    for x, y, name, seat in land.claims:
        claims.setdefault(seat, []).append((x, y, tiles[x, y], name, before[x, y, name]))
        before[x, y, name] += 1
    for seat, sites in sorted(claims.items()):
        token = Piece.of_seat(seat)
        yield PartPiece(token.name, sites, token.colour, token.symbol, len(sites))


def tile_diagram(tileset: Tileset, tile: TileKind) -> Board:
    kind = tileset.grid.kind
    grid = Grid(1, 1) if kind == "square" else HexGrid.hexagon(0, flat=kind == "flat")
    return Board(grid, [TileLayer(tile.name, [(0, 0, _drawn_tile(tileset, tile.name, 0))])])
