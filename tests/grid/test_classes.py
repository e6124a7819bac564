"""The public classes over the one grid and the one set, as Python and msgspec meet them."""

import gc
import pickle
import sys
from pathlib import Path

import msgspec
import pytest

from boardcore import GridError
from boardcore.grid import (
    CellMap,
    CellSet,
    CentredGrid,
    CentredSet,
    Graph,
    Grid,
    HexGrid,
    HexSet,
    Lattice,
    Polyhex,
    Polyomino,
)

FAMILIES = [
    (Grid(3, 2), CellSet),
    (Grid(64, 64), CellSet),
    (CentredGrid(2), CentredSet),
    (HexGrid.hexagon(2), HexSet),
]


@pytest.mark.parametrize(("grid", "cls"), FAMILIES)
def test_a_set_has_the_class_of_its_grid_and_gives_back_what_it_holds(grid, cls):
    gc.collect()
    before = sys.getrefcount(cls), sys.getrefcount(grid)
    sets = [~grid.edge for _ in range(200)]  # more than are kept as spares
    assert {type(cells) for cells in sets} == {cls}
    assert (sets[0].kind, sets[0].origin) == (grid.kind, grid.origin)
    assert not gc.is_tracked(sets[0])
    del sets
    assert (sys.getrefcount(cls), sys.getrefcount(grid)) == before


@pytest.mark.parametrize(("grid", "cls"), FAMILIES)
def test_a_set_cannot_be_made_or_changed_by_hand(grid, cls):
    with pytest.raises(GridError, match="make a set with a grid"):
        cls()
    for name in "rows", "kind", "origin", "grid", "other":
        with pytest.raises(AttributeError):
            setattr(grid.edge, name, getattr(grid.all, name, 0))


def test_a_decoded_set_is_like_any_other():
    class State(msgspec.Struct):
        walls: list[CellSet | None]

    state = State([Grid(2, 2).row(0), None, Grid(64, 64).edge])
    twin = msgspec.json.decode(msgspec.json.encode(state), type=State)
    assert twin == state == msgspec.convert(msgspec.to_builtins(state), State)
    assert len(~twin.walls[2]) == 62 * 62
    with pytest.raises(AttributeError, match="immutable"):
        twin.walls[0].rows = ("..", "..")


def test_the_pickles_of_a_release_open():
    assert pickle.loads(Path(__file__).with_name("boards-1.1.0.pickle").read_bytes()) == [
        Grid.parse("~./..").edge,
        Grid(2, 1),
        CentredGrid(1),
        CentredGrid(1).cell(-1, 0),
        HexGrid.hexagon(1, flat=True),
        CellMap(HexGrid.hexagon(1)).put((0, -1), "oak"),
        Polyomino.parse("#./##", flip=False),
        Polyhex.parse("# #"),
        Graph([("a", "b", 2)]).all_edges,
        Lattice(Grid(1, 1)).all_places,
    ]
