"""The grid with no edge, against the compiled grids, and the viewport that numbers its cells."""

import copy
import pickle
import random
from itertools import count, product

import msgspec
import pytest

from boardcore import GridError
from boardcore.grid import (
    CellMap,
    CentredGrid,
    EndlessGrid,
    EndlessSet,
    HexGrid,
    Polyomino,
    read_cells,
)
from boardcore.grid.growing._viewport import Viewport, slots_of
from tests.grid.hex_boards import moved, scatter

FAR = (10**12, -(10**9))
PAIRS = [(EndlessGrid(), CentredGrid(14)), (EndlessGrid("pointy"), HexGrid.hexagon(20))]
both_kinds = pytest.mark.parametrize(("endless", "walled"), PAIRS, ids=["squares", "hexes"])
LAND = EndlessGrid()

QUESTIONS = [
    lambda a, b, c: [a & b, a | b, a ^ b, a - b, a.union(b, c), a.edge(), a.corners()],
    lambda a, b, c: [a <= a | b, a < a, a >= b, a | b > a, a == b, a.isdisjoint(b - a), len(a)],
    lambda a, b, c: [a[0], a[-1], a[2:5], a.index(a[3]), list(a[1]) in a, "x" in a, [[], 1] in a],
    lambda a, b, c: [a & a[1], a | b[0], a ^ c[0], a - a[2]],
    lambda a, b, c: [a.neighbours(), a.neighbours(diagonal=True), a.spread(2)],
    lambda a, b, c: [a.components(), a.components(diagonal=True), a.pockets(3)],
    lambda a, b, c: [len(a.census([b, c])), *a.census([b])[0], c.spread(3, through=a)],
    lambda a, b, c: [a.connects(c, b - a.edge()), a.connects(c, b, diagonal=True)],
    lambda a, b, c: [c.slides(a), c.slides(a, b, reach=2, diagonal=True), c.slides(a, reach=0)],
    lambda a, b, c: [c.jumps(a, b), c.jumps(a, b, reach=None, directions=[(1, 2), (-1, 0)])],
    lambda a, b, c: [a.in_a_row(3), a.in_a_row(2, diagonal=False), a.in_a_row(1)],
    lambda a, b, c: [max(a.components(), key=len).coast()],
]


def plainly(answer, step=(0, 0)):
    """Sets as lists, with every cell moved."""
    if isinstance(answer, tuple):
        return moved(answer, step)
    return answer if isinstance(answer, int) else [plainly(each, step) for each in answer]


@both_kinds
def test_sets_far_away_behave_as_compiled_ones_do(endless, walled):
    rng = random.Random(1)
    for _ in range(15):
        given = [scatter(rng, CentredGrid(3), share) for share in (0.5, 0.4, 0.15)]
        ours = [endless.cells(plainly(cells, FAR)) for cells in given]
        for ask in QUESTIONS:
            assert plainly(ask(*ours)) == plainly(ask(*map(walled.cells, given)), FAR)


@both_kinds
def test_the_grid_behaves_as_a_compiled_one_does(endless, walled):
    a, walls = (1, -1), [(0, 0), (2, 0), (1, 1)]
    assert (endless.sides, endless.directions) == (walled.sides, walled.directions)
    for side in walled.sides:
        assert endless.beside(a, side) == walled.beside(a, side)
        assert endless.opposite(side) == walled.opposite(side)
        assert endless.turned(side, -9) == walled.turned(side, -9)
        end = moved(a, walled.directions[side], 4)
        assert list(endless.line(a, end)) == list(walled.line(a, end))
    for n, diagonal in product(range(4), [False, True]):
        assert [*endless.ring(a, n, diagonal=diagonal)] == [*walled.ring(a, n, diagonal=diagonal)]
    for b in CentredGrid(3).all:
        assert endless.distance(a, b) == walled.distance(a, b)
        assert endless.sight(a, b) == walled.sight(a, b)
        assert endless.sees(a, b, endless.cells(walls)) == walled.sees(a, b, walled.cells(walls))


@pytest.mark.parametrize("grid", [LAND, EndlessGrid("flat"), CentredGrid(100)], ids=repr)
def test_a_hundred_tiles_in_a_line(grid):
    for step in grid.directions[::3]:
        land = CellMap(grid)
        for n in range(100):
            assert moved((0, 0), step, n) in land.frontier()
            land = land.put(moved((0, 0), step, n), n % 2)
        assert len(land.regions(lambda *_: True)) == 1 and len(land.where(1)) == 50
        assert land.remove((0, 0)).around((0, 0)) == {grid.directions.index(step): 1}


def test_sets_and_maps_are_plain_data():
    cells = EndlessGrid("pointy", window=9).cells([FAR, (0, 0), [0, 0]])
    land = CellMap.from_pairs(cells.grid, zip(cells, "ab", strict=True))
    for value, cls in (cells, EndlessSet), (land, CellMap[str]):
        twins = [pickle.loads(pickle.dumps(value)), copy.copy(value), copy.deepcopy(value)]
        twins.append(msgspec.json.decode(msgspec.json.encode(value), type=cls))
        assert set(twins) == {value} and all(FAR in twin for twin in twins)
    assert read_cells(msgspec.json.decode(msgspec.json.encode(cells))) == cells
    assert (0, 0) not in cells.grid.empty and (0, 0) in EndlessSet(LAND, ((1, 0), (0, 0)))[:1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LAND.all, "no set of all"),
        (lambda: ~LAND.empty, "endlessly many"),
        (lambda: LAND.cell(10**16, 0), "coordinates are from"),
        (lambda: LAND.cells([(0.5, 0)]), "whole numbers"),
        (lambda: LAND.cells((n, 0) for n in count()), "at most 100,000"),
        (lambda: LAND.cell(0, 0).spread(10**9), "at most 100,000"),
        (lambda: LAND.sight((0, 0), FAR), "a line is at most"),
        (lambda: LAND.line((0, 0), (1, 2)), "not in a straight line"),
        (lambda: LAND.empty | EndlessGrid("flat").empty, "different grid"),
        (lambda: LAND.empty & CentredGrid(1).all, "must be an EndlessSet"),
        (lambda: CentredGrid(1).all & LAND.empty.union(3), "must be an EndlessSet"),
        (lambda: LAND.empty[0], "out of range"),
        (lambda: LAND.beside((0, 0), 4), "a side is from 0 to 3"),
        (lambda: Polyomino.parse("#").placements(LAND.empty), "must be a CellSet"),
        (lambda: EndlessGrid("round"), "a kind of cell"),
        (lambda: EndlessGrid(window=65), "a window is from 3 to 64"),
        (lambda: read_cells({"grid": {}, "members": [1]}), "not a set on an EndlessGrid"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(GridError, match=message):
        call()


def layouts(grid, rng):
    yield [(n, 0) for n in range(100)]
    yield [(0, 0), (1, 0), FAR]
    for size in 1, 5, 40, 72:
        cells = grid.cell(0, 0)
        while len(cells) < size:
            cells |= grid.cells([rng.choice(cells.neighbours()[-6:])])
        yield list(cells)


@pytest.mark.parametrize("grid", [LAND, EndlessGrid("flat", 30, reach=2)], ids=repr)
def test_each_cell_in_reach_has_a_slot_of_its_own_wherever_the_board_drifts(grid):
    for cells in layouts(grid, random.Random(2)):
        here, there = Viewport(grid, cells), Viewport(grid, plainly(cells, FAR))
        for cell in grid.cells(cells).spread(grid.reach):
            assert here.cell(here.slot(cell)) == cell
        for slot in slots_of(grid).all:
            assert here.slot(here.cell(slot)) == slot
            assert there.cell(slot) == moved(here.cell(slot), FAR)


def test_a_board_that_fits_is_seen_as_it_lies():
    view = Viewport(EndlessGrid(window=7), [(10, 3), (14, 3), (12, 5)])
    assert (view.slot((10, 3)), view.slot((15, 5)), view.strays) == ((1, 2), (6, 4), {})
    assert view.slot((16, 3)) is None


def test_cells_in_use_are_the_last_to_lose_their_slots():
    line = [(n, 0) for n in range(9)]
    view = Viewport(EndlessGrid(window=3), line)
    assert {view.slot(cell) for cell in line} == set(product(range(3), repeat=2))
    assert view.slot((0, 1)) is None
