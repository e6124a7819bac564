"""Sets and maps of every board, in states, questions and events."""

import json
import pickle
from typing import Annotated

import jsonschema
import msgspec
import pytest

import boardcore as bc
from boardcore.grid import CellMap, EdgeSet, HexSet, Placement, PlaceSet
from boardcore.testing import Position, check_game, play
from tests.engine import board_games as b

GAME = b.Atlas()
MOVES = ["put 0,1", "lay sand 0,0 3", "build ash-birch/2", "settle 0,0,0"]


def played(*moves):
    match = GAME.start(0)
    play(match, *moves)
    return match


def test_the_kit_passes():
    assert not check_game(GAME, games=2).skipped


@pytest.mark.parametrize("moves", [MOVES, ["visit elm", "cover 0,0,0", "pave 0,1,0"]])
def test_a_snapshot_and_a_pickle_give_back_the_same_sets(moves):
    match = played(*moves).resample(0, 1)  # a sample has no history to replay
    for opened in bc.from_json(match.to_json(), game=GAME), pickle.loads(pickle.dumps(match)):
        assert opened.state == match.state and opened.question == match.question
        assert opened.events(0) == match.events(0)
        assert opened.state.roads[0].graph == b.ROADS and opened.state.camp.towns.graph == b.CORNERS


def test_events_and_questions_keep_their_sets():
    match = played(*MOVES)
    event = [e for e in match.events(0) if isinstance(e, b.Changed)][2]
    assert event.stones == b.ISLAND.cell(0, 1) and event.roads == b.ROADS.edges(2)
    assert event.tiles[0, 0] == b.Tile("sand", 3)
    assert match.question.sides == b.CORNERS.edges_at((0, 0, 0))


def test_the_schemas_fit_the_json_and_know_the_boards():
    match, schema = played(*MOVES), GAME.schema()
    check = {name: jsonschema.Draft202012Validator(part) for name, part in schema.items()}
    check["view"].validate(json.loads(msgspec.json.encode(match.view(0))))
    for event in match.events(0):
        check["event"].validate(json.loads(msgspec.json.encode(event)))
    assert check["action"].is_valid({"type": "put", "cell": [-2, 2]})
    assert not check["action"].is_valid({"type": "put", "cell": [-3, 2]})
    assert not check["action"].is_valid({"type": "visit", "town": "Yew"})
    assert not check["action"].is_valid({"type": "build", "road": 4})


@pytest.mark.parametrize(
    ("field", "data", "message"),
    [
        ("roads", [{"members": [4]}, {"members": []}], "<= 3"),
        ("visited", {"members": ["Yew"]}, "Yew"),
        ("camp", {"ground": None, "towns": {"members": []}}, "ground"),
        ("heights", {"cells": {"rows": ["##"]}, "values": [1]}, "2 cells need as many values"),
        ("heights", {"cells": {"rows": ["#"], "kind": "flat"}, "values": [1]}, "origin"),
        ("grown", {"kind": "pointy", "origin": [0, 0], "rows": ["#"]}, "pointy"),
    ],
)
def test_a_damaged_set_is_refused(field, data, message):
    save = json.loads(played(*MOVES).resample(0, 1).to_json())
    save["snapshot"]["state"][field] = data
    with pytest.raises(bc.SaveError, match=message):
        bc.from_json(json.dumps(save), game=GAME)


def test_a_position_starts_with_them():
    position = Position(GAME)
    position.state.roads[1] = ~b.ROADS.edges(3)
    match = bc.from_json(position.start().to_json(), game=GAME)
    assert [a for a in match.actions(0) if isinstance(a, b.Build)] == [b.Build(3)]


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        (list[EdgeSet], r"field is saved without its graph.*Annotated\[EdgeSet, On\(graph\)\]"),
        (PlaceSet[str], r"Annotated\[PlaceSet, On"),
        (bc.Place, r"Annotated\[Place, On"),
        (Annotated[EdgeSet, bc.On(b.ISLAND)], "field: edges lie on a graph"),
        (CellMap, r"CellMap\[int\]"),
        (CellMap[list[int]], "values that never change"),
        (Annotated[HexSet | EdgeSet, b.ON_CORNERS], "cannot be told apart"),
        (Placement, "keep a Spot, or its cells"),
    ],
)
def test_a_type_that_could_not_be_read_back_is_refused_at_load(hint, message):
    with pytest.raises(bc.RulesError, match=message):
        b.game_with(state=hint)


def test_places_can_be_the_keys_of_a_dict_unless_they_are_tuples():
    armies = Annotated[dict[bc.Place, int], b.ON_ROADS]
    game = b.game_with(state=armies, value={"Elm": 3, "Ash": 1})
    match = game.start(0).resample(0, 1)
    assert bc.from_json(match.to_json(), game=game).state == match.state
    with pytest.raises(bc.RulesError, match="a key must be"):
        b.game_with(state=Annotated[dict[bc.Place, int], bc.On(b.CORNERS)], value={})
