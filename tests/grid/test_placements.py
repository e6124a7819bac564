import json
import pickle
import random
from itertools import product
from pathlib import Path

import pytest

from boardcore import GridError
from boardcore.grid import CellSet, Grid, Polyomino, fitting
from boardcore.grid._placements import _use_wide_vectors

CASES = Path(__file__).parents[1] / "cases" / "isle-placements.jsonl"
SIZES = [(1, 1), (64, 1), (1, 64), (8, 8), (13, 5), (64, 2), (3, 64), (63, 3), (22, 9), (16, 16)]
SIZES += [(37, 7), (20, 20), (64, 9), (64, 64)]


def test_known_placements():
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    assert len(cases) == 120
    for case in cases:
        taken, shape = CellSet.parse(case["rows"]), Polyomino.parse(case["shape"])
        assert len(shape.placements(~taken)) == case["anywhere"]
        touching = taken.neighbours() if taken else None
        assert len(shape.placements(~taken, touching)) == case["legal"]


def random_shape(rng):
    cells = [(0, 0)]
    for _ in range(rng.randint(0, 8)):
        (x, y), (dx, dy) = rng.choice(cells), rng.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
        cells.append((x + dx, y + dy))
    return Polyomino(cells, rotate=rng.random() < 0.7, flip=rng.random() < 0.7)


def reference(shape, grid, free, touching):
    """(x, y, orientation) -> cells, in the documented order."""
    found = {}
    for orientation, form in enumerate(shape.orientations):
        for y, x in product(range(grid.height), range(grid.width)):
            cells = {(x + dx, y + dy) for dx, dy in form}
            if cells <= free and (touching is None or cells & touching):
                found[x, y, orientation] = cells
    return found


@pytest.fixture(params=["narrow", "wide"])
def each_kernel(request):
    wide = request.param == "wide"
    if _use_wide_vectors(wide) != wide:
        pytest.skip("this processor or build has no wide vectors")
    yield
    _use_wide_vectors(True)


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_against_trying_every_cell(width, height, each_kernel):
    rng = random.Random(f"{width} {height}")
    everywhere = list(product(range(width), range(height)))
    for _ in range(4 if len(everywhere) > 1000 else 12):
        grid = Grid(width, height, [cell for cell in everywhere if rng.random() < 0.97])
        density = rng.choice([0.5, 0.8, 1])
        free = grid.cells(cell for cell in grid.all if rng.random() < density)
        contact = grid.cells(cell for cell in grid.all if rng.random() < 0.1)
        touching, shape = rng.choice([None, contact]), random_shape(rng)
        expected = reference(shape, grid, set(free), None if touching is None else set(touching))
        spots = shape.placements(free, touching)

        assert [tuple(spot) for spot in spots] == list(expected)
        assert len(spots) == len({spot.cells for spot in spots}) == len(expected)
        assert bool(spots) == shape.fits(free, touching) == bool(expected)
        assert fitting({"it": shape}, free, touching) == ["it"] * bool(expected)
        assert set(spots.cover()) == set().union(*expected.values())
        for i, spot in list(enumerate(spots))[:: 1 + len(spots) // 50]:
            assert spots[i] == spots[i - len(spots)] == spot
            assert spots.index(spot) == i
            assert set(spot.cells) == expected[tuple(spot)]
            assert shape.at(grid, *spot) == spot.cells
        for spot in product(range(-1, width + 1), range(-1, height + 1), range(-1, 9)):
            assert shape.allows(free, *spot, touching) == (spot in spots) == (spot in expected)


def test_fitting_keeps_the_order_asked_for():
    shapes, free = {n: Polyomino.parse("#" * n) for n in range(1, 6)}, Grid(3, 1).all
    assert fitting(shapes, free) == [1, 2, 3]
    assert fitting(shapes, free, among=iter([3, 5, 1])) == [3, 1]
    with pytest.raises(GridError, match="no shape named 9"):
        fitting(shapes, free, among=[9])


def test_shapes_as_long_as_the_grid():
    grid = Grid(64, 64)
    frame = Polyomino(grid.edge)
    assert [spot.cells for spot in frame.placements(grid.all)] == [grid.edge]
    assert frame.placements(grid.all, grid.cell(63, 63)).cover() == grid.edge
    assert not frame.fits(grid.all, ~grid.edge)
    assert not frame.placements(Grid(63, 64).all).cover()
    assert len(Polyomino(grid.row(0)).placements(grid.all)) == 128


def test_corner_only_contact():
    """Play as in Blokus, where a colour must meet itself by a corner and never by a side."""
    rng, grid = random.Random(1), Grid(20, 20)
    mine = grid.cell(0, 0)
    for _ in range(30):
        shape = random_shape(rng)
        spots = shape.placements(~(mine | mine.neighbours()), mine.corners())
        beside = {
            (x + dx, y + dy) for x, y in mine for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)]
        }
        corners = {(x + dx, y + dy) for x, y in mine for dx, dy in product((1, -1), repeat=2)}
        expected = reference(shape, grid, set(~mine) - beside, corners)
        assert [tuple(spot) for spot in spots] == list(expected)
        if spots:
            mine |= rng.choice(spots).cells
    assert len(mine.components()) > 20
    assert len(mine.components(diagonal=True)) == 1


def test_an_empty_touching_allows_nothing():
    grid, shape = Grid(3, 3), Polyomino.parse("#")
    assert not shape.placements(grid.all, grid.empty)
    assert not shape.allows(grid.all, 0, 0, 0, grid.empty)


def pictures(shape):
    return " ".join(Polyomino(cells).text for cells in shape.orientations)


def test_the_order_of_orientations_is_fixed():
    text = "#./#./##"
    turns, mirror = "#./#./## ###/#.. ##/.#/.# ..#/###", ".#/.#/## #../### ##/#./#. ###/..#"
    assert pictures(Polyomino.parse(text)) == f"{turns} {mirror}"
    assert pictures(Polyomino.parse(text, flip=False)) == turns
    assert pictures(Polyomino.parse(text, rotate=False)) == "#./#./## .#/.#/##"
    assert pictures(Polyomino.parse(text, rotate=False, flip=False)) == text
    assert pictures(Polyomino.parse("##./.##")) == "##./.## .#/##/#. .##/##. #./##/.#"
    assert pictures(Polyomino.parse("##/##")) == "##/##"


def test_turning_and_flipping():
    shape = Polyomino.parse("#./#./##")
    assert [shape.rotated(i) for i in range(8)] == [1, 2, 3, 0, 5, 6, 7, 4]
    assert [shape.flipped(i) for i in range(8)] == [4, 7, 6, 5, 0, 3, 2, 1]
    assert Polyomino(shape.cells, rotate=False).rotated(1) == 1
    assert Polyomino(shape.cells, flip=False).flipped(1) == 1


def test_shapes_are_equal_by_their_orientations():
    assert len({Polyomino.parse(text) for text in ("##./.##", "#./##/.#", ".##./##..")}) == 1
    assert Polyomino.parse("##./.##", flip=False) != Polyomino.parse(".##/##.", flip=False)
    assert Polyomino.parse("##", flip=False) == Polyomino([(-(10**30), 5), (-(10**30), 6)])


def test_a_shape_keeps_its_picture():
    shape = Polyomino.parse(".#.\n##.", flip=False)
    assert (shape.text, str(shape), len(shape)) == (".#./##.", ".#\n##", 3)
    assert shape.cells == ((1, 0), (0, 1), (1, 1))
    for twin in (pickle.loads(pickle.dumps(shape)), eval(repr(shape))):
        assert (twin.text, twin.orientations, twin.flipped(0)) == (
            shape.text,
            shape.orientations,
            0,
        )


def test_placements_are_a_sequence_of_values():
    shape, grid = Polyomino.parse("##"), Grid(3, 2)
    spots = shape.placements(grid.all)
    listed = list(spots)
    assert spots.shape is spots[0].shape is shape
    assert (spots[1:6:2], list(reversed(spots))) == (listed[1:6:2], listed[::-1])
    assert set(random.Random(0).sample(spots, 7)) == set(shape.placements(Grid(3, 2).all))
    assert pickle.loads(pickle.dumps(listed)) == listed
    assert pickle.loads(pickle.dumps(spots))[:] == listed
    for other in (Polyomino.parse("#").placements(grid.all), shape.placements(Grid(3, 3).all)):
        assert tuple(other[0]) == tuple(spots[0])
        assert other[0] != spots[0]
        assert other[0] not in spots
