"""The parts of tiles as spots to point at. The whole of a part's region answers to the pointer."""

from collections.abc import Iterable

from boardcore.interaction.drawing import key_of
from boardcore.interaction.widgets import BoardPlan, GraphSpot
from boardcore.language.text import Text
from boardcore.language.voice import Voice
from boardcore.render.folding import folded
from boardcore.render.model import Site
from boardcore.render.tile_parts import TiledBoard, is_narrow, places_on
from boardcore.render.vector.tiles import part_path


def part_spots(
    board: TiledBoard, plan: BoardPlan, sites: Iterable[Site], voice: Voice
) -> dict[str, GraphSpot]:
    """In the order in which to stack them, with the narrow ones uppermost."""
    origin, across, down = (complex(*point) for point in (plan.origin, plan.across, plan.down))
    size, folds = abs(across), folded(board)[1]

    def middle(x: int, y: int) -> complex:
        column, row = folds.drawn((x, y))
        return origin + column * across + row * down

    def path(x: int, y: int, name: str) -> str:
        tile = board.tile_at(x, y)
        return part_path(tile, tile.part(name), middle(x, y), size) if tile else ""

    found = []
    for site in sites:
        x, y, name = site[1]
        at, area, height = middle(x, y), "", 0
        if (tile := board.tile_at(x, y)) and site[1] in board.land.parts((x, y)):
            part = tile.part(name)
            at += places_on(tile, part)[0] * size
            area = "".join(path(*each) for each in board.land.region(site[1]).parts)
            height = is_narrow(tile, part) if part.stretches else 2
        point = round(at.real, 1), round(at.imag, 1)
        words = voice(Text("the {part} of {x},{y}", part=name, x=x, y=y))
        spot = GraphSpot(at=point, area=area, name=words)
        found.append((height, key_of(site), spot))
    return {key: spot for _, key, spot in sorted(found, key=lambda each: each[0])}
