import copy
import pickle
import random
import xml.etree.ElementTree as xml

import msgspec
import pytest

import boardcore.grid
from boardcore.grid import CellSet, CentredGrid, Grid, HexGrid, HexSet, read_cells
from tests.grid.hex_boards import (
    BOARDS,
    HEXES,
    LARGEST,
    each,
    in_order,
    moved,
    near,
    parts,
    scatter,
    steps,
)


def test_the_shapes_of_boards():
    assert [len(HexGrid.hexagon(n).all) for n in range(5)] == [1, 7, 19, 37, 61]
    assert list(HexGrid.rhombus(2, 2).all) == [(0, 0), (1, 0), (0, 1), (1, 1)]
    assert str(HexGrid.rectangle(3, 3)) == ". . .\n . . .\n. . ."
    assert str(HexGrid.rectangle(3, 2, flat=True)) == ".   .\n  .\n.   .\n  ."
    assert HexGrid.parse(" a b/c ~ d", origin=(-1, 5)) == HexGrid([(0, 5), (1, 5), (-1, 6), (1, 6)])
    assert list(HexGrid.hexagon(1).where(" W F/F F F/ F W", "W")) == [(0, -1), (0, 1)]


@each(BOARDS | LARGEST)
def test_sets_agree_with_python_sets(grid):
    rng, inside, ways = random.Random(1), set(grid.all), steps(grid)
    for share in 0.05, 0.45, 0.9:
        a, b = scatter(rng, grid, share), scatter(rng, grid, 0.5)
        x, y = grid.cells(a), grid.cells(b)
        assert [set(s) for s in (x & y, x | y, x ^ y, x - y)] == [a & b, a | b, a ^ b, a - b]
        assert (set(~x), x <= y, x.isdisjoint(y)) == (inside - a, a <= b, a.isdisjoint(b))
        assert list(x) == [x[i] for i in range(len(x))] == in_order(a)
        assert [x.index(cell) for cell in x] == list(range(len(a)))
        assert {cell for cell in near(inside, ways) | inside if cell in x} == a
        assert set(x.neighbours()) == (near(a, ways) & inside) - a
        assert set(x.corners()) == (near(a, steps(grid, True)) & inside) - near(a, ways) - a
        assert set(x.edge()) == {cell for cell in a if near([cell], ways) - a}
        once = a | near(a, ways) & b
        assert set(x.spread(2, through=y)) == once | near(once, ways) & b
        for diagonal in False, True:
            expected = parts(a, steps(grid, diagonal))
            assert [set(part) for part in x.components(diagonal=diagonal)] == expected
            ends = [scatter(rng, grid, 2 / len(inside)) for _ in range(2)]
            linked = any(part & ends[0] and part & ends[1] for part in expected)
            assert x.connects(*map(grid.cells, ends), diagonal=diagonal) == linked


@each(BOARDS)
def test_sides_rows_and_borders(grid):
    inside = set(grid.all)
    assert list(grid.directions) == steps(grid) and len(grid.sides) == len(steps(grid))
    for side, step in enumerate(steps(grid)):
        assert set(grid.border(side)) == {c for c in inside if moved(c, step) not in inside}
        assert grid.directions[grid.opposite(side)] == moved((0, 0), step, -1)
        assert grid.turned(grid.turned(side, -(10**30)), 10**30 + 1) == (side + 1) % len(grid.sides)
        for cell in inside:
            other = moved(cell, step)
            assert grid.beside(cell, side) == (other if other in inside else None)
    for x, y in grid.all[0], grid.all[-1]:
        assert set(grid.row(y)) == {cell for cell in inside if cell[1] == y}
        assert set(grid.column(x)) == {cell for cell in inside if cell[0] == x}


@each(BOARDS)
@pytest.mark.parametrize("diagonal", [False, True])
def test_distances_rings_and_lines(grid, diagonal):
    inside, ways = set(grid.all), steps(grid, diagonal)
    centre = random.Random(2).choice(grid.all)
    seen = ring = {centre}
    for radius in range(10):
        assert set(grid.ring(centre, radius, diagonal=diagonal)) == ring & inside
        assert all(grid.distance(centre, c, diagonal=diagonal) == radius for c in ring & inside)
        ring = near(ring, ways) - seen
        seen = seen | ring
    for step in ways:
        ray = [moved(centre, step, n) for n in range(64)]
        for n, end in enumerate(ray):
            if end in inside:
                assert set(grid.line(centre, end)) == inside.intersection(ray[: n + 1])


def test_a_full_board_of_hex_has_exactly_one_winner():
    grid, rng = HexGrid.rhombus(11, 11), random.Random(3)
    for _ in range(200):
        red = grid.cells(scatter(rng, grid, 0.5))
        across = red.connects(grid.border(0), grid.border(3))
        assert across != (~red).connects(grid.border(1), grid.border(4))


@each(BOARDS | LARGEST)
def test_rays_agree_with_walking(grid):
    rng = random.Random(4)
    leaps = [(1, 2), (-2, 1), (3, -1), (-63, 0), (63, 0), (0, 63), (-63, -63), (63, 63)]
    for reach in None, 0, 1, 2, 10**30:
        start, way, onto = (scatter(rng, grid, share) for share in (0.1, 0.7, 0.4))
        sets = grid.cells(way), grid.cells(onto)
        for options in {}, {"diagonal": True}, {"directions": leaps}:
            passed, hit, jumped = set(), set(), set()
            for step in options.get("directions", steps(grid, bool(options))):
                for cell in start:
                    for n in range(1, 66):
                        at = moved(cell, step, n)
                        if reach is None or n <= reach:
                            passed |= {at} & way
                            hit |= {at} & onto
                        if n > 1 and (reach is None or n - 1 <= reach):
                            jumped |= {at} & onto
                        if at not in way:
                            break
            pieces = grid.cells(start)
            assert set(pieces.slides(sets[0], reach=reach, **options)) == passed
            assert set(pieces.slides(*sets, reach=reach, **options)) == passed | hit
            assert set(pieces.jumps(*sets, reach=reach, **options)) == jumped


@each(BOARDS)
@pytest.mark.parametrize("diagonal", [False, True])
def test_rows_of_n(grid, diagonal):
    for cells in scatter(random.Random(5), grid, 0.6), set(grid.all):
        for n in 1, 2, 4, 5, 64:
            ways = steps(grid, diagonal)
            rows = [[moved(cell, step, i) for i in range(n)] for cell in cells for step in ways]
            expected = {cell for row in rows if cells.issuperset(row) for cell in row}
            assert set(grid.cells(cells).in_a_row(n, diagonal=diagonal)) == expected
    assert not grid.all.in_a_row(10**30)


@pytest.mark.parametrize("size", [(1, 64), (64, 1), (2, 32), (32, 2), (8, 8), (7, 6), (1, 1)])
def test_rows_on_boards_of_one_word(size):
    grid = boardcore.grid.Grid(*size)
    cells = scatter(random.Random(5), grid, 0.8)
    for n in 1, 2, 3, 8, 64:
        ways = steps(grid, True)
        rows = [[moved(cell, step, i) for i in range(n)] for cell in cells for step in ways]
        expected = {cell for row in rows if cells.issuperset(row) for cell in row}
        assert set(grid.cells(cells).in_a_row(n)) == expected


@each(BOARDS)
def test_one_cell_combines_as_its_set_does(grid):
    cells = grid.cells(scatter(random.Random(7), grid, 0.5))
    for cell in grid.all[:40]:
        one = grid.cell(*cell)
        assert [cells & cell, cells | cell] == [cells & one, cells | one]
        assert [cells ^ cell, cells - cell] == [cells ^ one, cells - one]


@each(BOARDS | LARGEST)
def test_sets_and_grids_survive_every_round_trip(grid):
    cells = grid.cells(scatter(random.Random(6), grid, 0.5))
    for value in cells, grid:
        for twin in pickle.loads(pickle.dumps(value)), eval(repr(value), vars(boardcore.grid)):
            assert twin == value and hash(twin) == hash(value) and type(twin) is type(value)
        assert copy.copy(value) is copy.deepcopy(value) is value
    for order in None, "sorted":
        for codec in msgspec.json, msgspec.msgpack:
            assert read_cells(codec.decode(codec.encode(~cells, order=order))) == ~cells


@each(HEXES | LARGEST)
def test_a_drawing_shows_every_cell(grid):
    labels = [text.text for text in xml.fromstring(grid._repr_svg_()).findall(".//{*}text")]
    if isinstance(grid, HexGrid):
        assert labels == [f"{q},{r}" for q, r in grid.all]
        flat = HexGrid(grid.all, flat=True)
        assert HexGrid.parse(str(flat), flat=True, origin=grid.origin) == flat
    else:
        assert labels == [str(n) for n in range(-31, 32)] * 2


def test_the_json_records_the_board():
    cells = HexGrid.hexagon(1, flat=True).cell(0, 0)
    expected = b'{"kind":"flat","origin":[-1,-1],"rows":["~..",".#.","..~"]}'
    assert msgspec.json.encode(cells) == expected


def test_boards_with_the_same_bits_are_still_different():
    block = [(q - 1, r - 1) for q, r in Grid(3, 3).all]
    grids = [Grid(3, 3), CentredGrid(1), HexGrid.rhombus(3, 3), HexGrid(block)]
    grids.append(HexGrid(block, flat=True))
    assert len(set(grids)) == len({grid.all for grid in grids}) == 5
    for a in grids:
        for b in set(grids) - {a}:
            with pytest.raises(boardcore.GridError, match="different grid"):
                a.all | b.all
    assert isinstance(grids[2].all, HexSet) and not isinstance(grids[2].all, CellSet)
