"""The full screen, driven without a terminal."""

import pytest

import boardcore as bc
from tests.cli.terminal.player import Player


def at(question):
    return lambda match: match.question.__struct_config__.tag == question and 0 in match.to_act


def shape(cells):
    left, top = (min(axis) for axis in zip(*cells, strict=True))
    return {(x - left, y - top) for x, y in cells}


@pytest.fixture
def rescuing(play_on):
    def ready(match):
        return at("rescue-cat")(match) and str(match.actions(0)[0]).startswith("rescue")

    return Player(play_on(bc.load("isle_of_cats", players=2).start(seed=2), ready), bots=[1])


def test_the_ghost_moves_turns_and_lands_where_it_is_drawn(rescuing):
    rescuing.press("enter")
    start = rescuing.ghost()
    rescuing.press("left", "up")
    moved = rescuing.ghost()
    assert moved == {(x - 1, y - 1) for x, y in start}
    rescuing.press("r")
    assert shape(rescuing.ghost()) == shape([(-y, x) for x, y in moved]) != shape(moved)
    rescuing.press("R")
    assert rescuing.ghost() == moved
    rescuing.press("f")
    assert shape(rescuing.ghost()) == shape([(-x, y) for x, y in moved])
    assert "+ legal" in rescuing.press("tab")
    drawn = rescuing.ghost()
    rescuing.press("enter")
    assert set(rescuing.table.match.state.players[0].placed[-1].cells) == drawn


def test_an_illegal_spot_says_why_and_escape_backs_out(rescuing):
    before, screen = rescuing.moves, rescuing.screen()
    assert "! not legal" in rescuing.press("enter", *["left"] * 22, *["up"] * 9)
    assert "wholly on the boat" in rescuing.press("enter")
    assert len(rescuing.moves) == len(before) + 1
    assert rescuing.press("escape") == screen
    rescuing.press("escape")
    assert rescuing.moves == before


def test_ticks_are_free_until_confirmed(garden):
    player = Player(bc.load(garden).start(seed=1), bots=[1])
    before = player.moves
    packet = player.table.match.state.players[0].packet
    assert "Nothing is ticked" in player.press("enter")
    assert "2 chosen, costing 4 of your 4" in player.press(" ", "down", " ", "down")
    assert "costs too much" in player.press(" ")
    assert player.press("up", " ", "down", " ").count("[x]") == 2
    assert player.moves == before
    player.press("enter")
    assert player.moves == [*before, f"keep seed{packet[0]:02}", f"keep seed{packet[2]:02}", "done"]


def test_ticking_the_last_pick_shows_nothing_of_the_next_pack(play_on):
    drafting = bc.load("isle_of_cats", players=2, anytime_windows="always").start(seed=1)
    play_on(drafting, lambda match: isinstance(match.question, bc.Choose))
    player = Player(drafting, bots=[1])
    table = player.screen().split("━━")[0]
    assert "Tick more" in player.press(" ", "enter")
    assert player.press("down", " ").split("━━")[0] == table
    assert "That is enough" in player.press("down", " ")


def test_any_plugin_gets_cursors_and_short_menus(garden, play_on):
    player = Player(play_on(bc.load(garden).start(seed=1), at("sow-one")), bots=[1])
    corner = [*["left"] * 5, *["up"] * 5]
    player.press(*corner, "right", "enter")
    assert "not one of the choices" in player.press("down", "enter")
    screen = player.press("up", "enter", *corner, "down", "enter")
    assert {"sow 1 0", "transplant 1 0 0 1"} <= set(player.moves)
    assert "bid 9 … (10)" in screen
    player.press("down", "enter", "escape", "down", "enter", "down", "enter")
    assert "Score sheet" in player.screen()
    assert player.table.match.result.scores[0] == 21
    assert "\x1b" not in player.screen() + player.press("l")


def test_undo_takes_back_the_bots_too_but_asks_before_unseeing(garden, play_on):
    player = Player(play_on(bc.load(garden).start(seed=1), at("move-one")), bots=[1])
    before = player.moves
    player.press("enter", "enter")
    after = player.moves
    assert "Press u again" in player.press("u")
    assert player.moves == after
    player.press("u")
    assert player.moves == before


def test_a_typed_action(garden, play_on):
    player = Player(play_on(bc.load(garden).start(seed=1), at("sow-one")), bots=[1])
    player.press(":", *"sow 3 q", "enter")
    assert not player.controls.finished
    player.press("backspace", "2", "enter")
    assert player.moves[-1] == "sow 3 2"


def test_hot_seat_shows_secrets_only_after_the_handover(garden):
    player = Player(bc.load(garden).start(seed=1))
    secrets = [[f"seed{n:02}" for n in p.packet] for p in player.table.match.state.players]

    def seen(*keys):
        screen = player.press(*keys)
        return [seat for seat in (0, 1) if any(secret in screen for secret in secrets[seat])]

    assert seen() == seen("h") == seen("l") == seen("escape") == []
    assert seen("enter") == [0]
    assert seen(" ", "enter") == seen("l") == seen("escape") == []
    assert "Pass the keyboard to Seat 1" in player.screen()
    assert seen("enter") == seen("l") == [1]
    assert seen("escape", "u") == []
    assert seen("enter") == [0]


def test_hot_seat_hands_over_only_when_there_is_something_to_hide(play_on):
    match = play_on(bc.load("wild_serengeti", players=2).start(seed=1), at("take-turn"))
    assert "Pass the keyboard" in Player(match).screen()  # Its log names the scenes it discarded.
    match.play(0, match.actions(0)[0])
    play_on(match, at("take-turn"))
    assert "Pass the keyboard" not in Player(match).screen()
    player = Player(match)
    assert "Seat 0 keeps “" not in player.press("l", "home")
    assert "Seat 0 keeps “" in player.press("enter", "home")
    play_on(match, at("keep-scenes"))
    assert "Pass the keyboard" in Player(match).screen()


@pytest.mark.parametrize(
    ("name", "options"),
    [("isle_of_cats", {"players": 1}), ("wild_serengeti", {"players": 2, "specialists": True})],
)
@pytest.mark.slow
def test_enter_plays_exactly_what_the_hint_says(name, options):
    player = Player(bc.load(name, **options).start(seed=6), bots=range(1, options["players"]))
    while not player.table.match.over:
        start = len(player.moves)
        player.controls.press("h")
        advice = player.controls.message.partition(": ")[2]
        player.screen(40, 12)
        player.press("enter")
        played = player.moves[start : start + advice.count("; ") + 1]
        assert played and player.table.in_words(played) == advice
