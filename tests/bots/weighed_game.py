"""The game that weights-2.0.0.json was trained on. Never change either."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    shown: Annotated[list[int], bc.Public("cards")] = []
    trees: int = 0
    fruit: int = 0


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]


class Plant(bc.Action):
    pass


class Gather(bc.Action):
    pass


async def turn(t, seat):
    """A tree bears 1 fruit in each later round, so planting pays only early on."""
    me = t.state.players[seat]
    me.fruit += me.trees
    if await t.ask(seat, Plant(), Gather()) == Plant():
        me.trees += 1
    else:
        me.fruit += 2
    t.move_all(me.hand, me.shown)
    t.draw(t.state.deck, me.hand)


class Orchard(bc.Game):
    name = "orchard"
    player_counts = (1, 2, 3)

    def setup(self, rng):
        return State([Player() for _ in range(self.players)], rng.shuffled([0, 1] * 12))

    def flow(self):
        return bc.Repeat(8, "round", bc.EachPlayer(turn))

    def score(self, state, seat):
        me = state.players[seat]
        return {"fruit": me.fruit, "cards": sum(me.hand) / 8}
