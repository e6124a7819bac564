"""Tiles that have parts: their layers, and the shape that each part is given from its rim.

A point is a complex number, from the tile's middle, with neighbouring tiles 1 apart. A part runs
along the stretches of the rim that it reaches, and curves inwards from each run of them to the
next. Two parts that meet share that curve.
"""

from cmath import rect
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise, product
from math import pi
from typing import Any, NamedTuple

from boardcore.grid import TileMap
from boardcore.render.geometry import corners
from boardcore.render.model import Board, Piece, Wedge

Curve = tuple[complex, complex, complex]
"""The two control points and the end of a cubic Bezier curve."""

MIDDLE_STRETCH = 0.18  # of a side that has three, so that it looks like a road
INSIDE_RADIUS = 0.2
ARC = 0.39  # controls this share of the chord away give a quarter circle
BACKGROUND = "."
"""The symbol of a terrain that covers most of the tiles, so that the others stand out."""


class DrawnPart(NamedTuple):
    name: str
    terrain: str
    colour: str
    symbol: str
    stretches: tuple[int, ...]
    marks: int


class DrawnTile(NamedTuple):
    kind: str
    """Its grid's."""
    per_side: int
    parts: tuple[DrawnPart, ...]

    def part(self, name: str) -> DrawnPart:
        return next(part for part in self.parts if part.name == name)


class TileLayer(Wedge, frozen=True):
    """Whole tiles. It takes `(x, y, DrawnTile)`."""

    def _ordered(self, cells: Any) -> Collection[Any]:
        return tuple(cells)


class PartPiece(Piece, frozen=True):
    """Tokens on parts. It takes `(x, y, DrawnTile, part's name, tokens there before it)`."""

    def _ordered(self, cells: Any) -> Collection[Any]:
        return tuple(cells)


class TiledBoard(Board, frozen=True, kw_only=True):
    """A board that knows its regions, so that one can be pointed at."""

    land: TileMap

    def tile_at(self, x: int, y: int) -> DrawnTile | None:
        sites = (site for each in self.layers if isinstance(each, TileLayer) for site in each.cells)
        return next((site[2] for site in sites if site[:2] == (x, y)), None)


def is_narrow(tile: DrawnTile, part: DrawnPart) -> bool:
    """Whether it reaches only single stretches within sides, as a road does."""
    inner = range(1, tile.per_side - 1)
    return bool(part.stretches) and all(
        n % tile.per_side in inner and n + 1 not in part.stretches for n in part.stretches
    )


def painting_order(tile: DrawnTile) -> list[DrawnPart]:
    return sorted(tile.parts, key=lambda part: (not part.stretches, is_narrow(tile, part)))


def ground(tile: DrawnTile) -> DrawnPart | None:
    """What fills the gaps where three parts meet: the background, or else the largest."""
    if sum(len(part.stretches) for part in tile.parts) < _count(tile):
        return None  # some of the tile is meant to be blank
    wide = [part for part in tile.parts if part.stretches and not is_narrow(tile, part)]
    return max(wide, key=lambda p: (p.symbol == BACKGROUND, len(p.stretches)), default=None)


def _count(tile: DrawnTile) -> int:
    return tile.per_side * (len(corners(tile.kind)) - 1)


def _on_rim(tile: DrawnTile, number: int) -> tuple[complex, complex]:
    """Where a stretch begins, and the way inwards from there."""
    side, along = divmod(number % _count(tile), tile.per_side)
    start, end = corners(tile.kind)[side : side + 2]
    share = along / tile.per_side
    if tile.per_side == 3 and along:
        share = 0.5 + (along - 1.5) * MIDDLE_STRETCH
    inwards = -(start + end) if along else -start
    return start + (end - start) * share, inwards / abs(inwards)


def _across(tile: DrawnTile, first: int, second: int) -> Curve:
    (start, leaving), (end, arriving) = _on_rim(tile, first), _on_rim(tile, second)
    reach = ARC * abs(end - start)
    if abs(leaving - arriving) < 0.01:  # both on one side: a dead end, which goes to the middle
        reach = 0.64
    elif first % tile.per_side == second % tile.per_side == 0:
        reach = min(0.55, 1.4 * reach)
    return start + leaving * reach, end + arriving * reach, end


@lru_cache(maxsize=4096)
def outline(tile: DrawnTile, part: DrawnPart) -> tuple[Curve | complex, ...]:
    """A point to start from, then points to draw straight to, and curves."""
    if not part.stretches:
        return tuple(
            _inside(tile, part) + rect(INSIDE_RADIUS, pi * (n + 0.5) / 4) for n in range(8)
        )
    count, own = _count(tile), part.stretches
    steps: list[Curve | complex] = [_on_rim(tile, own[0])[0]]
    for stretch, following in pairwise((*own, own[0])):
        joined = (stretch + 1) % count == following
        if not joined or following % tile.per_side == 0:
            steps.append(_on_rim(tile, stretch + 1)[0])
        if not joined:
            steps.append(_across(tile, stretch + 1, following))
    return tuple(steps)


def _inside(tile: DrawnTile, part: DrawnPart) -> complex:
    inner = [each for each in tile.parts if not each.stretches]
    return rect(0.22, 2 * pi * inner.index(part) / len(inner)) if inner[1:] else 0j


@lru_cache(maxsize=4096)
def _polygon(tile: DrawnTile, part: DrawnPart) -> list[complex]:
    points: list[complex] = []
    for step in outline(tile, part):
        points += _along(points[-1], step) if isinstance(step, tuple) else [step]
    return points


def _along(start: complex, curve: Curve) -> Iterator[complex]:
    first, second, end = curve
    for t in (n / 6 for n in range(1, 7)):
        yield (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end


def _encloses(polygon: list[complex], point: complex) -> bool:
    crossings = 0
    for a, b in pairwise((*polygon, polygon[0])):
        if (a.imag > point.imag) != (b.imag > point.imag):
            x = a.real + (b.real - a.real) * (point.imag - a.imag) / (b.imag - a.imag)
            crossings += x > point.real
    return crossings % 2 == 1


def part_at(tile: DrawnTile, point: complex) -> DrawnPart | None:
    """The one that is uppermost there."""
    under = (part for part in painting_order(tile)[::-1] if _encloses(_polygon(tile, part), point))
    return next(under, None)


def mouths(tile: DrawnTile, part: DrawnPart) -> list[complex]:
    """The middle of each of its stretches."""
    return [(_on_rim(tile, n)[0] + _on_rim(tile, n + 1)[0]) / 2 for n in part.stretches]


@lru_cache(maxsize=4096)
def places_on(tile: DrawnTile, part: DrawnPart) -> tuple[complex, complex]:
    """Where a token stands on a part, and where its marks are drawn."""
    if not part.stretches:
        return _inside(tile, part), _inside(tile, part) - 0.16j
    ends = mouths(tile, part)
    if is_narrow(tile, part):
        return ends[0] * 0.62, ends[-1] * 0.85
    rim = corners(tile.kind)[:-1]
    points = [complex(x, y) / 12 for x, y in product(range(-7, 8), repeat=2)]
    own = [p for p in points if _encloses([c * 0.98 for c in rim], p) and part_at(tile, p) == part]
    others = set(points).difference(own)

    def room(point: complex) -> float:
        return round(min(abs(point - other) for other in others) - abs(point) / 50, 6)

    roomiest = sorted(own, key=room, reverse=True) or [ends[0] * 0.8]
    apart = (point for point in roomiest if abs(point - roomiest[0]) > 0.28)
    return roomiest[0], next(apart, roomiest[0])
