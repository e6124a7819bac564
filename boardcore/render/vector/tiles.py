"""Tiles that have parts, as SVG."""

from functools import lru_cache

from boardcore.render.colours import WHITE, dark, mix
from boardcore.render.geometry import corners
from boardcore.render.tile_parts import (
    DrawnPart,
    DrawnTile,
    ground,
    is_narrow,
    outline,
    painting_order,
    places_on,
)
from boardcore.render.vector.primitives import label, titled, xy

MARK = "#1d4f91"


def part_path(tile: DrawnTile, part: DrawnPart, middle: complex, size: float) -> str:
    def at(*points: complex) -> str:
        return " ".join(xy(middle + point * size) for point in points)

    first, *steps = outline(tile, part)
    assert isinstance(first, complex)
    rest = (f"C{at(*step)}" if isinstance(step, tuple) else f"L{at(step)}" for step in steps)
    return f"M{at(first)}{''.join(rest)}z"


def _fill(part: DrawnPart) -> str:
    return mix(part.colour, WHITE, 0.4 if part.stretches else 0.15)


@lru_cache(maxsize=2048)
def tile_markup(tile: DrawnTile, size: int) -> str:
    """With its middle at the origin."""
    rim = f"M{' '.join(xy(corner * size) for corner in corners(tile.kind)[:-1])}z"
    under = ground(tile)
    markup = [f'<path d="{rim}" fill="{_fill(under) if under else WHITE}"/>']
    for part in painting_order(tile):
        lined = not under or part.terrain != under.terrain or _meets_its_like(tile, part)
        stroke = f' stroke="{mix(part.colour, "black", 0.35)}" stroke-width=".7"' if lined else ""
        path = f'<path d="{part_path(tile, part, 0j, size)}" fill="{_fill(part)}"{stroke}/>'
        markup.append(titled(part.name, path + _symbol(tile, part, size)))
    ends = [part for part in tile.parts if is_narrow(tile, part) and len(part.stretches) == 1]
    if len(ends) > 1:  # a junction, at which they stop
        markup.append(f'<circle r="{size * 0.12:.1f}" fill="{dark(ends[0].colour)}"/>')
    markup += [_marks(tile, part, size) for part in tile.parts if part.marks]
    return "".join(markup) + f'<path d="{rim}" fill="none" stroke="#777" stroke-width=".6"/>'


def _meets_its_like(tile: DrawnTile, part: DrawnPart) -> bool:
    """Whether only a line would tell it from another part of the same terrain."""
    count = tile.per_side * (len(corners(tile.kind)) - 1)
    beside = {(n + step) % count for n in part.stretches for step in (-1, 1)}
    alike = (other for other in tile.parts if other != part and other.terrain == part.terrain)
    return any(beside.intersection(other.stretches) for other in alike)


def _symbol(tile: DrawnTile, part: DrawnPart, size: int) -> str:
    """So that terrains differ by more than their colour."""
    if not part.symbol.isalpha() or is_narrow(tile, part):
        return ""
    at = places_on(tile, part)[0] * size
    return label(at.real, at.imag, part.symbol, size * 0.24, dark(part.colour), anchor="middle")


def _marks(tile: DrawnTile, part: DrawnPart, size: int) -> str:
    at, half = places_on(tile, part)[1] * size, size * 0.09
    middles = (at + (2 * n + 1 - part.marks) * half for n in range(part.marks))
    diamonds = (f"M{' '.join(xy(middle + half * 1j**n) for n in range(4))}z" for middle in middles)
    return titled("mark", f'<path d="{"".join(diamonds)}" fill="{MARK}"/>')
