"""Which part of a tile each character of its stencil shows."""

from collections.abc import Sequence
from functools import lru_cache

from boardcore.render.tile_parts import (
    DrawnPart,
    DrawnTile,
    ground,
    is_narrow,
    mouths,
    part_at,
    places_on,
)

ROAD_WIDTH = 0.1


@lru_cache(maxsize=2048)
def parts_shown(tile: DrawnTile, points: tuple[complex, ...]) -> Sequence[DrawnPart | None]:
    """So few characters cannot show a curve, so a narrow part runs straight to the middle."""
    wide = tile._replace(parts=tuple(part for part in tile.parts if not is_narrow(tile, part)))
    roads = [part for part in tile.parts if is_narrow(tile, part)]

    def shown(point: complex) -> DrawnPart | None:
        under = part_at(wide, point)
        if under and not under.stretches:
            return under
        through = [road for road in roads if _on_a_spoke(tile, road, point)]
        return through[0] if through else under or ground(tile)

    return [shown(point) for point in points]


def _on_a_spoke(tile: DrawnTile, part: DrawnPart, point: complex) -> bool:
    seen = (point / mouth * abs(mouth) for mouth in mouths(tile, part))
    return any(way.real > -0.01 and abs(way.imag) < ROAD_WIDTH for way in seen)


def best_places(tile: DrawnTile, name: str, points: tuple[complex, ...]) -> list[int]:
    """The characters on which to write something about a part, the best first."""
    part, shown = tile.part(name), parts_shown(tile, points)
    wanted = places_on(tile, part)[0]
    return sorted(range(len(points)), key=lambda n: (shown[n] != part, abs(points[n] - wanted)))
