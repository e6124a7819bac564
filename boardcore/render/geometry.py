"""Where the parts of a board lie. A point is a complex number, with y downwards."""

from cmath import rect
from functools import lru_cache
from math import cos, pi
from statistics import median
from typing import Any

from boardcore.grid import EndlessGrid, Graph, Lattice
from boardcore.render.lettering import clean
from boardcore.render.model import Board, Cell, Sign, Site, Wedge, cell_grid

ROOT_3: float = 3**0.5


def has_sides(board: Board) -> bool:
    return any(isinstance(layer, Wedge) for layer in board.layers)


@lru_cache(maxsize=64)
def in_sight(board: Board) -> Any:
    """The set of the cells to draw: all of them, or those in use and a margin."""
    grid = cell_grid(board)
    assert grid is not None
    if isinstance(grid, EndlessGrid):
        return _near_layers(board, grid)
    everything = grid.all
    if board.margin is None:
        return everything
    used: list[Cell] = []
    signed: list[Cell] = []  # these need no margin
    for layer in board.layers:
        cells = [cell[:2] for cell in layer.cells if cell[:2] in everything]
        (signed if isinstance(layer, Sign) else used).extend(cells)
    used = used or [(0, 0) if (0, 0) in everything else everything[len(everything) // 2]]
    if grid.kind != "square":
        return grid.cells(used).spread(board.margin) | grid.cells(signed)
    xs, ys = _ranges(used, board.margin)
    xs, ys = _ranges([(xs[0], ys[0]), (xs[-1], ys[-1]), *signed])
    return grid.cells([(x, y) for x, y in everything if x in xs and y in ys])


def _near_layers(board: Board, grid: EndlessGrid) -> Any:
    used, signed = (
        grid.cells(
            {at[:2] for each in board.layers if isinstance(each, Sign) == sign for at in each.cells}
        )
        for sign in (False, True)
    )
    used = used or signed or grid.cell(0, 0)
    for _ in range(board.margin or 0):
        used |= used.neighbours(diagonal=True)
    return used | signed


def _ranges(cells: Any, margin: int = 0) -> tuple[range, range]:
    xs, ys = (
        range(min(axis) - margin, max(axis) + margin + 1) for axis in zip(*cells, strict=True)
    )
    return xs, ys


def box_of(board: Board) -> tuple[range, range]:
    """The columns and the rows to draw."""
    grid = cell_grid(board)
    assert grid is not None
    if board.margin is not None or isinstance(grid, EndlessGrid):
        return _ranges(in_sight(board))
    left, top = grid.origin
    return range(left, left + grid.width), range(top, top + grid.height)


def centre(kind: str, cell: Cell) -> complex:
    """The middle of a cell, where those that touch are 1 apart."""
    x, y = cell
    if kind == "pointy":
        return complex(x + y / 2, y * ROOT_3 / 2)
    return complex(x * ROOT_3 / 2, y + x / 2) if kind == "flat" else complex(x, y)


@lru_cache(maxsize=3)
def corners(kind: str) -> list[complex]:
    """From a cell's middle, clockwise and back to the first, so side `n` runs from `n` on."""
    count = 4 if kind == "square" else 6
    half = pi / count
    first = 0 if kind == "flat" else -half
    return [rect(0.5 / cos(half), first + 2 * half * n) for n in range(count + 1)]


def line_ends(cells: Any, axis: int) -> dict[int, Cell]:
    """Where to number lines of hexes: before each column (axis 0), or after each row (axis 1).

    On a hexagon, columns and rows begin at the same edge, where their numbers would mingle.
    """
    if axis:
        return {y: (x + 1, y) for x, y in cells}
    return {x: (x, y - 1) for x, y in reversed(list(cells))}


def lattice_centre(lattice: Lattice, cell: Cell) -> complex:
    """The middle of a cell, among the lattice's own positions."""
    kind = lattice.board.kind
    return centre(kind, cell) + 0.5 + 0.5j if kind == "square" else centre(kind, cell) * ROOT_3


class GraphGeometry:
    """A graph's places as points, from (0, 0) and with the usual edge 1 long."""

    def __init__(self, graph: Graph[Any]) -> None:
        self.edges = [graph.edge(n) for n in graph.all_edges]
        given = {place: complex(*point) for place, point in graph.positions.items()}
        xs, ys = [p.real for p in given.values()] or [0], [p.imag for p in given.values()] or [0]
        reach = complex(max(xs) - min(xs), max(ys) - min(ys))
        spans = [span for a, b, _ in self.edges if (span := abs(given[a] - given[b]))]
        self.unit = median(spans or [abs(reach) / max(1, len(given)) ** 0.5 or 1])
        self.corner, self.size = complex(min(xs), min(ys)), reach / self.unit
        self.points = {place: self.scaled(point) for place, point in given.items()}
        self.named = not isinstance(graph, Lattice)
        self.measured = any(length != 1 for _, _, length in self.edges)
        twins: dict[frozenset[Any], list[int]] = {}
        for number, (a, b, _) in enumerate(self.edges):
            twins.setdefault(frozenset((a, b)), []).append(number)
        self.lanes: dict[int, tuple[Any, Any, float]] = {}
        """Each edge's ends, and how far aside it runs to clear the others between them."""
        for group in twins.values():
            a, b, _ = self.edges[group[0]]
            middle = -1 if a == b else (len(group) - 1) / 2
            self.lanes |= {number: (a, b, n - middle) for n, number in enumerate(group)}

    def scaled(self, position: complex) -> complex:
        return (position - self.corner) / self.unit

    def point(self, site: Site) -> complex:
        """Where a place is, or the middle of an edge."""
        if site[0] == "place":
            return self.points[site[1]]
        a, b, lane = self.lanes[site[1]]
        start, end = self.points[a], self.points[b]
        return (start + end) / 2 + aside(start, end) * lane * 0.2

    def words(self, site: Site) -> str:
        if site[0] == "place":
            return place_name(site[1])
        a, b, length = self.edges[site[1]]
        return f"{place_name(a)} to {place_name(b)}" + f", length {length}" * self.measured


@lru_cache(maxsize=16)
def network_of(graph: Graph[Any]) -> GraphGeometry:
    return GraphGeometry(graph)


def aside(start: complex, end: complex) -> complex:
    """One unit at a right angle to a line; upwards if it has no length."""
    return (end - start) / abs(end - start) * 1j if start != end else -1j


def place_name(place: Any) -> str:
    return clean(",".join(map(str, place)) if isinstance(place, tuple) else place)
