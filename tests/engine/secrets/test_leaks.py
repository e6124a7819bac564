"""Ways round the views: samples, live lists in the log, and taking an action back."""

from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.testing import CheckFailed, check_game, play
from tests.engine.toys import Say, Speak, toy

TALK = bc.EachPlayer(Speak)
DEAL = bc.Deal(2, "deck", "hand")


def hand(t, seat):
    return t.state.players[seat].hand


class Spy(bc.Sealed):
    actions = (Say,)

    def options(self, t, seat):
        return Say.each("ab")

    def apply(self, t, seat, action):
        t.reveal(hand(t, 2) if action.word == "a" else t.state.deck, to=seat)


SPYING = (DEAL, bc.EachPlayer(Spy, order=lambda t: [1]), TALK)


def spied(word):
    match = toy(*SPYING).start(0)
    play(match, f"say {word}")
    return match


@pytest.mark.parametrize("viewer", [0, 2, None])
def test_a_sample_does_not_show_where_another_seat_looked(viewer):
    assert spied("a").resample(viewer, 0).to_json() == spied("b").resample(viewer, 0).to_json()


def test_a_sample_keeps_what_its_own_seat_and_everyone_are_shown():
    match = spied("a")
    assert match.resample(1, 0).view(1) == match.view(1)
    match = toy(DEAL, lambda t: t.reveal(hand(t, 2)), TALK).start(0)
    assert match.resample(0, 0).view(1).state.players[2].hand == match.state.players[2].hand


def test_the_kit_compares_the_other_seats_views_in_samples(monkeypatch):
    from boardcore.testing import secrecy

    class Leaky:
        """A match whose samples keep every seat's sight."""

        def __init__(self, match):
            self.match, self.game = match, match.game

        def resample(self, viewer, seed):
            sample = self.match.resample(viewer, seed)
            for zone in self.game._engine.layout.zones:
                sample._table._known.set_sight(zone, self.match._table._known.sees(zone))
            return sample

    check_game(toy(*SPYING), games=5)
    compare = secrecy._compare_samples
    monkeypatch.setattr(
        secrecy, "_compare_samples", lambda a, b, v, whole: compare(Leaky(a), Leaky(b), v, False)
    )
    with pytest.raises(CheckFailed, match="in seat 1's view"):
        check_game(toy(*SPYING), games=10)


def test_a_zone_and_an_event_can_be_shown_to_several_seats():
    match = toy(DEAL, lambda t: t.reveal(hand(t, 2), to=[0, 1]), TALK, players=4).start(0)
    sees = [isinstance(match.view(v).state.players[2].hand, list) for v in (0, 1, 3, None)]
    assert sees == [True, True, False, False]
    assert [type(match.events(v)[-1]) is bc.Revealed for v in (0, 1, 3)] == [True, True, False]
    assert bc.from_json(match.to_json(), game=match.game).view(1) == match.view(1)


@pytest.mark.parametrize("to", [3, -1, [0, 7], "0", 1.0, [None]])
def test_a_wrong_audience_is_named(to):
    with pytest.raises(bc.RulesError, match=r"there is no seat .*: to= takes a seat, or several"):
        toy(lambda t: t.reveal(t.state.deck, to=to), TALK).start(0)


class Inner(Struct, frozen=True):
    cards: tuple[int, ...]


class Showed(bc.Event):
    reveals = True
    cards: tuple[int, ...] = ()
    hands: tuple[tuple[int, ...], ...] = ()
    inner: Inner | None = None


@pytest.mark.parametrize(
    "event",
    [
        Showed,
        lambda cards: Showed(iter(cards)),
        lambda cards: Showed(hands=(cards,)),
        lambda cards: Showed(hands=[cards]),
        lambda cards: Showed(inner=Inner(cards)),
    ],
)
def test_an_event_keeps_what_it_said(event):
    show = lambda t: t.emit(event(hand(t, 0)))  # noqa: E731
    match = toy(DEAL, show, DEAL, TALK, events=[Showed]).start(0)
    [told] = [each for each in match.events(1) if isinstance(each, Showed)]
    said = told.cards or (told.hands[0] if told.hands else told.inner.cards)
    assert said == tuple(match.state.players[0].hand[:2])
    assert hash(told)


def test_a_follow_up_keeps_what_it_was_given():
    class About(Speak):
        cards: tuple[int, ...]

    def ask(t):
        t.ask(0, About(hand(t, 0)))
        t.draw(t.state.deck, hand(t, 0))

    match = toy(ask, follow_ups=[About]).start(0)
    assert match.view(1).question == About(())


def test_an_action_keeps_what_it_named():
    class Show(bc.Action):
        cards: Annotated[tuple[int, ...], bc.Among([()])]

    class ShowHand(bc.Decision):
        actions = (Show,)

        def options(self, t, seat):
            return [Show(hand(t, seat))]

        def apply(self, t, seat, action):
            t.draw(t.state.deck, hand(t, seat))

    match = toy(bc.EachPlayer(ShowHand)).start(0)
    match.play(0, match.actions(0)[0])
    assert bc.Played(0, Show(())) in match.events(1)


def lay_down(test):
    return lambda t: t.move_all(hand(t, 1), t.state.discards, filter(test, hand(t, 1)))


def count_evens(t):
    t.state.notes.append(str(sum(card % 2 for card in hand(t, 1))))


def burn(t):
    t.draw(t.state.deck, t.state.discards)


@pytest.mark.parametrize(
    ("step", "tells"),
    [
        (lay_down(lambda card: card % 2), True),
        (lay_down(lambda card: card > 99), True),
        (count_evens, True),
        (burn, False),
        (lambda t: t.move_all(hand(t, 1), t.state.discards), False),
    ],
)
def test_a_pass_stays_if_what_followed_told_of_a_hand(step, tells):
    match = toy(DEAL, bc.EachPlayer(Speak, step)).start(0)
    play(match, "pass")
    if tells:
        with pytest.raises(bc.BoardcoreError, match="cannot be unseen"):
            match.undo(past_reveal=False)
    else:
        match.undo(past_reveal=False)
    assert len(match.history) == tells


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
@pytest.mark.slow
def test_whatever_can_be_taken_back_looks_the_same_in_a_twin(name):
    match, rng, allowed = bc.load(name, 3).start(1), bc.Rng(1), 0
    while not match.over:
        seat = match.to_act[0]
        action, twin = rng.choice(match.actions(seat)), match.resample(seat, rng.randrange(2**32))
        match.play(seat, action)
        twin.play(seat, action)
        try:
            match.clone().undo(past_reveal=False)
        except bc.BoardcoreError:
            continue
        allowed += 1
        assert twin.view(seat) == match.view(seat)
    assert allowed > len(match.history) / 2
