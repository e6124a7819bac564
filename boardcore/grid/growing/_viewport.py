"""Fits the part of an endless grid that is in use into a square of fixed size.

Action ids and a learner's planes both number the *slots* of that square. It is centred on the cells
in use, so a position that has drifted looks the same as it did before. As long as those cells and
their surroundings fit, it is simply a window on the board. Any that do not fit are given slots that
nothing else needs, so that a long line of tiles, or two armies far apart, still lose nothing.
"""

from collections.abc import Collection
from functools import lru_cache

from .._cells import Grid, HexGrid
from ..boards._geometry import Cell
from ._endless import ROW_MAJOR, EndlessGrid


@lru_cache(maxsize=64)
def slots_of(grid: EndlessGrid) -> Grid | HexGrid:
    """The grid whose cells are the slots."""
    if grid.kind == "square":
        return Grid(grid.window, grid.window)
    return HexGrid.rhombus(grid.window, grid.window, flat=grid.kind == "flat")


class Viewport:
    """The slots of one position."""

    __slots__ = ("_displaced", "left", "size", "strays", "top")

    def __init__(self, grid: EndlessGrid, in_use: Collection[Cell]) -> None:
        self.size = grid.window
        xs, ys = zip(*in_use or [(0, 0)], strict=True)
        (self.left, wide), (self.top, tall) = _start(xs, grid), _start(ys, grid)
        self.strays: dict[Cell, Cell] = {}
        """The cells outside the window that have a slot, with their slots."""
        self._displaced: dict[Cell, Cell] = {}
        if wide or tall:
            self._take_in_strays(grid, set(in_use))

    def slot(self, cell: Cell) -> Cell | None:
        """None for a cell that is far from everything, or if the slots ran out."""
        slot = cell[0] - self.left, cell[1] - self.top
        if 0 <= slot[0] < self.size and 0 <= slot[1] < self.size:
            return None if slot in self._displaced else slot
        return self.strays.get(cell)

    def cell(self, slot: Cell) -> Cell:
        return self._displaced.get(slot) or (slot[0] + self.left, slot[1] + self.top)

    def _take_in_strays(self, grid: EndlessGrid, reached: set[Cell]) -> None:
        """The cells in use come first, and then each ring around them."""
        needed, ring = sorted(reached, key=ROW_MAJOR), set(reached)
        for _ in range(grid.reach):
            ring = {(x + dx, y + dy) for x, y in ring for dx, dy in grid._rays(True)} - reached
            reached |= ring
            needed += sorted(ring, key=ROW_MAJOR)
        del needed[self.size**2 :]
        kept = set(needed)
        spare = (slot for slot in slots_of(grid).all if self.cell(slot) not in kept)
        outside = [cell for cell in needed if self.slot(cell) is None]
        self.strays = dict(zip(outside, spare, strict=False))
        self._displaced = {slot: cell for cell, slot in self.strays.items()}


def _start(values: Collection[int], grid: EndlessGrid) -> tuple[int, bool]:
    """Where the window begins along one axis, and whether it is too short for all the values."""
    low, high = min(values), max(values)
    room = grid.window - (high - low + 1)
    if room >= 2 * grid.reach:
        return low - room // 2, False
    # The middle of the range might be empty, where the median is among the cells.
    return sorted(values)[len(values) // 2] - grid.window // 2, True
