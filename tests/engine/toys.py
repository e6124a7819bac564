"""Small games for testing the engine."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc

Own = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]


class Player(Struct):
    pack: Own = []
    hand: Own = []
    coins: int = 3


class State(Struct):
    players: list[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    row: Annotated[list[int], bc.Public("cards")] = []
    discards: Annotated[list[int], bc.Hidden("cards")] = []
    notes: list[str] = []


class Say(bc.Action):
    word: Annotated[str, bc.Among(["a", "b", "c"])]


class Card(bc.Action):
    card: Annotated[int, bc.Among(pool="cards")]


class Speak(bc.Decision):
    actions = (Say, bc.Pass)

    def options(self, t, seat):
        return Say.each("ab"), bc.PASS

    def apply(self, t, seat, action):
        t.state.notes.append(f"{seat}{action.word}")


class Pick(bc.Choose):
    actions = (Card,)
    source, target = "pack", "hand"
    most = 1


class Toy(bc.Game):
    name = "toy"
    player_counts = (1, 2, 3, 4)

    def setup(self, rng):
        return State([Player() for _ in range(self.players)], rng.shuffled(range(20)))

    def flow(self):
        return [bc.Draft(Pick, deck="deck", deal=3), bc.EachPlayer(Speak)]

    def score(self, state, seat):
        return {"cards": sum(state.players[seat].hand)}


def toy(*steps, players=3, **members):
    """The toy game with another flow, and any other members."""
    return type("Other", (Toy,), {"flow": lambda self: steps, **members})(players)


def note(text):
    return lambda t: t.state.notes.append(text)


def play_out(match, seed=0, limit=None):
    rng = bc.Rng(seed, "test")
    while not match.over and len(match.history) != limit:
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    return match
