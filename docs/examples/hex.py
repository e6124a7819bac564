"""Hex: seat 0 tries to join the top to the bottom, and seat 1 the left to the right."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import HexGrid, HexSet

RIGHT, BOTTOM, LEFT, TOP = 0, 1, 3, 4  # sides of a hex


class State(Struct):
    stones: Annotated[bc.PerSeat[HexSet], bc.On(lambda game: game.board, shared=True)]
    winner: bc.Seat | None = None


class Put(bc.Action):
    cell: Annotated[bc.Cell, bc.On(lambda game: game.board)]


class PutAStone(bc.Decision):
    actions = (Put,)

    def options(self, t, seat):
        first, second = t.state.stones
        return Put.each(~(first | second))

    def apply(self, t, seat, action):
        stones = t.state.stones[seat] = t.state.stones[seat] | action.cell
        one_side, other_side = t.game.goals[seat]
        if stones.connects(one_side, other_side):
            t.state.winner = seat
            t.end()


class Hex(bc.Game):
    name = "hex"
    player_counts = (2,)
    board = HexGrid.rhombus(11, 11)

    def prepare(self):
        border = self.board.border
        self.goals = [(border(TOP), border(BOTTOM)), (border(LEFT), border(RIGHT))]

    def setup(self, rng):
        return State(stones=[self.board.empty, self.board.empty])

    def flow(self):
        return bc.Turns(PutAStone)  # somebody has won by the time that the board is full

    def score(self, state, seat):
        return {"won": int(state.winner == seat)}
