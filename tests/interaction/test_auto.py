"""People are not asked where they have nothing to decide, and nobody learns a secret by that."""

import pytest

import boardcore as bc
from boardcore.engine.inspection import is_window
from boardcore.interaction import Screen
from boardcore.interaction.session import Session
from tests.interaction.secret_games import (
    Ask,
    Interrupt,
    Question,
    Say,
    Talk,
    game,
    nothing_hidden,
    number,
    only,
)


def can_postpone(self, view, seat):
    return isinstance(view.question, Interrupt) and "end" not in view.phase


def chances(secret, **settings):
    """Seat 1 may interrupt if the secret is even: twice in passing, and at a last chance."""
    turn = only(0, Question), bc.Window(Interrupt)
    flow = *turn, *turn, only(0, Question), bc.Phase("end", bc.Window(Interrupt))
    match = game(number(secret), *flow, can_postpone=can_postpone).start(0)
    return Session(match, **{"auto": [0, 1]} | settings)


class Decline(Talk):
    def options(self, t, seat):
        return [bc.PASS]


@pytest.mark.parametrize("secret", [6, 7])
def test_a_chance_is_passed_whatever_is_held_but_the_last_is_always_put(secret):
    session = chances(secret)
    assert session.play(0, [Ask(1)]) == [(0, Ask(1)), (0, bc.PASS), (1, bc.PASS)]
    session.play(0, [Ask(2)])
    session.play(0, [Ask(3)])
    assert session.play(0, [bc.PASS]) == [(0, bc.PASS)]
    assert session.match.to_act == (1,)


@pytest.mark.parametrize("keep", [False, True])
def test_a_raised_hand_is_asked_until_it_passes(keep):
    session = chances(6, hands=[1])
    session.play(0, [Ask(1)])
    assert session.stopped_for(1) and not session.stopped_for(0)
    session.play(1, [Say("yes")])
    assert session.stopped_for(1)
    session.play(1, [bc.PASS], keep_hand=keep)
    session.play(0, [Ask(2)])
    assert session.stopped_for(1) == keep


def test_a_refused_move_leaves_the_hand_up():
    session = chances(6, hands=[1])
    session.play(0, [Ask(1)])
    with pytest.raises(bc.IllegalAction):
        session.play(1, [bc.PASS, bc.PASS])
    assert session.stopped_for(1)


def test_a_script_is_asked_everything():
    session = chances(7, auto=[])
    assert session.play(0, [Ask(1)]) == [(0, Ask(1))]
    assert not session.can_raise_hand(0)


@pytest.mark.parametrize(
    ("secret", "settings", "asked"),
    [
        (6, {"bots": [0]}, True),
        (7, {"bots": [0]}, False),
        (7, {"bots": [0], "company": True}, True),
        (7, {}, True),
    ],
)
def test_where_a_game_declares_nothing_no_choice_is_taken_and_none_shown(secret, settings, asked):
    match = game(number(secret), only(1, Interrupt), only(0, Talk)).start(0)
    session = Session(match, auto=[0, 1], **settings)
    session.answer_for_people()
    assert (session.match.to_act == (1,)) == asked


def test_a_pass_that_all_can_see_is_forced_is_made_and_an_undo_steps_over_it():
    flow = only(0, Question), only(1, Decline), only(0, Talk)
    session = Session(game(nothing_hidden, *flow).start(0), auto=[0, 1])
    assert session.play(0, [Ask(1)]) == [(0, Ask(1)), (1, bc.PASS)]
    assert (session.can_undo(0), session.can_undo(1)) == (True, False)
    session.undo([0])
    assert session.match.history == ()


def test_to_undo_an_interruption_raises_the_hand_again():
    session = chances(6, hands=[1])
    session.play(0, [Ask(1)])
    session.play(1, [Say("yes")])
    session.play(1, [bc.PASS])
    session.undo([1], anyway=True)
    assert session.answer_for_people() == [] and session.stopped_for(1)


def questions(players, seed, **settings):
    """Play The Isle of Cats at random, and give the session at each question."""
    session = Session(bc.load("isle_of_cats", players=players).start(seed), **settings)
    session.answer_for_people()
    rng = bc.Rng(seed)
    while not session.match.over:
        yield session
        seat = session.match.to_act[0]
        session.play(seat, [rng.choice(session.match.actions(seat))])


@pytest.mark.parametrize(("players", "most"), [(1, 0), (2, 10)])
def test_few_questions_of_the_isle_are_empty(players, most):
    for seed in range(8):
        empty = 0
        for session in questions(players, seed, auto=[0], bots=range(1, players)):
            empty += list(session.match.actions(0)[:2]) in ([bc.PASS], [bc.DONE])
        assert empty <= most


def test_whoever_holds_a_card_of_the_isle_is_asked_before_the_scoring():
    holders = 0
    for seed in range(6):
        asked = set()
        for session in questions(2, seed, auto=[0], bots=[1]):
            if is_window(session.match) and session.match.to_act == (0,):
                asked.add(tuple(session.match.view(0).phase))
        if session.match.state.players[0].hand:
            holders += 1
            assert asked == {("scoring",)}
    assert holders


def test_in_a_twin_with_other_cards_a_rival_waits_for_and_reads_the_same():
    differed = 0
    for session in questions(2, 3):
        match = session.match
        if match.to_act != (1,) or match.view(0).step % 2:
            continue
        seen, offers = [], set()
        for twin in match, match.resample(0, 1), match.resample(0, 2):
            offers.add(len(twin.actions(1)))
            answering = Session(twin, auto=[1])
            moves = answering.answer_for_people()
            log = Screen.of(answering.match, 0, since=len(match.events(0))).log if moves else []
            # What follows the first answer may turn up cards, which differ from twin to twin.
            seen.append((moves[:1], [line.text for line in log if line.seat is not None][:1]))
        assert seen[0] == seen[1] == seen[2]
        differed += len(offers) > 1 and bool(seen[0][0])
    assert differed >= 3
