"""Coasts, lines of sight and offset coordinates, on plain pairs and so for any kind of grid."""

from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import groupby
from operator import index
from typing import Any

from boardcore.errors import GridError

from .._input import brief

Cell = tuple[int, int]

# The step across each side, clockwise, and then a square's diagonals.
SQUARE_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
SQUARE_RAYS = (*SQUARE_SIDES, (1, 1), (-1, 1), (-1, -1), (1, -1))
HEX_SIDES = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))

# From a cell's centre to half of its corners, in sixths of a step. The rest are opposite.
_SQUARE_CORNERS = ((3, 3), (3, -3))
_HEX_CORNERS = ((2, 2), (-2, 4), (-4, 2))

# Whether it is columns that are staggered, and 1 if the even ones are pushed along.
_OFFSETS = {"odd-r": (False, 0), "even-r": (False, 1), "odd-q": (True, 0), "even-q": (True, 1)}


def read_pair(cell: Any) -> Cell:
    try:
        x, y = cell
        return index(x), index(y)
    except (TypeError, ValueError):
        raise GridError(f"a cell is a pair of whole numbers, not {brief(cell)}") from None


def shore(cells: Any) -> list[tuple[Cell, int]]:
    """The outward sides of a connected set as (cell, side), clockwise from its first cell's top."""
    if (parts := len(cells.components())) > 1:
        raise GridError(f"the cells are in {parts} parts: ask each of components() for its coast")
    if not cells:
        return []
    steps = cells.grid.directions
    sides = len(steps)
    cell, side = start = cells[0], steps.index((0, -1))
    found = []
    while True:
        found.append((cell, side))
        onward = moved(cell, steps[(side + 1) % sides])
        if onward not in cells:
            side = (side + 1) % sides
        elif steps == HEX_SIDES:
            cell, side = onward, (side - 1) % sides
        elif (round_the_bay := moved(onward, steps[side])) in cells:
            cell, side = round_the_bay, (side - 1) % sides
        else:
            cell = onward
        if (cell, side) == start:
            return found


def coast(cells: Any) -> list[Cell]:
    visits = [cell for cell, _ in groupby(cell for cell, _ in shore(cells))]
    return visits[:-1] if len(visits) > 1 and visits[-1] == visits[0] else visits


def sight(a: Cell, b: Cell, hexes: bool) -> list[Cell]:
    stretches = _stretches(b[0] - a[0], b[1] - a[1], hexes)
    return [moved(a, step) for stretch in stretches for step in stretch]


def sees(a: Cell, b: Cell, blocked: Container[Cell], hexes: bool) -> bool:
    between = _stretches(b[0] - a[0], b[1] - a[1], hexes)[1:-1]
    return not any(all(moved(a, step) in blocked for step in stretch) for stretch in between)


@lru_cache(maxsize=1024)
def _stretches(dx: int, dy: int, hexes: bool) -> Sequence[Sequence[Cell]]:
    """What a line from (0, 0) crosses, in order: one cell, or the two that share a side with it.

    The cross product of the line and a point measures how far to one side the point is. A cell is
    crossed if its centre is nearer than its outermost corner reaches. If the two are equal, the
    line only touches that corner, unless two corners reach as far: then it runs along their side.
    """
    reaches = [abs(dx * y - dy * x) for x, y in (_HEX_CORNERS if hexes else _SQUARE_CORNERS)]
    widest = max(reaches) + (reaches.count(max(reaches)) - 1)
    # Twice the dot product, as the axes of hexes are 60 degrees apart.
    along_x, along_y = (2 * dx + dy, 2 * dy + dx) if hexes else (dx, dy)

    def progress(cell: Cell) -> int:
        return cell[0] * along_x + cell[1] * along_y

    def aside(cell: Cell) -> int:
        return 6 * (dx * cell[1] - dy * cell[0])

    crossed, seen = [(0, 0)], {(0, 0)}
    for cell in crossed:
        for step in HEX_SIDES if hexes else SQUARE_RAYS:
            near = moved(cell, step)
            within = 0 < progress(near) <= progress((dx, dy))
            if within and near not in seen and abs(aside(near)) < widest:
                seen.add(near)
                crossed.append(near)
    crossed.sort(key=lambda cell: (progress(cell), aside(cell)))
    return [tuple(stretch) for _, stretch in groupby(crossed, progress)]


def from_offset(cell: Any, layout: str) -> Cell:
    (column, row), (by_columns, even) = read_pair(cell), _layout(layout)
    return (column, row - (column + even) // 2) if by_columns else (column - (row + even) // 2, row)


def to_offset(cell: Any, layout: str) -> Cell:
    (q, r), (by_columns, even) = read_pair(cell), _layout(layout)
    return (q, r + (q + even) // 2) if by_columns else (q + (r + even) // 2, r)


def _layout(layout: object) -> tuple[bool, int]:
    if not isinstance(layout, str) or layout not in _OFFSETS:
        raise GridError(f"a layout is one of {', '.join(_OFFSETS)}, not {brief(layout)}")
    return _OFFSETS[layout]


def moved(cell: Cell, step: Cell) -> Cell:
    return cell[0] + step[0], cell[1] + step[1]
