import copy
import pickle
import random
from enum import Enum

import msgspec
import pytest

from boardcore import GridError
from boardcore.grid import CellMap, CentredGrid, Grid, HexGrid
from tests.grid.hex_boards import BOARDS, each, in_order, moved, near, parts, scatter, steps


class Land(Enum):
    WOOD = "wood"
    MARSH = "marsh"


class Tile(msgspec.Struct, frozen=True):
    lands: tuple[Land, ...]
    turn: int = 0


class Loose(msgspec.Struct):
    turn: int


@each(BOARDS)
def test_a_map_agrees_with_a_dict_and_never_changes(grid):
    rng, board, plain, history = random.Random(1), CellMap(grid), {}, []
    for _ in range(150):
        cell = rng.choice(grid.all)
        if cell in plain and rng.random() < 0.4:
            board = board.remove(cell)
            del plain[cell]
        else:
            plain[cell] = rng.choice([0, 1, None])
            board = board.put(cell, plain[cell])
        history.append((board, dict(plain)))
    for board, plain in history[::15]:
        assert list(board.items()) == [(cell, plain[cell]) for cell in in_order(plain)]
        assert list(board) == in_order(plain) and len(board) == len(plain)
        assert board == CellMap(board.cells, [board[cell] for cell in board])
        assert set(board.where(1)) == set(board.where(bool)) == {c for c in plain if plain[c]}
        for cell in grid.all:
            assert (cell in board, board.get(cell, 9)) == (cell in plain, plain.get(cell, 9))
            beside = enumerate(moved(cell, step) for step in steps(grid))
            assert board.around(cell) == {side: plain[c] for side, c in beside if c in plain}
        alike = [{cell for cell in plain if plain[cell] == value} for value in (0, 1, None)]
        expected = {frozenset(part) for cells in alike for part in parts(cells, steps(grid))}
        assert set(map(frozenset, board.regions())) == expected


@each(BOARDS)
def test_regions_follow_the_sides_that_match(grid):
    rng = random.Random(2)
    cells, within = (grid.cells(scatter(rng, grid, 0.85)) for _ in range(2))
    board = CellMap(cells, [tuple(rng.random() < 0.7 for _ in grid.sides) for _ in cells])

    def joined(cell, side, other):
        return board[cell][side] and board[other][grid.opposite(side)]

    groups = {cell: frozenset([cell]) for cell in cells & within}
    for cell in groups:
        for side, step in enumerate(steps(grid)):
            if (other := moved(cell, step)) in groups and joined(cell, side, other):
                merged = groups[cell] | groups[other]
                groups.update(dict.fromkeys(merged, merged))
    found = board.regions(joined, within=within)
    assert list(map(frozenset, found)) == list(dict.fromkeys(groups.values()))


@pytest.mark.parametrize("grid", [HexGrid.hexagon(31), CentredGrid(31)], ids=repr)
def test_a_board_grows_every_way_until_its_limit(grid):
    rng, board = random.Random(3), CellMap(grid)
    assert list(board.frontier()) == [(0, 0)]
    for n in range(60):
        board = board.put(rng.choice(board.frontier()), n)
        assert set(board.frontier()) == near(board, steps(grid)) - set(board)
    for step in steps(grid):
        assert moved((0, 0), step, 31) in board.put(moved((0, 0), step, 30), 0).frontier()
        with pytest.raises(GridError, match="cannot grow past"):
            board.put(moved((0, 0), step, 31), 0).frontier()
        with pytest.raises(GridError, match="outside"):
            board.put(moved((0, 0), step, 32), 0)


@pytest.mark.parametrize("grid", [Grid(2, 2), CentredGrid(2), HexGrid.hexagon(2)], ids=repr)
@pytest.mark.parametrize("order", [None, "sorted"])
def test_a_map_is_read_back_with_its_type_of_value(grid, order):
    tiles = Tile((Land.WOOD, Land.MARSH), 2), Tile(())
    board = CellMap(grid).put((1, 0), tiles[0]).put((0, 1), tiles[1])
    twin = msgspec.json.decode(msgspec.json.encode(board, order=order), type=CellMap[Tile])
    assert twin == board == pickle.loads(pickle.dumps(board)) == copy.deepcopy(board)
    assert hash(twin) == hash(CellMap(grid).put((0, 1), tiles[1]).put((1, 0), tiles[0]))
    with pytest.raises(msgspec.ValidationError, match="Expected `int`"):
        msgspec.json.decode(msgspec.json.encode(board), type=CellMap[int])


@pytest.mark.parametrize("value", [[], {}, 1.5, (1, []), Loose(1), Tile([Land.WOOD])], ids=repr)
def test_other_values_are_refused(value):
    grid = Grid(1, 1)
    for make in lambda: CellMap(grid).put((0, 0), value), lambda: CellMap(grid.all, [value]):
        with pytest.raises(GridError, match="a value on a board"):
            make()


@pytest.mark.parametrize("values", [(1, 2), (2, 1)])
def test_a_join_that_holds_from_one_end_only_is_refused(values):
    board = CellMap(Grid(2, 1).all, values)
    with pytest.raises(GridError, match=r"from \(0, 0\) to \(1, 0\), but .* the other way"):
        board.regions(lambda cell, side, other: board[cell] > board[other])
