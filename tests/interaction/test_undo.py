"""An undo is free only if no secret came out, and a refusal tells none."""

import pytest

import boardcore as bc
from boardcore.interaction.session import Session
from boardcore.interaction.undo import UnfairUndo
from tests.interaction.secret_games import (
    Guess,
    Interrupt,
    Question,
    Talk,
    Truth,
    Whisper,
    game,
    nothing_hidden,
    number,
    only,
    play,
)

ASK, AGAIN = only(0, Question), only(0, Talk)


def taken_back(match, seat, bots, passers, anyway=False):
    session = Session(match, bots, passers)
    session.undo([seat], anyway=anyway)
    return session.match


def verdict(match, bots=(1,), passers=()):
    try:
        return len(taken_back(match, 0, bots, passers).history)
    except bc.BoardcoreError as error:
        return str(error)


@pytest.mark.parametrize(("reply", "text"), [(Truth, "say no"), (Talk, "pass"), (Talk, "say no")])
def test_a_reply_that_may_rest_on_a_secret_stands(reply, text):
    match = play(game(number(7), ASK, only(1, reply), AGAIN).start(0), (0, "ask 3"), (1, text))
    with pytest.raises(UnfairUndo, match="a bot has answered"):
        taken_back(match, 0, [1], [])
    assert taken_back(match, 0, [1], [], anyway=True).history == ()


def test_the_engine_keeps_an_answer_that_only_some_deals_allow():
    match = game(number(7), ASK, only(1, Truth), only(1, Talk), AGAIN).start(0)
    play(match, (0, "ask 3"), (1, "say no"), (1, "say no"))
    match.undo(past_reveal=False)
    with pytest.raises(bc.BoardcoreError, match="cannot be unseen"):
        match.undo(past_reveal=False)


def test_a_reply_is_taken_back_where_nothing_is_hidden():
    match = game(nothing_hidden, ASK, only(1, Talk), AGAIN).start(0)
    assert verdict(play(match, (0, "ask 3"), (1, "say no"))) == 0


def test_a_miss_among_many_values_cannot_be_undone():
    start = game(number(7), only(0, Guess), AGAIN).start(0)
    free = [n for n in range(200) if verdict(play(start.clone(), (0, f"ask {n}"))) == 0]
    assert len(free) <= 4  # Of 200, where each is missed once in 148.


def test_a_pass_that_was_made_for_a_person_tells_nothing():
    for secret in 6, 7:
        match = game(number(secret), ASK, bc.Window(Interrupt), AGAIN).start(0)
        play(match, (0, "ask 3"), (0, "pass"), (1, "pass"))
        assert verdict(match, bots=[], passers=[0, 1]) == 0


def test_a_pass_outside_a_window_is_a_move_of_ones_own():
    match = play(game(number(7), ASK, only(1, Talk), AGAIN).start(0), (0, "ask 3"), (1, "pass"))
    assert verdict(match, bots=[], passers=[1]) == "somebody else has moved since"


def test_a_refusal_does_not_tell_whether_a_rule_used_a_secret():
    def stir(t):
        if t.state.secret == 7:
            t.rng.randrange(2)

    matches = [game(number(n), ASK, stir, AGAIN).start(0) for n in (6, 7)]
    assert len({verdict(play(match, (0, "ask 3"))) for match in matches}) == 1


@pytest.mark.parametrize("answer", [[], ["say yes"], ["done"], ["say yes"] * 300 + ["done"]])
def test_a_bots_sealed_answer_neither_stops_an_undo_nor_shows_in_it(answer):
    match = game(number(7), ASK, bc.Together(Whisper)).start(0)
    play(match, (0, "ask 3"), *((1, text) for text in answer))
    assert Session(match, [1]).can_undo(0)
    assert verdict(match) == 0
    assert verdict(match, bots=[]) == "others may have begun to answer"
