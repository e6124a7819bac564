"""Unions, maps from pairs, coasts, lines of sight and offset coordinates."""

import random
from collections import Counter
from itertools import pairwise, product
from math import dist

import pytest

from boardcore import GridError
from boardcore.grid import CellMap, CellSet, CentredGrid, Graph, Grid, HexGrid, Lattice
from tests.grid.hex_boards import BOARDS, each, moved, parts, scatter, steps

GRIDS = [CentredGrid(4), HexGrid.hexagon(4), HexGrid.hexagon(4, flat=True)]


def centre(grid, cell):
    x, y = cell
    return (x, y) if grid.kind == "square" else (x + y / 2, y * 3**0.5 / 2)


@each(BOARDS)
def test_the_union_of_several_sets(grid):
    rng = random.Random(1)
    sets = [scatter(rng, grid, 0.2) for _ in range(4)]
    assert set(grid.empty.union(*map(grid.cells, sets))) == set().union(*sets)
    assert grid.edge.union() == grid.edge
    with pytest.raises(GridError, match="different grid"):
        grid.empty.union(grid.all, Grid(7, 1).all)


def test_the_union_of_places_or_edges():
    roads = Graph([("a", "b"), ("b", "c"), ("c", "d")])
    assert list(roads.edges().union(roads.edges(2), [0], 2)) == [0, 2]
    assert list(roads.places("d").union(roads.ends(0), "a")) == ["a", "b", "d"]


@each(BOARDS)
def test_a_map_from_pairs(grid):
    rng, expected = random.Random(2), CellMap(grid)
    pairs = [(rng.choice(grid.all), n) for n in range(30)]
    for cell, value in pairs:
        expected = expected.put(cell, value)
    assert (
        CellMap.from_pairs(grid, iter(pairs)) == CellMap.from_pairs(grid, dict(pairs)) == expected
    )


@pytest.mark.parametrize(
    ("pairs", "message"),
    [([((5, 5), 1)], "outside"), ([1], "a pair is"), ([((0, 0), [])], "a value"), (3, "iterable")],
)
def test_bad_pairs(pairs, message):
    with pytest.raises(GridError, match=message):
        CellMap.from_pairs(Grid(2, 2), pairs)


def test_the_coast_of_an_island():
    island = HexGrid.hexagon(2)
    assert island.all.coast()[:4] == [(0, -2), (1, -2), (2, -2), (2, -1)]
    assert sorted(island.all.coast()) == sorted(island.edge)
    assert (len(Lattice(island).coast()), len(Lattice(island).coast((0, 0)))) == (30, 6)
    assert Grid(3, 1).all.coast() == [(0, 0), (1, 0), (2, 0), (1, 0)]
    assert (island.cell(0, 0).coast(), island.empty.coast()) == ([(0, 0)], [])
    with pytest.raises(GridError, match="in 2 parts"):
        CellSet.parse("#./.#").coast()


@pytest.mark.parametrize("grid", GRIDS, ids=repr)
def test_a_coast_goes_clockwise_past_every_side_on_the_open_sea(grid):
    rng, lattice = random.Random(3), Lattice(grid)
    box = set(product(range(-6, 7), repeat=2))
    flows = steps(grid) if grid.kind != "square" else list(product((-1, 0, 1), repeat=2))
    for _ in range(30):
        land = max(grid.cells(scatter(rng, grid, 0.7)).components(), key=len)
        [sea] = [part for part in parts(box - set(land), flows) if (6, 6) in part]
        wet = Counter(cell for cell in land for step in steps(grid) if moved(cell, step) in sea)
        cells, edges, corners = land.coast(), lattice.coast(land), lattice._coast_corners(land)
        assert set(cells) == set(wet) and cells[0] == land[0]
        assert all(grid.distance(a, b, diagonal=True) == 1 for a, b in pairwise(cells + cells[:1]))
        assert len(set(edges)) == len(edges) == len(corners)
        assert Counter(cell for e in edges for cell in lattice.cells_beside(e) & land) == wet
        ends = list(pairwise(corners + corners[:1]))
        assert [set(lattice.ends(edge)) for edge in edges] == list(map(set, ends))
        # With y downwards, the shoelace formula is positive for a clockwise walk.
        points = [(lattice.positions[a], lattice.positions[b]) for a, b in ends]
        assert sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in points) > 0


@pytest.mark.parametrize("grid", GRIDS[:2], ids=repr)
def test_a_line_of_sight_crosses_the_cells_nearest_to_its_points(grid):
    a = (-1, 0)
    centres = {cell: centre(grid, cell) for cell in grid.all}
    for b in grid.all:
        (x1, y1), (x2, y2), expected = centres[a], centres[b], {}
        close = [cell for cell in centres if cell in grid.cells(grid.sight(a, b)).spread(1)]
        for n in range(211):  # a prime, so that no point falls on a corner
            point = x1 + (x2 - x1) * n / 211, y1 + (y2 - y1) * n / 211
            away = {cell: round(dist(centres[cell], point), 9) for cell in close}
            least = min(away.values())
            expected[frozenset(cell for cell in close if away[cell] == least)] = None
        line = iter(grid.sight(a, b))
        assert [{next(line) for _ in stretch} for stretch in expected] == list(expected)
        assert next(line, None) is None
        assert grid.sight(b, a) == grid.sight(a, b)[::-1]


def test_what_blocks_a_line_of_sight():
    grid, a, b = HexGrid.hexagon(3), (0, 0), (1, 1)
    assert grid.sees(a, b, grid.cells([a, b, (1, 0)])) and grid.sees(a, b, grid.cell(0, 1))
    assert not grid.sees(a, b, grid.cells([(1, 0), (0, 1)]))
    assert not grid.sees(a, (3, 0), grid.cell(2, 0)) and grid.sees(a, a, grid.all)
    rng = random.Random(4)
    for _ in range(200):
        a, b = rng.sample(list(grid.all), 2)
        walls = grid.cells(scatter(rng, grid, 0.3))
        assert grid.sees(a, b, walls) == grid.sees(b, a, walls)
    with pytest.raises(GridError, match="outside"):
        grid.sight(a, (9, 9))


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
def test_offset_coordinates_keep_each_hex_where_the_file_draws_it(layout):
    pushed = layout.startswith("odd")
    for cell in product(range(-4, 5), repeat=2):
        axial = HexGrid.from_offset(cell, layout)
        assert HexGrid.to_offset(axial, layout) == cell
        order = 1 if layout.endswith("r") else -1
        (along, line), (first, second) = cell[::order], axial[::order]
        # Line 0 stays put, so pushing the even lines forward pulls the odd ones back.
        assert (first + second / 2, second) == (along + line % 2 * (0.5 if pushed else -0.5), line)


def test_a_rectangle_is_in_odd_offsets():
    for flat, layout in (False, "odd-r"), (True, "odd-q"):
        cells = HexGrid.rectangle(4, 3, flat=flat).all
        assert {HexGrid.to_offset(cell, layout) for cell in cells} == set(Grid(4, 3).all)
    with pytest.raises(GridError, match="one of odd-r"):
        HexGrid.from_offset((0, 0), "odd")
