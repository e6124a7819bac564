"""Windows, in which most seats can only pass, do not wear a player out."""

import io

import pytest

import boardcore as bc
from boardcore.bots import BotSpec
from boardcore.cli.terminal import lines
from boardcore.cli.terminal.local_table import LocalTable
from tests.cli.terminal.player import Player
from tests.interaction.secret_games import Interrupt, Question, Talk, game, number, only


def windows(secret, asker=0):
    """Only seat 1 can interrupt, and only with an even secret."""
    flow = only(asker, Talk), bc.Window(Interrupt), only(asker, Question), bc.Window(Interrupt)
    return game(number(secret), *flow, only(asker, Talk)).start(0)


def test_one_person_is_not_asked_when_they_can_only_pass():
    player = Player(windows(7), bots=[1])
    screen = player.press("down", "enter")
    assert player.moves == ["say yes", "pass", "pass"]
    assert "Seat 0: Question" in screen and "passes" not in screen
    assert "Press u again" in player.press("u")
    assert player.moves == ["say yes", "pass", "pass"]
    player.press("u")
    assert player.moves == []


def test_a_person_who_could_interrupt_is_asked_until_they_say_otherwise():
    player = Player(windows(6, asker=1), bots=[0])
    screen = player.press("enter")
    assert "> pass" in screen and "p always pass these" in screen
    assert "Seat 1: Question" in player.press("p")
    assert "Seat 1: Talk" in player.press(":", *"ask 1", "enter")
    assert "is asked at each chance" in player.press("p")


@pytest.mark.parametrize("secret", [6, 7])
def test_among_people_whoever_has_a_secret_is_asked_and_may_pass_without_looking(secret):
    player = Player(windows(secret))
    screen = player.press("enter")
    assert "Pass the keyboard to Seat 1" in screen and "Space pass without looking" in screen
    assert "Seat 0: Question" in player.press(" ")


def test_news_waits_for_a_person_who_passed_without_looking():
    player = Player(windows(6))
    player.press("down", "enter", " ", "enter")
    assert "Seat 0: say yes" in player.press("enter")


def test_a_hand_is_raised_for_a_chance_that_would_be_passed():
    flow = only(1, Talk), bc.Window(Interrupt), only(1, Talk), bc.Window(Interrupt), only(1, Talk)
    waits = {"can_postpone": lambda self, view, seat: isinstance(view.question, Interrupt)}
    player = Player(game(number(6), *flow, **waits).start(0), bots=[0])
    assert "a raise hand" in player.screen()
    assert "Your hand is up" in player.press("a")
    assert "p pass, and keep your hand up" in player.press("enter")
    assert "Seat 1: Interrupt" in player.press("p", "enter")
    assert "Seat 1: Talk" in player.press("a")


def test_a_script_is_asked_everything_but_sees_the_same_picture_once(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("say yes\npass\n"))
    bot = BotSpec("random")
    lines.run(LocalTable(windows(7), {1: bot}, bot, auto=False))
    output = capsys.readouterr()
    assert (output.err, output.out.count("seat 0>"), output.out.count("asked 0")) == ("", 3, 1)
