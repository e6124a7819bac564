"""A screen is private whenever it tells more than a spectator's."""

from typing import Annotated

import pytest
from msgspec import Struct, defstruct

import boardcore as bc
from boardcore.interaction import Screen
from boardcore.render import Picture
from tests.interaction.secret_games import Say, Talk, game, nothing_hidden, only, play


def private(match):
    return [Screen.of(match, seat).private for seat in range(match.game.players)]


@pytest.mark.parametrize("value", [0, False, ""])
@pytest.mark.parametrize("seen_by", [bc.OWNER, bc.OTHERS, 1])
def test_a_hidden_value_is_a_secret_whatever_it_is(value, seen_by):
    mark = bc.Hidden(among=[value, type(value)(1)], seen_by=seen_by)
    player = defstruct("Player", [("role", Annotated[type(value), mark])])
    state = defstruct("State", [("players", list[player])])
    match = game(lambda self, rng: state([player(value), player(value)]), only(0, Talk)).start(0)
    assert private(match) == [seen_by != 1, True]


class Cards(Struct):
    deck: Annotated[list[int], bc.Hidden("cards")]
    packet: Annotated[list[int], bc.Hidden("cards", seen_by=0)] = []


def cards(self, rng):
    return Cards(rng.shuffled(range(20)))


class Note(bc.Event):
    word: str


def hold_and_return(t):
    t.draw(t.state.deck, t.state.packet)
    t.move_all(t.state.packet, t.state.deck)


def tell_one_and_then_all(t):
    t.emit(Note("psst"), to=0)
    t.emit(Note("psst"))


def reveal_and_conceal(t):
    t.reveal(t.state.deck, to=0)
    t.conceal(t.state.deck)


@pytest.mark.parametrize(
    ("step", "secret"),
    [
        (lambda t: None, False),
        (lambda t: t.roll() and None, False),
        (lambda t: t.roll(to=0) and None, True),
        (lambda t: t.look(t.state.deck, to=0) and None, True),
        (lambda t: t.emit(Note("psst"), to=0), True),
        (tell_one_and_then_all, True),
        (hold_and_return, True),
        (reveal_and_conceal, True),
    ],
)
def test_so_is_a_private_event_in_the_log(step, secret):
    match = game(cards, step, only(0, Talk, Talk), events=(Note,)).start(0)
    assert private(match) == [secret, False]
    assert private(play(match, (0, "pass"))) == [secret, False]


def test_so_is_any_answer_that_stays_sealed():
    assert private(game(nothing_hidden, bc.Together(Talk)).start(0)) == [True, True]
    assert private(game(nothing_hidden, only(0, Talk)).start(0)) == [False, False]


def test_so_are_options_that_rest_on_a_peek_of_long_ago():
    class Recall(Talk):
        def options(self, t, seat):
            return [Say("yes" if t.state.deck[-1] % 2 else "no")]

    def peek(t):
        t.look(t.state.deck, to=0)

    # The default picture would show the peek itself.
    flow = peek, only(0, *[Talk] * 91, Recall)
    match = game(cards, *flow, picture=lambda self, view: Picture([])).start(0)
    assert private(play(match, *[(0, "pass")] * 90)) == [False, False]
    assert private(play(match, (0, "pass"))) == [True, False]
