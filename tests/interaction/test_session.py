"""What the terminal and the server both do to a match."""

from typing import ClassVar

import pytest

import boardcore as bc
from boardcore.bots import BotSpec
from boardcore.interaction.session import Session
from tests.interaction.secret_games import (
    Ask,
    Interrupt,
    Question,
    Talk,
    Whisper,
    game,
    nothing_hidden,
    number,
    only,
)


class Counting:
    """Notes how many options it had to think about, each time, and takes the last."""

    options: ClassVar[list[int]] = []

    def choose(self, turn):
        self.options.append(len(turn.actions))
        return turn.actions[-1]


class Forced(Talk):
    def options(self, t, seat):
        return [bc.PASS]


@pytest.mark.parametrize(
    ("question", "secret", "options", "played"),
    [(Interrupt, 6, [2], "pass"), (Interrupt, 7, [2], "pass"), (Forced, 7, [1], "pass")],
)
def test_a_bot_thinks_as_hard_whether_or_not_it_secretly_has_a_choice(
    question, secret, options, played
):
    Counting.options.clear()
    session = Session(game(number(secret), only(1, question)).start(0), bots=[1])
    assert str(session.think(1, BotSpec(Counting))) == played
    assert (Counting.options, session.match.history) == (options, ())


def test_a_change_is_whole_or_nothing_and_windows_are_passed():
    start = game(number(6), only(0, Question), bc.Window(Interrupt), only(0, Talk)).start(0)
    session = Session(start, passers=[0, 1])
    with pytest.raises(bc.IllegalAction):
        session.play(0, [Ask(1), Ask(2)])
    assert session.play(0, [Ask(1)]) == [(0, Ask(1)), (0, bc.PASS), (1, bc.PASS)]
    assert (session.can_undo(0), session.can_undo(1)) == (True, False)
    session.undo([0])
    assert session.match.history == start.history == ()


def test_people_at_one_device_undo_for_whoever_moved_last():
    session = Session(game(nothing_hidden, only(1, Question), bc.Together(Whisper)).start(0))
    session.play(1, [Ask(1)])
    with pytest.raises(bc.BoardcoreError, match="others may have begun"):
        session.undo([1])
    session.undo([0, 1])
    assert session.match.history == ()


def test_a_search_gives_several_hints_with_values_and_any_bot_gives_one():
    session = Session(game(nothing_hidden, only(0, Talk)).start(0))
    searched = session.hints(0, BotSpec("mcts:iterations=20"))
    assert len(searched) == 3 and None not in [hint.value for hint in searched]
    [hint] = session.hints(0, BotSpec(Counting))
    assert (list(map(str, hint.actions)), hint.value) == (["say no"], None)
