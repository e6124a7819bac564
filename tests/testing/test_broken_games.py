"""The kit fails each deliberately broken game, and for the right reason."""

import random
from typing import Annotated

import pytest

import boardcore as bc
from boardcore.testing import CheckFailed, check_game, play
from tests.engine.toys import Card, Pick, Say, Speak, State, Toy, toy

DEAL = bc.Deal(3, "deck", "hand")
TALK = bc.EachPlayer(Speak)
SECRET = "secrets stay secret"
SEED = "a seed always gives the same game"
CONSERVED = "components are conserved"


class Drew(bc.Event):
    card: int


class Told(Drew):
    reveals = True


class Extra(State):
    shown: list[int] = []
    mask: int = 0


def with_extras(*steps, **fields):
    def setup(self, rng):
        state = Toy.setup(self, rng)
        return Extra(state.players, state.deck, **{name: make() for name, make in fields.items()})

    return toy(*steps, setup=setup)


def copy_hand(t):
    t.state.shown = sorted(t.state.players[1].hand)


def announce_draw(event):
    def draw(t, seat):
        [card] = t.draw(t.state.deck, t.state.players[seat].hand)
        t.emit(event(card))

    return draw


class LoudPick(Pick):
    def resolve(self, t, seat, answer):
        super().resolve(t, seat, answer)
        t.emit(Drew(answer[0].card))


class SkipsWithoutEvens(Speak):
    def asks(self, t, seat):
        return any(card % 2 == 0 for card in t.state.players[seat].hand)


class PeeksAtTheDeck(Speak):
    def options(self, t, seat):
        return Say.each("ab" if t.state.deck[-1] % 2 else "a")


class About(Speak):
    card: int


class Mute(Speak):
    def options(self, t, seat):
        return [] if t.state.notes else [Say("a")]


class Stutters(Speak):
    def options(self, t, seat):
        return Say.each("aba")


class OutOfRange(Speak):
    actions = (Card,)

    def options(self, t, seat):
        return [Card(99)]

    def apply(self, t, seat, action):
        pass


class Refuses(Speak):
    def apply(self, t, seat, action):
        if action.word == "b":
            raise ValueError("not that")


class Meddles(Speak):
    def options(self, t, seat):
        t.state.players[seat].coins += 1
        return Say.each("ab")


class Copies(Speak):
    def options(self, t, seat):
        return Say.each("a" if t.answer(0) else "ab")


class Shout(bc.Action):
    text = "say {word}"
    word: Annotated[str, bc.Among("ab")]


class Ambiguous(Speak):
    actions = (Say, Shout)

    def options(self, t, seat):
        return [Say("a"), Shout("a")]


COUNTER = []


def count_outside(t):
    COUNTER.append(1)
    t.state.notes.append(str(len(COUNTER)))


class SetOrder(Toy):
    def flow(self):
        return [lambda t: t.state.notes.extend(set("abcdefghij")), TALK]


BROKEN = {
    "a hand leaked in the deal": (with_extras(DEAL, copy_hand, TALK), SECRET, "shown.*hand"),
    "a hand leaked later": (with_extras(DEAL, TALK, copy_hand, TALK), SECRET, "shown"),
    "a leaking event": (
        toy(bc.EachPlayer(Speak, announce_draw(Drew)), events=[Drew]),
        SECRET,
        "Drew",
    ),
    "a pick that is announced": (
        toy(bc.Draft(LoudPick, deck="deck", deal=4), events=[Drew]),
        SECRET,
        "Drew.*hand",
    ),
    "a secret in a follow-up": (
        toy(TALK, lambda t: t.ask(0, About(t.state.deck[-1])), follow_ups=[About]),
        SECRET,
        "question",
    ),
    "a skip that shows a hand": (
        toy(
            bc.Deal(1, "deck", "hand"), bc.Repeat(2, "lap", bc.EachPlayer(SkipsWithoutEvens)), TALK
        ),
        SECRET,
        r"sees view\.\S+ depend on hidden items",
    ),
    "options that read the deck": (toy(bc.EachPlayer(PeeksAtTheDeck)), SECRET, "options"),
    "the global random": (
        toy(TALK, lambda t: random.shuffle(t.state.deck)),
        SEED,
        "global `random`",
    ),
    "state outside the state": (toy(count_outside, TALK), SEED, "outside the state"),
    "set order": (SetOrder(2), SEED, "another process"),
    "a lost card": (toy(TALK, lambda t: t.state.deck.pop(), TALK), CONSERVED, "has 0 of item"),
    "a copied card": (toy(TALK, lambda t: t.state.row.append(3)), CONSERVED, "has 2 of item 3"),
    "a move behind the core's back": (
        toy(lambda t: t.state.discards.append(t.state.deck.pop()), TALK),
        CONSERVED,
        "t.move",
    ),
    "a card played without the table": (
        toy(TALK, lambda t: t.state.row.append(t.state.deck.pop())),
        CONSERVED,
        "with no event",
    ),
    "a failed validator": (
        toy(TALK, validate=lambda self, state: state.notes),
        CONSERVED,
        r"\d[ab]",
    ),
    "no end": (toy(bc.Turns(Speak)), "games end", "not over after 500"),
    "a stall": (toy(bc.EachPlayer(Mute)), "someone can act", "Mute.options"),
    "a crash": (toy(bc.Repeat(5, "lap", bc.EachPlayer(Refuses))), "rules run", "not that"),
    "an action listed twice": (toy(bc.EachPlayer(Stutters)), "actions are distinct", "twice"),
    "an action out of its range": (toy(bc.EachPlayer(OutOfRange)), "actions round-trip", "99"),
    "two actions with one text": (toy(bc.EachPlayer(Ambiguous)), "actions round-trip", "say a"),
    "options that change the state": (
        toy(bc.EachPlayer(Meddles)),
        "listing changes nothing",
        "Meddles",
    ),
    "a list that clones share": (
        with_extras(bc.EachPlayer(Speak, lambda t: t.state.mask.append(1)), mask=list),
        "clones are independent",
        "against its type",
    ),
    "options that read a sealed answer": (
        toy(bc.Together(Copies), TALK),
        "the order of simultaneous answers changes nothing",
        "seat 1",
    ),
    "a wide bit mask": (with_extras(TALK, mask=lambda: 2**60), "saves round-trip", "too wide"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_the_kit_names_the_rule_that_is_broken(fault):
    game, rule, problem = BROKEN[fault]
    with pytest.raises(CheckFailed, match=problem) as caught:
        check_game(game, max_steps=500)
    assert caught.value.rule == rule


def test_a_failure_gives_the_seed_and_a_replay_that_leads_to_it():
    game = BROKEN["a lost card"][0]
    with pytest.raises(CheckFailed) as caught:
        check_game(game, seed=40)
    failure = caught.value
    assert "players=3, seed 40, after 3 actions\n  1. seat 0: " in str(failure)
    match = game.start(failure.seed)
    for seat, text in failure.replay:
        play(match, text, seat=seat)
    assert len(match.state.deck) == 19


@pytest.mark.slow
def test_sound_games_pass_and_an_event_may_reveal_on_purpose():
    checked = check_game(Toy, games=2)
    assert (len(checked.settings), checked.games, checked.skipped) == (4, 8, ())
    honest = check_game(toy(bc.EachPlayer(Speak, announce_draw(Told)), events=[Told]))
    assert "other processes" in honest.skipped[0]


@pytest.mark.slow
def test_the_kit_seeks_out_a_rare_leak():
    class Rare(bc.Decision):
        actions = (Card,)

        def options(self, t, seat):
            return Card.each(range(20))

        def apply(self, t, seat, action):
            if action.card == 17:
                copy_hand(t)

    chatter = bc.Repeat(100, "chatter", TALK)
    game = with_extras(DEAL, bc.EachPlayer(Rare, order=lambda t: [0]), chatter)
    assert check_game(game, games=2).games == 2
    with pytest.raises(CheckFailed, match=SECRET):
        check_game(game, seconds=600)


def test_the_kit_says_what_it_never_reached():
    class Mute(Speak):
        def options(self, t, seat):
            return [bc.PASS]

    checked = check_game(toy(bc.EachPlayer(Mute), bc.If(lambda t: False, TALK)), seconds=0)
    assert checked.unreached == ("Say at Mute", "Speak")
    assert check_game(toy(TALK), seconds=0).unreached == ()


@pytest.mark.slow
def test_the_time_budget_sets_how_many_games_are_checked():
    game = toy(bc.Repeat(20, "round", TALK))
    assert [check_game(game, seconds=seconds).games for seconds in (0, 600)] == [5, 50]
