"""A picture that is partly the game's own and partly the default."""

from pathlib import Path

import pytest

import boardcore as bc
from boardcore import render
from boardcore.interaction import Screen
from boardcore.render import Board, Counter, Piece
from boardcore.render.replay.events import EventWords
from boardcore.render.replay.story import kind_of_line
from boardcore.testing import play

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
POTTERY, SMUGGLER = bc.load(EXAMPLES / "pottery.py"), bc.load(EXAMPLES / "smuggler.py")


def test_fields_are_left_out_of_the_counters_and_the_boards():
    view = SMUGGLER.start(0).view(0)
    board, *rest = render.default_parts(SMUGGLER, view, without=["guards", "suspects", "caught"])
    assert [layer.name for layer in board.layers] == ["hideout"]
    assert [part.name for part in rest] == ["hideout", "hideout"]
    parts = render.default_parts(SMUGGLER, view)
    assert isinstance(parts[0], Board) and len(parts[0].layers) == 4
    assert Counter("caught", "no") in parts


def test_an_unknown_field_is_refused():
    with pytest.raises(bc.RulesError, match=r"no field 'guard'.*guards"):
        render.default_parts(SMUGGLER, SMUGGLER.start(0).view(0), without="guard")


def test_a_seats_piece_has_its_colour_and_letter():
    assert Piece.of_seat(1, [(0, 0)]) == Piece("seat 1", [(0, 0)], "red", "B")
    with pytest.raises(bc.RulesError, match="no seat None"):
        Piece.of_seat(None)


def test_a_screen_names_the_spaces_and_the_players_in_a_turn_order():
    match = POTTERY.start(0)
    play(match, "visit pit", "visit inn")
    screen = Screen.of(match, 0, names=["Ann", "Bo"]).to_json().decode()
    assert ">kiln</text>" in screen and ">Bo → Ann</text>" in screen


def test_a_revealed_zone_is_told_in_the_brief_log():
    event = bc.Revealed("hideout", ("Fen",))
    assert EventWords(SMUGGLER).sentence(event) == "hideout shows Fen"
    assert kind_of_line(event, None) == "move"


def test_an_effect_that_the_action_named_is_only_a_detail():
    visit = bc.Played(0, POTTERY.parse_action("visit pit"))
    events = [visit, bc.Started("pit", 0), bc.Started("digger", 0), visit, bc.Started("pit", 1)]
    kinds = list(map(kind_of_line, events, [None, *events]))
    assert kinds == ["move", "detail", "move", "move", "move"]
