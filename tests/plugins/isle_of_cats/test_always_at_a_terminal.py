"""A person can play a free action at a question that has a picker of its own."""

import io

from boardcore.bots import BotSpec
from boardcore.cli.terminal import lines
from boardcore.cli.terminal.local_table import LocalTable
from boardcore.interaction import Screen
from tests.cli.terminal.player import Player
from tests.plugins.isle_of_cats.test_always import holding, on_turn


def committing():
    return holding("speed-4", "half", "basket").start("rescue cats")


def test_a_free_action_is_a_button_beside_the_boxes():
    player = Player(committing(), bots=[1])
    assert "> Play Permanent basket" in player.press("up")
    player.press("enter", " ", "enter")
    assert player.moves[:3] == ["play basket", "commit speed-4", "done"]


def test_a_hint_that_ends_in_a_free_action_plays_that():
    advice = ["advice commit half", "advice play basket"]
    assert Screen.of(committing(), 0, chosen=advice).menu.confirm.play == ["play basket"]


def test_placing_offers_the_cursor_and_the_card():
    match = on_turn(holding("basket"))
    match.play(0, match.game.parse_action("rescue left blue-I"))
    player = Player(match, bots=[1])
    player.press("down", "enter", "enter")
    assert [move.split()[0] for move in player.moves[2:4]] == ["play", "place"]


def by_lines(match, monkeypatch, *typed):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    table = LocalTable(match, {}, BotSpec("random"))
    lines.run(table)
    return table.match


def test_a_free_action_is_typed_in_the_middle_of_an_answer(monkeypatch, capsys):
    match = by_lines(committing(), monkeypatch, "commit half", "play basket", "commit half", "done")
    player = match.state.players[0]
    assert (player.baskets, len(player.committed), capsys.readouterr().err) == (2, 1, "")


def test_a_tiles_orientations_are_printed_beside_a_free_action(monkeypatch, capsys):
    by_lines(on_turn(holding("basket")), monkeypatch, "rescue left blue-I")
    assert "Its orientations" in capsys.readouterr().out
