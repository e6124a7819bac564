import copy
import dataclasses
import gc
import operator
import pickle
import pprint
import random
import sys
from itertools import product

import msgspec
import pytest

from boardcore.grid import CellSet, Grid

SIZES = [(1, 1), (64, 1), (1, 64), (7, 7), (8, 8), (9, 7), (13, 5), (64, 2), (2, 64), (63, 3)]
SIZES += [(22, 9), (16, 16), (37, 7), (20, 20), (64, 64)]
SIDES = [(1, 0), (-1, 0), (0, 1), (0, -1)]
CORNERS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


@pytest.fixture(params=SIZES, ids=str)
def samples(request):
    """A few of (grid, its cells, two subsets), from sparse to full, with and without holes."""
    width, height = request.param
    rng = random.Random(f"{width} {height}")
    everywhere = list(product(range(width), range(height)))
    found = []
    for solid, density in [(1, 0.05), (1, 0.6), (0.85, 0.4), (0.85, 0.9), (1, 1), (1, 0)]:
        inside = [cell for cell in everywhere if rng.random() < solid]
        a, b = ({cell for cell in inside if rng.random() < density} for _ in range(2))
        found.append((Grid(width, height, inside), set(inside), a, b))
    return found


def row_major(cells):
    return sorted(cells, key=lambda cell: cell[::-1])


def near(cells, steps):
    return {(x + dx, y + dy) for x, y in cells for dx, dy in steps}


def flood(cells, within, steps, distance):
    reached, front = set(cells), cells
    while front and distance:
        front = (near(front, steps) & within) - reached
        reached |= front
        distance -= 1
    return reached


def test_algebra(samples):
    for grid, inside, a, b in samples:
        left, right = grid.cells(a), grid.cells(b)
        for op in (operator.and_, operator.or_, operator.xor, operator.sub):
            assert set(op(left, right)) == op(a, b)
        assert set(~left) == inside - a
        assert (set(grid.all), set(grid.empty)) == (inside, set())
        for other in (a, b, a & b, a | b, inside - a):
            assert left.isdisjoint(grid.cells(other)) == a.isdisjoint(other)
            for name in ("le", "lt", "ge", "gt", "eq", "ne"):
                op = getattr(operator, name)
                assert op(left, grid.cells(other)) == op(a, other)


def test_as_a_sequence(samples):
    for grid, _, a, _ in samples:
        cells, expected = grid.cells(a), row_major(a)
        assert (list(cells), len(cells), bool(cells)) == (expected, len(a), bool(a))
        assert [cells[i] for i in range(-len(a), len(a))] == expected * 2
        assert [cells.index(cell) for cell in expected] == list(range(len(a)))
        assert cells[1::3] == expected[1::3]
        around = product(range(-1, grid.width + 1), range(-1, grid.height + 1))
        assert {cell for cell in around if cell in cells} == a


def test_neighbours_corners_and_edges(samples):
    for grid, inside, a, _ in samples:
        cells = grid.cells(a)
        sides, corners = (near(a, SIDES) & inside) - a, (near(a, CORNERS) & inside) - a
        assert cells.neighbours() == grid.cells(sides)
        assert cells.neighbours(diagonal=True) == grid.cells(sides | corners)
        assert cells.corners() == grid.cells(corners - sides)
        assert set(cells.edge()) == a & near(near(a, SIDES) - a, SIDES)
        assert set(grid.edge) == inside & near(near(inside, SIDES) - inside, SIDES)


@pytest.mark.parametrize("diagonal", [False, True])
def test_components(samples, diagonal):
    for grid, _, a, _ in samples:
        expected, seen = [], set()
        for cell in row_major(a):
            if cell not in seen:
                expected.append(flood({cell}, a, SIDES + CORNERS * diagonal, len(a)))
                seen |= expected[-1]
        assert [set(part) for part in grid.cells(a).components(diagonal=diagonal)] == expected


def test_spread(samples):
    for grid, inside, a, b in samples:
        seeds = set(row_major(a)[::40])
        for steps in (0, 1, 2, 5, 10**30):
            assert set(grid.cells(seeds).spread(steps)) == flood(seeds, inside, SIDES, steps)
            through = grid.cells(seeds).spread(steps, through=grid.cells(b))
            assert set(through) == flood(seeds, b, SIDES, steps)


def test_rows_columns_and_single_cells(samples):
    for grid, inside, a, _ in samples:
        for y in {0, grid.height // 2, grid.height - 1}:
            assert set(grid.row(y)) == {cell for cell in inside if cell[1] == y}
        for x in {0, grid.width // 2, grid.width - 1}:
            assert set(grid.column(x)) == {cell for cell in inside if cell[0] == x}
        assert all(list(grid.cell(*cell)) == [cell] for cell in a)


def test_round_trips(samples):
    for grid, _, a, _ in samples:
        cells = grid.cells(a)
        for twin in (
            CellSet.parse(cells.rows),
            CellSet.parse(str(cells)),
            eval(repr(cells)),
            pickle.loads(pickle.dumps(cells)),
            msgspec.json.decode(msgspec.json.encode(cells), type=CellSet),
            msgspec.msgpack.decode(msgspec.msgpack.encode(cells), type=CellSet),
        ):
            assert {twin} == {cells}
            assert not twin ^ cells
        assert {grid} == {eval(repr(grid)), pickle.loads(pickle.dumps(grid))}
        assert grid.where(cells.rows, "#~") == cells


def test_pictures():
    grid = Grid.parse("""
        ~ab
        ba.
    """)
    assert grid == Grid.parse("~../...") == Grid.parse(["~..", "..."]) == Grid.parse("~..\r\n...")
    assert (grid.width, grid.height) == (3, 2)
    assert str(grid.where("~ab/ba.", "a")) == "~#.\n.#."


def test_equality_takes_in_the_grid():
    grids = [Grid(2, 3), Grid(3, 2), Grid.parse("~../...")]
    assert len(set(grids)) == len({grid.empty for grid in grids}) == 3
    assert grids[0].empty != grids[1].empty
    assert grids[0].empty != frozenset()


def test_a_view_encodes_without_a_hook():
    class View(msgspec.Struct):
        boat: CellSet

    view = View(CellSet.parse("~#/.#"))
    assert msgspec.json.encode(view) == b'{"boat":{"rows":["~#",".#"]}}'
    assert msgspec.json.schema(View)["$defs"]["CellSet"]["required"] == ["rows"]


def test_tools_that_inspect_dataclasses():
    cells = Grid(20, 20).edge
    assert dataclasses.asdict(cells) == {"rows": cells.rows}
    assert pprint.pformat(cells) == repr(cells)


def test_sets_are_immutable_and_light():
    grid = Grid(22, 9)
    cells = grid.edge
    assert copy.copy(cells) is copy.deepcopy(cells) is cells
    assert not gc.is_tracked(cells)
    with pytest.raises(AttributeError):
        cells.rows = grid.all.rows
    before = sys.getrefcount(grid)
    del cells
    assert sys.getrefcount(grid) == before - 1


def test_parsed_grids_are_shared_but_not_hoarded():
    grid = CellSet.parse("#.~").grid
    assert CellSet.parse(".#~").grid is grid
    for width, height in product(range(1, 20), repeat=2):
        Grid.parse(["." * width] * height)
    assert CellSet.parse(".#~").grid is not grid
