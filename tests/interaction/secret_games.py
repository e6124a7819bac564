"""Small games, each with one kind of secret."""

from typing import Annotated, Literal

from msgspec import Struct

import boardcore as bc


def game(setup, *flow, players=2, **more):
    """`setup` is a method with a return annotation, and `flow` is the order of play."""
    members = {
        "name": "secrets",
        "player_counts": (players,),
        "setup": setup,
        "flow": lambda self: list(flow),
        "score": lambda self, state, seat: {},
    }
    return bc.load(type("Secrets", (bc.Game,), members | more))


def play(match, *moves):
    for seat, text in moves:
        match.play(seat, match.game.parse_action(text))
    return match


def only(seat, *steps):
    return bc.EachPlayer(*steps, order=lambda t: [seat])


class Number(Struct):
    secret: Annotated[int, bc.Hidden(among=range(200), seen_by=1)]
    asked: int = 0
    hit: bool = False


def number(secret):
    def setup(self, rng):
        return Number(secret)

    return setup


class Ask(bc.Action):
    n: Annotated[int, bc.Among(range(200))]


class Say(bc.Action):
    word: Literal["yes", "no"]


class Question(bc.Decision):
    actions = (Ask,)

    def options(self, t, seat):
        return Ask.each(range(200))

    def apply(self, t, seat, action):
        t.state.asked = action.n


class Guess(Question):
    def apply(self, t, seat, action):
        t.state.hit = action.n == t.state.secret


class Talk(bc.Decision):
    actions = (Say, bc.Pass)

    def options(self, t, seat):
        return [bc.PASS, Say("yes"), Say("no")]

    def apply(self, t, seat, action):
        pass


class Truth(Talk):
    def options(self, t, seat):
        return [Say("yes" if t.state.secret == t.state.asked else "no")]


class Interrupt(Talk):
    """Only the holder of an even number may speak."""

    def options(self, t, seat):
        return [Say("yes"), bc.PASS] if seat == 1 and t.state.secret % 2 == 0 else [bc.PASS]


class Whisper(bc.Sealed):
    actions = (Say, bc.Done)

    def options(self, t, seat):
        return [Say("yes"), bc.DONE]

    def resolve(self, t, seat, answer):
        pass


class Open(Struct):
    asked: int = 0


def nothing_hidden(self, rng):
    return Open()
