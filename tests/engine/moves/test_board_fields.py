"""Actions whose fields are cells, spots, places and edges."""

import pickle
from typing import Annotated

import msgspec
import pytest

import boardcore as bc
from boardcore.grid import CentredGrid, Graph, Grid, HexGrid, Polyhex, Polyomino
from tests.engine import board_games as b

GAME = b.Atlas()


def action_on(kind, board):
    return msgspec.defstruct("Go", [("to", Annotated[kind, bc.On(board)])], bases=(bc.Action,))


def test_every_id_is_an_action_that_reads_back_from_its_text_and_its_json():
    actions = [GAME.action_from_id(n) for n in range(GAME.num_actions)]
    assert len(set(actions)) == len(actions)
    for number, action in enumerate(actions):
        assert GAME.action_id(action) == number
        assert GAME.parse_action(str(action)) == action
        assert GAME.decode_action(msgspec.json.encode(action)) == action


@pytest.mark.parametrize(
    ("kind", "board", "count"),
    [
        (bc.Cell, HexGrid.hexagon(3), 37),
        (bc.Cell, b.YARD, 7),
        (bc.Cell, CentredGrid(2), 25),
        (bc.Cell, b.CORNERS, 7),
        (bc.Side, b.ISLAND, 6),
        (bc.Spot, Grid(3, 2), 6 * 8),
        (bc.Place, b.ROADS, 4),
        (bc.Edge, b.CORNERS, 30),
    ],
)
def test_ids_are_dense(kind, board, count):
    assert b.game_with(action=action_on(kind, board)).num_actions == count


@pytest.mark.parametrize("seed", range(6))
def test_every_placement_on_a_ragged_board_has_an_id(seed):
    rng = bc.Rng(seed)
    cells = rng.shuffled([(x, y) for x in range(5) for y in range(5)])[:17]
    outline = [(0, 0), (1, 0), (1, 1), (2, 1), (1, 2)]
    for board, cls in (Grid(5, 5, cells), Polyomino), (HexGrid(cells), Polyhex):
        go = action_on(bc.Spot, board)
        game = b.game_with(action=go)
        offered = [a for n in range(1, 6) for a in go.each(cls(outline[:n]).placements(board.all))]
        assert len(offered) > 17
        assert all(game.action_from_id(game.action_id(action)) == action for action in offered)


@pytest.mark.parametrize(
    ("action", "texts"),
    [
        (b.Put((-1, 2)), ["put -1,2", "put -1 2", "PUT -1, 2"]),
        (b.Lay("wood", (0, -3), 2), ["lay wood 0,-3 2", "lay wood 0 -3 2"]),
        (b.Cover((-1, 0, 11)), ["cover -1,0,11", "cover -1 0 11"]),
        (b.Build(0), ["build Ash-Birch", "build birch-ash", "build 0"]),
        (b.Build(2), ["build Birch-Ash/2", "build ash-birch/2"]),
        (b.Build(3), ["build Old Oak-Elm"]),
        (b.Visit("Old Oak"), ["visit Old Oak", "visit old  oak"]),
        (b.Settle((0, -1, 1)), ["settle 0,-1,1"]),
        (b.Wall(0), ["wall 0", "wall 0,-1,0:1,-2,1"]),
    ],
)
def test_text(action, texts):
    assert str(action) == texts[0]
    assert {GAME.parse_action(text) for text in texts} == {action}


def test_edges_whose_names_would_clash_stay_apart():
    graph = Graph([("a-b", "c"), ("a", "b-c"), ("a", "a"), ("A", "a"), ("a", "a/2"), ("c", "a-b")])
    go = action_on(bc.Edge, graph)
    game = b.game_with(action=go)
    assert [game.parse_action(str(go(edge))).to for edge in range(6)] == list(range(6))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("put 2,2", "the cell of put cannot be '2,2': it takes the x,y of a cell on the board"),
        ("put here", "it takes the x,y of a cell"),
        ("cover 0,0,12", "x,y,orientation of a spot"),
        ("build Ash-Elm", "ash-birch, birch-old oak"),
        ("visit Asch", "did you mean ash"),
    ],
)
def test_text_that_names_nothing_is_refused(text, message):
    with pytest.raises(bc.IllegalAction, match=message):
        GAME.parse_action(text)


@pytest.mark.parametrize(
    "action", [b.Put((2, 2)), b.Put([0, 0]), b.Put(None), b.Build(4), b.Build(-1), b.Visit(0)]
)
def test_values_off_the_board_are_refused(action):
    match = GAME.start(0)
    with pytest.raises(bc.IllegalAction, match="cannot be"):
        match.play(0, action)
    assert not match.history


def test_offers_stay_lazy_and_find_their_actions():
    legal = GAME.start(0).actions(0)
    assert [type(group.factors[0]).__name__ for group in legal.groups] == [
        *("HexSet", "tuple", "Placements", "Placements", "EdgeSet", "PlaceSet", "PlaceSet")
    ]
    assert [legal.index(action) for action in list(legal)] == list(range(len(legal)))
    assert pickle.loads(pickle.dumps(legal)) == legal
    assert b.Lay("wood", (1, 0), 0) not in legal and b.Cover((-2, 0, 0)) not in legal


def test_a_set_still_spreads_over_fields_of_its_own():
    axis = Annotated[int, bc.Among(range(-2, 3))]
    go = msgspec.defstruct("Go", [("q", axis), ("r", axis)], bases=(bc.Action,))
    assert list(go.each(b.ISLAND.cell(-1, 2))) == [go(-1, 2)]
    with pytest.raises(bc.RulesError, match="values for 2 fields, but the action has 1"):
        b.Build.each(b.ISLAND.all)


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        (bc.Cell, r"Go.to: it needs its board: Annotated\[Cell, On\(board\)\]"),
        (Annotated[bc.Cell, bc.On(b.ROADS)], "Go.to: cells lie on a grid"),
        (Annotated[bc.Edge, bc.On(b.ISLAND)], "Go.to: edges lie on a graph"),
        (
            Annotated[bc.Edge, bc.On(lambda game: 3)],
            "Go.to: On needs a grid, a Tileset or a graph, not 3",
        ),
    ],
)
def test_a_field_without_a_fitting_board_is_refused_at_load(hint, message):
    with pytest.raises(bc.RulesError, match=message):
        b.game_with(action=msgspec.defstruct("Go", [("to", hint)], bases=(bc.Action,)))
