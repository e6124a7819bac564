# Hex: seat 0 tries to join the top to the bottom, and seat 1 the left to the right.
from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import HexGrid, HexSet


class State(Struct):
    stones: list[HexSet]


class Put(bc.Action):
    cell: Annotated[bc.Cell, bc.On(lambda game: game.board)]


class Move(bc.Decision):
    actions = (Put,)

    def options(self, t, seat):
        return Put.each(~(t.state.stones[0] | t.state.stones[1]))

    def apply(self, t, seat, action):
        t.state.stones[seat] |= t.game.board.cell(*action.cell)


class Hex(bc.Game):
    name, player_counts, board = "hex", (2,), HexGrid.rhombus(11, 11)

    def setup(self, rng):
        return State([self.board.empty] * 2)

    def flow(self):
        return bc.Turns(Move, until=lambda t: any(self.score(t.state, s)["won"] for s in t.seats))

    def score(self, state, seat):
        borders = map(self.board.border, [(4, 1), (3, 0)][seat])
        return {"won": int(state.stones[seat].connects(*borders))}
