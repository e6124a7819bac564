"""An endless board is drawn with its wide gaps closed up, and near the origin however far it went.

Each axis is cut into runs of lines that have something in sight. The runs are drawn one blank line
apart, and the rulers still give the true numbers.
"""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from boardcore.grid import EndlessGrid
from boardcore.render.geometry import in_sight
from boardcore.render.model import Board, Cell

WIDEST_GAP = 8
FARTHEST_DRAWN = 500


class FoldedAxis(NamedTuple):
    runs: tuple[tuple[int, int], ...] = ()
    """Where each run starts, truly and as drawn. With none, every line is drawn where it is."""

    def drawn(self, line: int) -> int:
        return self._across(line, 0)

    def true(self, line: int) -> int:
        return self._across(line, 1)

    def _across(self, line: int, given: int) -> int:
        if not self.runs:
            return line
        run = self.runs[max(0, bisect_right(self.runs, line, key=lambda run: run[given]) - 1)]
        return line - run[given] + run[1 - given]

    def label(self, line: int) -> str:
        """The number of a drawn line, or dots if it stands for a gap."""
        return "…" if any(line + 1 == start for _, start in self.runs[1:]) else str(self.true(line))


class Folds(NamedTuple):
    columns: FoldedAxis = FoldedAxis()
    rows: FoldedAxis = FoldedAxis()

    def drawn(self, cell: Cell) -> Cell:
        return self.columns.drawn(cell[0]), self.rows.drawn(cell[1])

    def label(self, cell: Cell) -> str:
        """The coordinates of a drawn cell."""
        return f"{self.columns.true(cell[0])},{self.rows.true(cell[1])}"


UNFOLDED = Folds()


@lru_cache(maxsize=64)
def folded(board: Board) -> tuple[Board, Folds]:
    """The board with its layers where they are drawn."""
    if not isinstance(board.grid, EndlessGrid):
        return board, UNFOLDED
    folds = Folds(*map(_folded_axis, zip(*in_sight(board), strict=True)))
    if folds == UNFOLDED:
        return board, UNFOLDED
    layers = [
        replace(layer, cells=[(*folds.drawn(site[:2]), *site[2:]) for site in layer.cells])
        for layer in board.layers
    ]
    return replace(board, layers=layers), folds


def _folded_axis(lines: Iterable[int]) -> FoldedAxis:
    used = sorted(set(lines))
    runs = [(used[0], used[0] if abs(used[0]) <= FARTHEST_DRAWN else 0)]
    for before, after in pairwise(used):
        if after - before > WIDEST_GAP:
            runs.append((after, before - runs[-1][0] + runs[-1][1] + 2))
    return FoldedAxis(() if runs == [(used[0], used[0])] else tuple(runs))
