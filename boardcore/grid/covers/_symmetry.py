"""Finding one of each family of tilings that are turns or mirror images of each other.

Take some placements of which no tiling has two: those of a single piece, or those over one cell.
A symmetry of the problem pairs the tilings that use one of them with the tilings that use its
image. So the search keeps the first placement of each orbit, and counts or lists it once for each
member. It then takes only steps that the full search would take too.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._cells import AnySet
from ..boards._geometry import Cell
from ._cover import Cover
from ._problem import Problem, Supply

Matrix = tuple[int, int, int, int]


class Symmetry(NamedTuple):
    """The image of each cell, and of each kind of piece: a one-sided piece may have a twin."""

    cells: dict[Cell, Cell]
    kinds: list[int]


class Shortcut(NamedTuple):
    group: list[Symmetry]
    """The first moves nothing."""
    orbits: dict[int, list[int]]
    """For some options, a symmetry that leads to each image. One that has none is left out."""
    needed: int | None = None
    """The kind that those options place, if every tiling has it."""


def find_shortcut(cover: Cover, problem: Problem) -> Shortcut | None:
    """None if the problem has no symmetry that can be used."""
    free, usable, supplies = problem.free, problem.usable, problem.supplies
    if any(supply.allowed is not None for supply in supplies):
        return None
    group = list(_symmetries(free, usable, supplies))
    if len(group) == 1:
        return None
    singles = []
    for kind, (shape, count, exact, _) in enumerate(supplies):
        keeping = [symmetry for symmetry in group if symmetry.kinds[kind] == kind]
        if count == 1 and len(keeping) > 1:
            # The piece with the fewest places cuts the most, as most lines never find it one.
            singles.append((not exact, -len(keeping), len(shape.placements(usable)), kind, keeping))
    if singles:
        spare, _, _, kind, keeping = min(singles)
        return Shortcut(keeping, _orbits(cover.placing(kind), keeping), None if spare else kind)
    for cell in cover.in_order(free):
        keeping = [symmetry for symmetry in group if symmetry.cells[cell] == cell]
        if len(keeping) > 1:
            return Shortcut(keeping, _orbits(cover.covering(*cell), keeping))
    return None


def _orbits(options: list[tuple[int, int, AnySet]], group: list[Symmetry]) -> dict[int, list[int]]:
    orbits: dict[int, list[int]] = {}
    seen: set[tuple[int, frozenset[Cell]]] = set()
    for option, kind, cells in options:
        orbits[option] = []
        if (kind, frozenset(cells)) in seen:
            continue
        for n, symmetry in enumerate(group):
            image = symmetry.kinds[kind], frozenset([symmetry.cells[cell] for cell in cells])
            if image not in seen:
                seen.add(image)
                orbits[option].append(n)
    return orbits


def _symmetries(free: AnySet, usable: AnySet, supplies: list[Supply]) -> Iterator[Symmetry]:
    """The turns and reflections that leave the cells and the supply of pieces as they were."""
    cells = list(usable)
    left, top = _corner(cells)
    kinds = {
        (frozenset(map(frozenset, shape.orientations)), count, exact): kind
        for kind, (shape, count, exact, _) in enumerate(supplies)
    }
    for matrix in _matrices(usable.grid.kind != "square"):
        images = dict(zip(cells, _moved(cells, matrix, left, top), strict=True))
        if all(to in usable and (to in free) == (cell in free) for cell, to in images.items()):
            twins = [
                kinds.get((frozenset(frozenset(_moved(f, matrix)) for f in forms), count, exact))
                for forms, count, exact in kinds
            ]
            if None not in twins:
                yield Symmetry(images, [twin for twin in twins if twin is not None])


def _matrices(hexes: bool) -> Iterator[Matrix]:
    for a, b, c, d in (1, 0, 0, 1), (0, 1, 1, 0):
        for _ in range(6 if hexes else 4):
            yield a, b, c, d
            a, b, c, d = -c, -d, a + c * hexes, b + d * hexes


def _corner(cells: list[Cell]) -> Cell:
    return min([x for x, _ in cells]), min([y for _, y in cells])


def _moved(cells: Iterable[Cell], matrix: Matrix, left: int = 0, top: int = 0) -> list[Cell]:
    """The images of some cells, slid so that their lowest coordinates are `left` and `top`."""
    a, b, c, d = matrix
    images = [(a * x + b * y, c * x + d * y) for x, y in cells]
    least_x, least_y = _corner(images)
    return [(x - least_x + left, y - least_y + top) for x, y in images]
