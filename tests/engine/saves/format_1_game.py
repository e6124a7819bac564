"""A game that has each thing which save format 2 plays or records otherwise than format 1."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc

CARDS = bc.Copies({"gold": 2, "silver": 2, "penny": 4})
Own = Annotated[list[int], bc.Hidden("cards", seen_by=0)]


class State(Struct):
    drawn: Own
    hand: Own
    deck: Annotated[list[int], bc.Hidden("cards")] = []
    row: Annotated[list[int], bc.Public("cards")] = []


def sulk(t):
    t.end()


class Stacker(bc.Game):
    name, player_counts, label = "stacker", (1,), CARDS.label

    def setup(self, rng):
        return State([0, 2, 1, 3], [4, 5, 6, 7])

    def flow(self):
        turn = (
            bc.Pick("drawn", to="deck", count=2, sealed=True),
            bc.Pick("hand", to="row", action="lay", count=2, optional=True, otherwise=sulk),
        )
        return bc.Turns(*turn, until=lambda t: True, finish="each player")

    def score(self, state, seat):
        return {"laid": len(state.row)}
