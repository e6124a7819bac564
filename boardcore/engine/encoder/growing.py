"""Planes for tiles that have parts, and for the cells of an endless grid that lie out of view."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from boardcore.engine.encoder.arrangement import marked, plain
from boardcore.engine.encoder.entries import Entries
from boardcore.engine.encoder.writers import CellListWriter, Writer
from boardcore.engine.inspection import schema_of
from boardcore.errors import RulesError
from boardcore.grid import EndlessGrid, TileMap, Tileset

OFFSET_BITS = 8

Marks = Iterator[tuple[tuple[int, int], Iterable[int]]]
"""Cells, each with the planes to set there."""


def _bit_planes(entries: Entries, name: str, bits: int) -> list[int]:
    return [entries.plane(f"bit({name})[{n}]") for n in range(bits)]


def _set_bits(planes: list[int], number: int) -> list[int]:
    return [plane for n, plane in enumerate(planes) if number >> n & 1]


def tile_writer(entries: Entries, name: str, tileset: Tileset) -> Writer:
    """Besides what was laid, it tells each part what a net could only find by following a road."""
    kinds, seats = [tile.name for tile in tileset], range(entries.game.players)
    faces = [tileset._face(kind, turn) for kind in kinds for turn in tileset.turns(kind)]
    occupied = entries.plane(name)
    kind_bits = _bit_planes(entries, f"{name}.tile", (len(kinds) - 1).bit_length())
    turn_bits = _bit_planes(entries, f"{name}.turn", max(f.turn for f in faces).bit_length())
    reached = {(n, p.terrain) for f in faces for p in f.parts.values() for n in p.stretches}
    rim = {
        (n, terrain): entries.plane(f"{name}.rim[{n}]={terrain}") for n, terrain in sorted(reached)
    }
    claimer = [entries.plane(f"{name}.claim.seat={marked(seat)}") for seat in seats]
    parts = tileset.part_names
    claimed = {part: entries.plane(f"{name}.claim.part={part}") for part in parts}
    is_open = {part: entries.plane(f"{name}.{part}.open") for part in parts}
    held = {
        part: [entries.plane(f"{name}.{part}.claims={marked(seat)}") for seat in seats]
        for part in parts
    }

    @lru_cache(maxsize=4096)
    def planes_of(kind: str, turn: int) -> list[int]:
        own = tileset._face(kind, turn).parts.values()
        shown = [rim[n, part.terrain] for part in own for n in part.stretches]
        numbers = _set_bits(kind_bits, kinds.index(kind)) + _set_bits(turn_bits, turn)
        return [occupied, *shown, *numbers]

    def marks(land: TileMap) -> Marks:
        for x, y, part, seat in land.claims:
            if seat not in seats:
                raise RulesError(f"{plain(name)} has a claim of seat {seat}, but there is none")
            yield (x, y), (claimer[seat], claimed[part])
        for x, y, kind, turn in land.tiles:
            yield (x, y), planes_of(kind, turn)
        for (x, y, part), region in land._tables.regions.items():
            if region.openings:
                yield (x, y), (is_open[part],)
            if region.claims:
                yield (x, y), [held[part][seat] for seat in region.claims]

    return CellListWriter(marks, tileset.grid)


def stray_writer(entries: Entries, name: str, grid: EndlessGrid) -> Writer:
    """Takes the state. It marks each slot that is lent to a far cell, and where that cell is."""
    lent = entries.plane(name)
    axes = [_bit_planes(entries, f"{name}.{axis}", OFFSET_BITS) for axis in "xy"]
    farthest = 2 ** (OFFSET_BITS - 1) - 1

    def marks(state: object) -> Marks:
        view = schema_of(entries.game).viewports.of(state, grid)
        middle = view.left + grid.window // 2, view.top + grid.window // 2
        for cell in view.strays:
            planes = [lent]
            for bits, there, here in zip(axes, cell, middle, strict=True):
                planes += _set_bits(bits, max(-farthest, min(there - here, farthest)))
            yield cell, planes

    return CellListWriter(marks, grid)
